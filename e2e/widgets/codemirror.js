/* global document, window */
import { basicSetup, EditorView } from 'codemirror';

const view = new EditorView({
  doc: window.startText,
  extensions: [basicSetup, EditorView.theme({ '&': { height: '300px' } })],
  parent: document.getElementById('root'),
});
window.text = () => view.state.doc.toString();
