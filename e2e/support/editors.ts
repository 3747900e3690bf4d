import { widget } from './packages.ts';

const monaco = (
  afterwards,
) => `<div id="root" style="height: 300px"></div><script src="/monaco-editor/min/vs/loader.js"></script><script>
  require.config({ paths: { vs: '/monaco-editor/min/vs' } });
  require(['vs/editor/editor.main'], () => {
    const editor = monaco.editor.create(root, { value: startText, language: 'plaintext' });
    text = () => editor.getValue();
    ${afterwards}
  })</script>`;

let codeMirror6;

/** Each gives the markup of an editor that opens with `startText`, and whose text `text()` gives. */
export const CODE_EDITORS = {
  Monaco: () => monaco(''),
  'CodeMirror 6': (site) => (codeMirror6 ??= widget(site, 'codemirror')),
  'CodeMirror 5':
    () => `<link rel="stylesheet" href="/codemirror5/lib/codemirror.css"><script src="/codemirror5/lib/codemirror.js"></script>
    <label for="area">Source</label><textarea id="area"></textarea><script>area.value = startText;
    const editor = CodeMirror.fromTextArea(area, { lineNumbers: true }); text = () => editor.getValue()</script>`,
  Ace: () => `<div id="root" style="height: 300px"></div><script src="/ace-builds/src-min/ace.js"></script><script>
    const editor = ace.edit(root); editor.setValue(startText, -1); text = () => editor.getValue()</script>`,
};

/** As an application has it that bundles Monaco, and keeps it to itself. */
export const PRIVATE_MONACO = monaco('monaco = undefined');

/** It echoes what is typed, and reports each line. */
export const TERMINAL = `<link rel="stylesheet" href="/@xterm/xterm/css/xterm.css"><div id="root"></div>
  <script src="/@xterm/xterm/lib/xterm.js"></script><script>
  const terminal = new Terminal({ rows: 8 });
  terminal.open(root);
  terminal.write('total  2\\r\\n$ ');
  let line = '';
  terminal.onData((keys) => keys === '\\r' ? tell(line) : terminal.write((line += keys, keys)))</script>`;
