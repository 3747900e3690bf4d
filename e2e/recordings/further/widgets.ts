// Small pages of real widget libraries. The server keeps their data, so a replay sees what the recording did.
import { bundle, npmPackages } from '../../support/packages.ts';
import { serveSite } from '../../support/site.ts';

const SHOELACE = `<link rel="stylesheet" href="/@shoelace-style/shoelace/cdn/themes/light.css">
  <script type="module" src="/@shoelace-style/shoelace/cdn/shoelace.js"></script>`;

const PAGES = {
  stock: () => `<div id="grid" style="height: 420px; width: 700px"></div>
    <script src="/ag-grid-community/dist/ag-grid-community.min.js"></script><script>
    agGrid.createGrid(grid, {
      columnDefs: [{ field: 'item' }, { field: 'shelf' }, { field: 'count', editable: true }],
      rowData: data.stock,
      onCellValueChanged: () => save({ stock: data.stock }),
    })</script>`,
  board:
    () => `<style>main { display: flex; gap: 16px } section { width: 220px; background: #eee; padding: 8px }
    ul { list-style: none; margin: 0; padding: 0; height: 320px } li { background: white; margin: 6px 0; padding: 12px }</style>
    <main id="board"></main><script src="/sortablejs/Sortable.min.js"></script><script>
    board.innerHTML = Object.entries(data.board).map(([name, cards]) =>
      '<section><h2>' + name + '</h2><ul aria-label="' + name + '">' + cards.map((card) => '<li>' + card + '</li>').join('') + '</ul></section>').join('');
    const lists = [...board.querySelectorAll('ul')];
    const onEnd = () => save({ board: Object.fromEntries(lists.map((list) => [list.ariaLabel, [...list.children].map((card) => card.textContent)])) });
    for (const list of lists) new Sortable(list, { group: 'cards', animation: 150, onEnd })</script>`,
  expenses: ({
    expenses,
  }) => `${SHOELACE}<style>td, th { padding: 6px 16px; text-align: left }</style>
    <table><thead><tr><th>Claim<th>Amount<th>State<th></thead><tbody>${expenses
      .map(
        (
          { claim, amount, state },
          at,
        ) => `<tr data-at="${at}"><td>${claim}<td>${amount}<td class="state">${state}<td>
          <sl-dropdown><sl-button slot="trigger" size="small" caret>Actions</sl-button><sl-menu>
            <sl-menu-item value="approve">Approve</sl-menu-item><sl-menu-item value="reject">Reject…</sl-menu-item></sl-menu></sl-dropdown>`,
      )
      .join('')}</table>
    <sl-dialog id="ask" label="Reject the claim"><sl-textarea id="reason" label="Reason"></sl-textarea>
      <sl-button id="send" slot="footer" variant="primary">Send back</sl-button></sl-dialog><script>
    let row;
    function decide(state, why) {
      Object.assign(data.expenses[row.dataset.at], { state, why });
      row.querySelector('.state').textContent = state;
      save({ expenses: data.expenses });
    }
    document.addEventListener('sl-select', ({ target, detail }) => {
      row = target.closest('tr');
      if (detail.item.value === 'reject') ask.show();
      else decide('Approved', '');
    });
    send.onclick = () => (decide('Rejected', reason.value), ask.hide())</script>`,
  directory: ({
    teams,
  }) => `${SHOELACE}<main style="display: flex; gap: 48px"><sl-tree id="tree" selection="leaf" style="width: 260px">${Object.entries(
    teams,
  )
    .map(
      ([team, people]) =>
        `<sl-tree-item>${team}${Object.keys(people)
          .map((name) => `<sl-tree-item>${name}</sl-tree-item>`)
          .join('')}</sl-tree-item>`,
    )
    .join('')}</sl-tree><sl-card id="card">Choose a colleague.</sl-card></main><script>
    tree.addEventListener('sl-selection-change', ({ detail }) => {
      const name = detail.selection[0].textContent;
      const [room, phone] = Object.assign({}, ...Object.values(data.teams))[name];
      card.innerHTML = '<h2 slot="header">' + name + '</h2><dl><dt>Room<dd>' + room + '<dt>Phone<dd>' + phone + '</dl>';
    })</script>`,
  article: () => '<div id="root"></div><script src="/labels-form.js"></script>',
};

async function start(scope) {
  const data = {
    stock: ['Bolts', 'Hinges', 'Nails', 'Rivets', 'Screws', 'Washers'].map((item, at) => ({
      item,
      shelf: `${'AB'[at % 2]}${at + 1}`,
      count: 110 + at * 15,
    })),
    board: {
      'To do': ['Order paper', 'Book the hall', 'Call the bank', 'Paint the door'],
      Doing: ['Write the report'],
      Finished: ['Pay the rent'],
    },
    expenses: ['Taxi to the airport', 'Team lunch', 'Desk lamp', 'Hotel in Lyon'].map(
      (claim, at) => ({
        claim,
        amount: `€${35 + at * 41}`,
        state: 'Waiting',
        why: '',
      }),
    ),
    teams: {
      Finance: { 'Ines Park': ['2.14', '555-0141'], 'Omar Reed': ['2.15', '555-0152'] },
      Sales: { 'Lena Voss': ['3.01', '555-0163'], 'Tom Yates': ['3.07', '555-0174'] },
      Support: { 'Mia Stone': ['1.22', '555-0185'], 'Raj Iyer': ['1.23', '555-0196'] },
    },
    tags: ['draft', 'internal', 'recipes'],
  };
  const code = await bundle('labels-form');
  const routes = {
    '/labels-form.js': (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/javascript; charset=utf-8' }).end(code),
    '/save'(_request, response, body) {
      Object.assign(data, JSON.parse(body));
      response.writeHead(200, { 'content-type': 'application/json' }).end('{}');
    },
  };
  for (const [name, body] of Object.entries(PAGES)) {
    const title = name[0].toUpperCase() + name.slice(1);
    routes[`/${name}`] = (_request, response) =>
      response.writeHead(200, { 'content-type': 'text/html; charset=utf-8' })
        .end(`<!doctype html><html lang="en">
        <title>${title}</title><body style="font-family: sans-serif"><h1>${title}</h1><script>
        data = ${JSON.stringify(data)};
        save = (part) => fetch('/save', { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(part) })
          .then(() => (said.textContent = 'Your change is saved'))</script>${body(data)}<p id="said" role="status"></p>`);
  }
  return { ...(await serveSite(scope, 'office.test', routes, npmPackages)), data };
}

const saved = ({ point, text }) => point('Success text', text('Your change is saved'));

export const widgets = {
  start,
  read: ({ data }) => [
    ...data.stock.map(({ item, shelf, count }) => `stock ${item}|${shelf}|${count}`),
    ...Object.entries(data.board).flatMap(([list, cards]) =>
      cards.map((card) => `card ${card}|${list}`),
    ),
    ...data.expenses.map(({ claim, state, why }) => `claim ${claim}|${state}|${why}`),
    ...data.tags.map((tag) => `tag ${tag}`),
  ],
  jobs: {
    'correct a count in a cell of AG Grid': {
      path: '/stock',
      async record(person) {
        const { page, click, press, type } = person;
        await click(page.getByRole('row', { name: 'Hinges' }).locator('[col-id=count]'), {
          clickCount: 2,
        });
        await press('ControlOrMeta+a');
        await type('98');
        await press('Enter');
        await saved(person);
      },
      others: { Hinges: 'Screws', 98: '64' },
      gains: ['stock Screws|A5|64'],
      loses: ['stock Screws|A5|170'],
    },
    'move a card to another column of a SortableJS board': {
      path: '/board',
      async record(person) {
        await person.drag(
          person.text('Book the hall'),
          person.page.getByRole('list', { name: 'Doing' }),
        );
        await saved(person);
      },
      others: { 'Book the hall': 'Paint the door' },
      gains: ['card Paint the door|Doing'],
      loses: ['card Paint the door|To do'],
    },
    "reject a claim from its row's Shoelace menu, with a reason": {
      path: '/expenses',
      async record(person) {
        const { page, click, enter } = person;
        await click(page.getByRole('row', { name: 'Team lunch' }).locator('sl-button'));
        await click(page.getByRole('menuitem', { name: 'Reject' }));
        await enter('#reason textarea', 'No receipt');
        await click('#send');
        await page.locator('#send').waitFor({ state: 'hidden' });
        await saved(person);
      },
      others: { 'Team lunch': 'Hotel in Lyon', 'No receipt': 'Over the limit' },
      gains: ['claim Hotel in Lyon|Rejected|Over the limit'],
      loses: ['claim Hotel in Lyon|Waiting|'],
    },
    'look up a phone number in a Shoelace tree': {
      path: '/directory',
      async record({ page, click, point }) {
        await click(
          page
            .locator('#tree > sl-tree-item', { hasText: 'Sales' })
            .locator('[part=expand-button]'),
        );
        await click(page.locator('sl-tree-item sl-tree-item', { hasText: 'Lena Voss' }));
        await point('A value', page.locator('#card dd').last());
      },
      others: { 'Lena Voss': 'Tom Yates' },
      says: /Done[^]*555-0174/,
    },
    'take one tag off and make a new one in react-select': {
      path: '/article',
      async record(person) {
        const { page, click, type, button } = person;
        await click(button('Remove draft'));
        await click('#tags');
        await type('summer');
        await click(page.getByRole('option', { name: 'Create' }));
        await click(button('Save article'));
        await saved(person);
      },
      others: { draft: 'internal', summer: 'baking' },
      gains: ['tag baking'],
      loses: ['tag internal'],
    },
  },
};
