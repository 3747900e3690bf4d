// Small pages of real widget libraries. The server keeps what they save, a line each.
import { bundle, npmPackages } from '../../support/packages.ts';
import { serveSite } from '../../support/site.ts';

const SHOELACE = `<link rel="stylesheet" href="/@shoelace-style/shoelace/cdn/themes/light.css">
  <script type="module" src="/@shoelace-style/shoelace/cdn/shoelace.js"></script>`;
const PARCELS = Array.from({ length: 60 }, (_, at) => ({
  parcel: `PK-${4100 + at}`,
  city: ['Ghent', 'Porto', 'Turin', 'Porto', 'Ghent', 'Porto', 'Malmö'][at % 7],
  weight: `${1 + ((at * 7) % 19)} kg`,
}));
const MESSAGES = {
  'Late delivery': 'My parcel has not come.',
  'Wrong size': 'The coat is too small.',
  'Invoice copy': 'Could you send it again?',
};
const PRODUCTS = ['Steel kettle', 'Wool blanket', 'Reading lamp', 'Garden chair'];

const PAGES = {
  parcels: `<p><label>Search <input id="search" type="search"></label></p><div id="grid" style="height: 560px"></div>
    <script src="/ag-grid-community/dist/ag-grid-community.min.js"></script><script>
    const api = agGrid.createGrid(grid, {
      columnDefs: [{ field: 'parcel' }, { field: 'city' }, { field: 'weight' }],
      rowData: ${JSON.stringify(PARCELS)},
      pagination: true, paginationPageSize: 10, paginationPageSizeSelector: [10, 20, 50],
    });
    search.oninput = () => api.setGridOption('quickFilterText', search.value)</script>`,
  desks: '<div id="root"></div><script src="/desk-form.js"></script>',
  inbox: `<link rel="stylesheet" href="/quill/dist/quill.snow.css"><script src="/quill/dist/quill.js"></script>
    <main style="display: flex; gap: 32px"><ul id="subjects" style="line-height: 2">${Object.keys(
      MESSAGES,
    )
      .map((subject) => `<li><a href="#${encodeURIComponent(subject)}">${subject}</a>`)
      .join('')}</ul>
    <article id="message" hidden style="flex: 1"><h2 id="subject"></h2><p id="words"></p><button id="reply">Reply</button>
      <div id="composer" hidden><div id="editor" style="height: 160px"></div>
      <p><label><input type="checkbox" id="solved"> Mark as solved</label> <button id="send">Send</button></div></article></main><script>
    const quill = new Quill(editor, { theme: 'snow', placeholder: 'Write a reply' });
    onhashchange = () => {
      subject.textContent = decodeURIComponent(location.hash.slice(1));
      words.textContent = ${JSON.stringify(MESSAGES)}[subject.textContent];
      message.hidden = reply.hidden = false;
      composer.hidden = true;
    };
    reply.onclick = () => { composer.hidden = false; reply.hidden = true; quill.setText(''); quill.focus() };
    send.onclick = () => {
      save('reply ' + [subject.textContent, quill.getText().trim(), solved.checked].join('|'), 'Your reply is sent');
      composer.hidden = true;
    }</script>`,
  account: `${SHOELACE}<sl-tab-group><sl-tab slot="nav" panel="overview">Overview</sl-tab><sl-tab slot="nav" panel="purchases">Purchases</sl-tab>
    <sl-tab-panel name="overview">You have four purchases.</sl-tab-panel>
    <sl-tab-panel name="purchases">${PRODUCTS.map(
      (product) => `<sl-card style="width: 300px; margin: 8px"><h3>${product}</h3><p>Delivered</p>
        <sl-button slot="footer" size="small" onclick="drawer.label = '${product}'; drawer.show()">Return this item</sl-button></sl-card>`,
    ).join('')}</sl-tab-panel></sl-tab-group>
    <sl-drawer id="drawer"><sl-select id="why" label="Reason"><sl-option value="damaged">Arrived damaged</sl-option>
      <sl-option value="different">Not as described</sl-option><sl-option value="unwanted">No longer needed</sl-option></sl-select><br>
      <sl-radio-group id="how" label="What would you like?" value="voucher"><sl-radio-button value="voucher">Voucher</sl-radio-button>
      <sl-radio-button value="refund">Refund</sl-radio-button><sl-radio-button value="replacement">Replacement</sl-radio-button></sl-radio-group>
      <sl-button id="request" slot="footer" variant="primary">Request return</sl-button></sl-drawer><script>
    request.onclick = () => (save('return ' + [drawer.label, why.value, how.value].join('|'), 'Your return is requested'), drawer.hide())</script>`,
};

async function start(scope) {
  const code = await bundle('desk-form');
  const routes = {
    '/desk-form.js': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(code),
    '/save': 'Saved',
  };
  for (const [name, body] of Object.entries(PAGES)) {
    const title = name[0].toUpperCase() + name.slice(1);
    routes[`/${name}`] =
      `<title>${title}</title><body style="font-family: sans-serif"><h1>${title}</h1><script>
      save = (line, words) => fetch('/save', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify({ line }) })
        .then(() => (said.textContent = words))</script>${body}<p id="said" role="status"></p>`;
  }
  return serveSite(scope, 'portal.test', routes, npmPackages);
}

export const widgets = {
  start,
  read: (site) => site.posts('/save').map((body) => JSON.parse(body).line),
  jobs: {
    'search AG Grid, and collect the rows of all its pages': {
      path: '/parcels',
      async record({ page, enter, point }) {
        await enter('#search', 'Ghent');
        await page.getByRole('gridcell', { name: 'Turin' }).first().waitFor({ state: 'detached' });
        await point('A list', page.locator('.ag-row[row-index="1"] [col-id=parcel]'));
      },
      others: { Ghent: 'Porto' },
      rows: [26, /PK-4159/],
    },
    'book a desk with two react-selects, one of which depends on the other': {
      path: '/desks',
      async record({ page, click, press, type, button, point, text }) {
        await click('.select__control:has(#office)');
        await click(page.getByRole('option', { name: 'Berlin' }));
        await click('.select__control:has(#desk)');
        await click(page.getByRole('option', { name: 'Quiet room' }));
        await press('Tab');
        const [year, month, day] = '2031-05-12'.split('-');
        await type(month + day + year);
        await click(button('Book'));
        await point('Success text', text('Your desk is booked'));
      },
      others: { Berlin: 'Lisbon', 'Quiet room': 'Corner 7', '2031-05-12': '2031-06-24' },
      gains: ['desk Lisbon|Corner 7|2031-06-24'],
    },
    'answer a message of an inbox in Quill, and mark it as solved': {
      path: '/inbox',
      async record({ click, type, link, button, point, text }) {
        await click(link('Late delivery'));
        await click(button('Reply'));
        await type('Sorry, it will come on Monday.');
        await click(text('Mark as solved'));
        await click(button('Send'));
        await point('Success text', text('Your reply is sent'));
      },
      others: {
        'Late delivery': 'Wrong size',
        'Sorry, it will come on Monday.': 'We will send a larger one.',
      },
      gains: ['reply Wrong size|We will send a larger one.|true'],
    },
    'return a purchase from its Shoelace card, in a drawer': {
      path: '/account',
      async record({ page, click, point, text }) {
        await click(page.getByRole('tab', { name: 'Purchases' }));
        await click(page.locator('sl-card', { hasText: 'Wool blanket' }).locator('sl-button'));
        await click('#why');
        await click(page.getByRole('option', { name: 'Arrived damaged' }));
        await click(page.locator('sl-radio-button', { hasText: 'Refund' }));
        await click('#request');
        await page.locator('#request').waitFor({ state: 'hidden' });
        await point('Success text', text('Your return is requested'));
      },
      others: { 'Wool blanket': 'Reading lamp', 'Arrived damaged': 'Not as described' },
      gains: ['return Reading lamp|different|refund'],
    },
  },
};
