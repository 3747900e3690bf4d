import { basicSetup, EditorView } from 'codemirror';

const view = new EditorView({
  doc: globalThis.startText,
  extensions: [basicSetup, EditorView.theme({ '&': { height: '300px' } })],
  parent: globalThis.document.getElementById('root'),
});
globalThis.text = () => view.state.doc.toString();
