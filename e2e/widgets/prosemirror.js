/* global document, window */
import { baseKeymap } from 'prosemirror-commands';
import { keymap } from 'prosemirror-keymap';
import { schema } from 'prosemirror-schema-basic';
import { EditorState } from 'prosemirror-state';
import { EditorView } from 'prosemirror-view';

const doc = schema.node('doc', null, [schema.node('paragraph', null, [schema.text('Old text')])]);
const state = EditorState.create({ doc, plugins: [keymap(baseKeymap)] });
const view = new EditorView(document.getElementById('root'), {
  state,
  attributes: { style: 'white-space: pre-wrap' },
});
window.paragraphs = () => view.state.doc.children.map((node) => node.textContent);
