import { WebSocketServer } from 'ws';
import { HelpDesk } from '../../plugin/cli/demo/help-desk.ts';
import { serveOnLoopback } from '../../plugin/cli/demo/loopback.ts';

/**
 * A site on loopback that logs its requests. `routes` maps a path to HTML or to a handler, and a
 * `host` under `.test` makes it a different site from the others.
 */
export async function serveSite(scope, host, routes = {}, fallback = undefined) {
  const requests = [];
  const server = await serveOnLoopback((request, response, body) => {
    const path = request.url.split('?')[0];
    if (path === '/favicon.ico') return response.writeHead(404).end();
    requests.push({ method: request.method, path, url: request.url, body });
    const route = routes[path] ?? fallback ?? '<title>Received</title><p>Received';
    if (typeof route === 'function') return route(request, response, body);
    response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' });
    response.end(`<!doctype html><html lang="en">${route}`);
  });
  const sockets = new WebSocketServer({ server: server.server });
  sockets.on('connection', (socket, { url }) =>
    socket.on('message', (body) =>
      requests.push({ method: 'WebSocket', path: url, url, body: String(body) }),
    ),
  );
  scope.defer(() => {
    for (const socket of sockets.clients) socket.terminate();
    return server.close();
  });
  const origin = server.origin.replace('127.0.0.1', host);
  let pages = 0;
  return {
    origin,
    routes,
    requests,
    /** The bodies posted to a path. */
    posts: (path) =>
      requests
        .filter((each) => each.method === 'POST' && each.path === path)
        .map(({ body }) => body),
    /** All that has come which a change could be. */
    changes: () =>
      requests.filter(
        ({ method, path }) => !['GET', 'OPTIONS'].includes(method) || path.endsWith('/delete'),
      ),
    /** Serves one more page, and returns its URL. */
    page(route) {
      pages += 1;
      routes[`/page${pages}`] = route;
      return `${origin}/page${pages}`;
    },
  };
}

export async function serveHelpDesk(scope, routes = {}) {
  const desk = new HelpDesk();
  const site = await serveSite(scope, 'desk.test', routes, (...exchange) =>
    desk.respond(...exchange),
  );
  return { ...site, tickets: desk.tickets };
}

export const redirectTo = (location) => (_request, response) =>
  response.writeHead(302, { location }).end();

/** A page with a button whose every click the server counts. */
export const COUNTER_PAGE = `<title>Counter</title><p id="shown">Clicked 0 times</p>
  <button onclick="fetch('/click', {method: 'POST'}); shown.textContent = 'Clicked ' + (window.n = (window.n ?? 0) + 1) + ' times'">Count</button>`;

/** What every page of a site starts with. */
export const MENU = `<nav>${'Overview Orders Customers Invoices Products Reports Calendar Preferences'
  .split(' ')
  .map((name) => `<a href="/${name.toLowerCase()}">${name}</a>`)
  .join(' ')}</nav>`;

/** A download that never ends. `isOpen` tells whether the browser is still taking it. */
export function endlessFile() {
  const route = (_request, response) => {
    route.isOpen = true;
    response.writeHead(200, { 'content-type': 'application/zip' }).write(Buffer.alloc(100_000));
    response.on('close', () => (route.isOpen = false));
  };
  return route;
}
