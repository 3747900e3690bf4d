/* global document, window */
import { registerRichText } from '@lexical/rich-text';
import { $createParagraphNode, $createTextNode, $getRoot, createEditor } from 'lexical';

const root = document.getElementById('root');
root.contentEditable = 'true';
root.style.whiteSpace = 'pre-wrap';
const editor = createEditor({ namespace: 'test' });
editor.setRootElement(root);
registerRichText(editor);
editor.update(() => $getRoot().append($createParagraphNode().append($createTextNode('Old text'))));
window.paragraphs = () =>
  editor.read(() =>
    $getRoot()
      .getChildren()
      .map((node) => node.getTextContent()),
  );
