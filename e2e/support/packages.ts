import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';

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
