// A back office with a paged list of orders, whose state a test can read and change.
import { serveSite } from './site.ts';

const html = (response, text, status = 200) =>
  response
    .writeHead(status, { 'content-type': 'text/html; charset=utf-8' })
    .end(`<!doctype html><html lang="en">${text}`);

export async function serveShop(scope, { count = 6, perPage = 3 } = {}) {
  const order = (number) => ({
    id: `A-${number}`,
    customer: `Customer ${number}`,
    price: `$${number}.50`,
    state: 'open',
  });
  const shop = {
    orders: Array.from({ length: count }, (_each, at) => order(at + 1)),
    notes: [],
    isSignedIn: true,
    saveLabel: 'Save',
    /** Called with each note before it is answered. */
    onNote: () => undefined,
    addOrder: (number) => shop.orders.unshift(order(number)),
  };
  const list = (query) => {
    const page = Number(query.get('page') ?? 1);
    const shown = shop.orders.filter(({ state }) => state !== 'archived');
    const rows = shown.slice((page - 1) * perPage, page * perPage).map(
      (
        { id, customer, price, state },
        at,
      ) => `<tr><td>${at + 1}<td><a href="/order?id=${id}">${id}</a><td>${customer}<td>${price}<td>${state}
        <td><a href="/invoice?id=${id}">Invoice</a>
        <form method="post" action="/archive"><input type="hidden" name="id" value="${id}"><button>Archive</button></form>`,
    );
    const next =
      page * perPage < shown.length
        ? `<a href="/orders?page=${page + 1}">Next</a>`
        : '<span>Next</span>';
    return `<title>Orders</title><h1>Orders</h1><table><thead><tr><th>#<th>Order<th>Customer<th>Price<th>State<th>Actions<tbody>${rows.join('')}</table><nav>${next}</nav>`;
  };
  const site = await serveSite(scope, 'shop.test', {}, async (request, response, body) => {
    const { pathname, searchParams: query } = new URL(request.url, 'http://any');
    const sent = new URLSearchParams(body);
    const found = shop.orders.find(({ id }) => id === (query.get('id') ?? sent.get('id')));
    const redirect = (location) => response.writeHead(303, { location }).end();
    if (!shop.isSignedIn) {
      return html(
        response,
        '<form><input name="user"><input type="password"><button>Sign in</button></form>',
      );
    }
    switch (`${request.method} ${pathname}`) {
      case 'GET /orders':
        return html(response, list(query));
      case 'GET /order':
        return html(
          response,
          `<h1>Order ${found.id}</h1><dl><dt>Total<dd id="total">${found.price}</dl>
          <form method="post" action="/pack"><input type="hidden" name="id" value="${found.id}"><button>Mark as packed</button></form>`,
        );
      case 'GET /invoice':
        return response
          .writeHead(200, { 'content-disposition': `attachment; filename="${found.id}.txt"` })
          .end(`Invoice ${found.id}`);
      case 'POST /archive':
      case 'POST /pack':
        found.state = pathname === '/pack' ? 'packed' : 'archived';
        return redirect('/orders');
      case 'GET /note':
        return html(
          response,
          `<title>New note</title><form method="post" action="/notes"><label>Title <input name="title" required></label>
          <label>Text <textarea name="text"></textarea></label><button>${shop.saveLabel}</button></form>`,
        );
      case 'POST /notes':
        shop.notes.push(sent.get('title'));
        await shop.onNote(sent.get('title'));
        return html(response, `<p>Note ${shop.notes.length} was saved.</p>`);
      default:
        return html(response, 'Not found', 404);
    }
  });
  return Object.assign(shop, site, {
    invoices: () =>
      site.requests.flatMap(({ path, url }) => (path === '/invoice' ? url.split('=')[1] : [])),
    noteRecipe: (name) => ({
      name,
      url: `${site.origin}/note`,
      steps: [
        { type: 'fill', locator: { label: 'Title' }, value: '{{title}}' },
        { type: 'click', locator: { role: 'button', name: 'Save', exact: true }, timeoutMs: 1000 },
        { type: 'assert', text: 'was saved' },
      ],
    }),
  });
}

export const EACH_ORDER = {
  type: 'each',
  locator: { role: 'row' },
  key: { css: 'td a' },
  next: { role: 'link', name: 'Next' },
};
