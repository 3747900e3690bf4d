import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { build } from 'vite';

const TYPES = {
  '.css': 'text/css',
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.svg': 'image/svg+xml',
};

/** A route that serves the files under a folder. */
export const filesIn = (folder) => (request, response) => {
  const { pathname } = new URL(request.url, 'http://any');
  const headers = { 'content-type': TYPES[extname(pathname)] ?? 'application/octet-stream' };
  readFile(join(folder, pathname)).then(
    (body) => response.writeHead(200, headers).end(body),
    () => response.writeHead(404).end(),
  );
};

export const npmPackages = filesIn(join(PACKAGE_ROOT, 'node_modules'));

export const AG_GRID_PAGE = `<title>Grid</title><div id="grid" style="height: 90vh"></div>
  <script src="/ag-grid-community/dist/ag-grid-community.min.js"></script><script>
  agGrid.createGrid(grid, {
    columnDefs: [{ field: 'id', pinned: 'left' }, { field: 'name', filter: true }, { field: 'amount' }],
    rowData: Array.from({ length: 5000 }, (_, at) =>
      ({ id: at + 1, name: 'Customer ' + (at + 1), amount: (at * 7) % 100 })),
  })</script>`;

export const MONACO_PAGE = `<div id="root" style="height: 300px"></div><script src="/monaco-editor/min/vs/loader.js"></script><script>
  require.config({ paths: { vs: '/monaco-editor/min/vs' } });
  require(['vs/editor/editor.main'], () => {
    const editor = monaco.editor.create(root, { value: 'Old text', language: 'javascript' });
    paragraphs = () => editor.getModel().getLinesContent();
  })</script>`;

export const SHOELACE_PAGE = `<title>Settings</title>
  <link rel="stylesheet" href="/@shoelace-style/shoelace/cdn/themes/light.css">
  <script type="module" src="/@shoelace-style/shoelace/cdn/shoelace.js"></script>
  <sl-breadcrumb><sl-breadcrumb-item href="/">Home</sl-breadcrumb-item>
    <sl-breadcrumb-item>Settings</sl-breadcrumb-item></sl-breadcrumb>
  <sl-alert open closable>Your trial ends soon</sl-alert>
  <sl-tab-group><sl-tab slot="nav" panel="a">Profile</sl-tab><sl-tab slot="nav" panel="b">Billing</sl-tab>
    <sl-tab-panel name="a"><sl-input label="Name" help-text="As on your passport" value="Kim"></sl-input>
      <sl-select label="Plan" value="pro"><sl-option value="free">Free</sl-option>
        <sl-option value="pro">Professional</sl-option></sl-select>
      <sl-checkbox checked>Newsletter</sl-checkbox><sl-switch>Dark mode</sl-switch>
      <sl-radio-group label="Size" value="s"><sl-radio value="s">Small</sl-radio>
        <sl-radio value="l">Large</sl-radio></sl-radio-group>
      <sl-range label="Volume" value="30"></sl-range></sl-tab-panel>
    <sl-tab-panel name="b">No invoices</sl-tab-panel></sl-tab-group>
  <sl-details summary="Advanced">Folded away</sl-details><sl-dialog label="Sure?">Closed</sl-dialog>
  <sl-button variant="primary">Save</sl-button><sl-tag removable>Beta</sl-tag><sl-badge>New</sl-badge>`;

/** A script of `e2e/widgets`, with the libraries that it imports. */
export async function bundle(name) {
  const [{ output }] = await build({
    configFile: false,
    logLevel: 'error',
    publicDir: false,
    define: { 'process.env.NODE_ENV': '"production"' },
    build: {
      write: false,
      minify: false,
      lib: {
        entry: join(PACKAGE_ROOT, 'e2e', 'widgets', `${name}.js`),
        formats: ['iife'],
        name: 'widget',
      },
    },
  });
  return output[0].code;
}

/** Serves such a script, and returns its markup. */
export async function widget(site, name) {
  const code = await bundle(name);
  const url = site.page((_request, response) => response.end(code));
  return `<div id="root"></div><script src="${url}"></script>`;
}
