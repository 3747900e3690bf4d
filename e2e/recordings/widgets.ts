import {
  AG_GRID_PAGE,
  MONACO_PAGE,
  npmPackages,
  SHOELACE_PAGE,
  widget,
} from '../support/packages.ts';
import { serveSite } from '../support/site.ts';

const TELL = `<p id="said"></p><script>
  tell = (body) => fetch('/told', { method: 'POST', body }).then(() => (said.textContent = 'All stored'))</script>`;
const storing = (value) => `${TELL}<button onclick="tell(${value})">Store</button>`;

async function start(scope) {
  const site = await serveSite(scope, 'widgets.test', { '/told': 'Stored' }, npmPackages);
  Object.assign(site.routes, {
    '/react': TELL + (await widget(site, 'react-form')),
    '/prosemirror': storing('paragraphs()') + (await widget(site, 'prosemirror')),
    '/quill': `${storing('quill.getText().trim()')}<link rel="stylesheet" href="/quill/dist/quill.snow.css">
      <script src="/quill/dist/quill.js"></script><div id="root"></div><script>quill = new Quill(root, { theme: 'snow' })</script>`,
    '/shoelace': `${TELL}${SHOELACE_PAGE}<script>const the = (tag) => document.querySelector('sl-' + tag);
      the('button').onclick = () => tell([the('input').value, the('select').value, the('switch').checked, the('radio-group').value])</script>`,
    '/grid': AG_GRID_PAGE,
    '/lexical': storing('paragraphs()') + (await widget(site, 'lexical')),
    '/monaco': storing('paragraphs()') + MONACO_PAGE,
    '/sortable': `${storing('[...list.children].map((item) => item.textContent)')}<script src="/sortablejs/Sortable.min.js"></script>
      <style>li { padding: 12px }</style><ul id="list"><li>Apple<li>Berry<li>Cherry<li>Date</ul><script>new Sortable(list)</script>`,
  });
  return site;
}

const stored = ({ point, text }) => point('Success text', text('All stored'));

export const widgets = {
  start,
  read: (site) => site.posts('/told'),
  jobs: {
    'fill in a React form with three kinds of react-select': {
      path: '/react',
      async record(person) {
        const { page, click, enter, type, button } = person;
        const open = (name) => click(page.getByLabel(name, { exact: true }), { force: true });
        const option = (name) => page.getByRole('option', { name });
        await enter('[aria-label=name]', 'Kim');
        await open('fruit');
        await click(option('Berry'));
        await open('basket');
        await click(option('Apple'));
        await open('city');
        await type('Os');
        await click(option('Osaka'));
        await click(button('Report'));
        await stored(person);
      },
      others: { Kim: 'Lee', Berry: 'Cherry', Osaka: 'Oslo' },
      gains: ['{"name":"Lee","day":"","fruit":"cherry","basket":["apple"],"city":"oslo"}'],
    },
    'fill in a form of Shoelace components': {
      path: '/shoelace',
      async record(person) {
        const { click, enter, text } = person;
        await enter('sl-input input', 'Bob');
        await click('sl-select');
        await click('sl-option[value=free]');
        await click(text('Dark mode'));
        await click(text('Large'));
        await click('sl-button');
        await stored(person);
      },
      others: { Bob: 'Eve' },
      gains: ['Eve,free,true,l'],
    },
    'write two paragraphs in ProseMirror': {
      path: '/prosemirror',
      async record(person) {
        await person.enter('[contenteditable]', 'Dear Ann\nThank you');
        await person.click(person.button('Store'));
        await stored(person);
      },
      others: { 'Dear Ann\nThank you': 'Dear Bob\nWelcome\nKim' },
      gains: ['Dear Bob,Welcome,Kim'],
    },
    'write in Quill': {
      path: '/quill',
      async record(person) {
        await person.enter('.ql-editor', 'A first note');
        await person.click(person.button('Store'));
        await stored(person);
      },
      others: { 'A first note': '第二条' },
      gains: ['第二条'],
    },
    'filter AG Grid, and collect a cell': {
      path: '/grid',
      async record({ page, click, type, press, point }) {
        await click('[col-id=name] .ag-header-cell-filter-button');
        await type('Customer 4711');
        await page.getByRole('gridcell', { name: 'Customer 4711' }).waitFor();
        await press('Escape');
        await point('A value', page.getByRole('gridcell', { name: '70', exact: true }));
      },
      others: { 'Customer 4711': 'Customer 3210' },
      says: /Done[^]*\s63\b/,
    },
    'write two paragraphs in Lexical': {
      path: '/lexical',
      async record(person) {
        await person.enter('#root', 'Hello\nGoodbye');
        await person.click(person.button('Store'));
        await stored(person);
      },
      others: { 'Hello\nGoodbye': 'Up\nDown' },
      gains: ['Up,Down'],
    },
    'replace the code in Monaco': {
      path: '/monaco',
      async record(person) {
        await person.enter('.view-lines', 'total = 1');
        await person.click(person.button('Store'));
        await stored(person);
      },
      others: { 'total = 1': 'add(2, 3)' },
      gains: ['add(2, 3)'],
    },
    'drag an item of a SortableJS list': {
      path: '/sortable',
      async record(person) {
        await person.drag(person.text('Apple'), person.text('Cherry'));
        await person.click(person.button('Store'));
        await stored(person);
      },
      others: { Apple: 'Berry' },
      gains: ['Apple,Cherry,Berry,Date'],
    },
  },
};
