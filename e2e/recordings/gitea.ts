import { startGitea } from '../support/apps.ts';

const REPO = '/repos/demo/shop';
const COMMENT = 'textarea[name=content]:visible';

async function all(api, path) {
  const items = [];
  for (let page = 1, more; (more = await api(`${path}&page=${page}`)).length > 0; page += 1) {
    items.push(...more);
  }
  return items;
}

export const gitea = {
  start: startGitea,
  async read({ api }) {
    const lines = async (path, line) => (await api(path)).map(line);
    const user = await api('/user');
    return [
      `user ${user.full_name}|${user.location}`,
      ...(await lines(`${REPO}/branches`, ({ name }) => `branch ${name}`)),
      // There is no wiki until it has a page.
      ...(await lines(`${REPO}/wiki/pages`, ({ title }) => `wiki ${title}`).catch(() => [])),
      ...(await all(api, `${REPO}/issues?state=all&limit=50`)).map(
        ({ title, body, state, labels }) =>
          `issue ${title}|${body}|${state}|${labels.map(({ name }) => name)}`,
      ),
      ...(await lines(`${REPO}/issues/comments`, ({ issue_url: url, body, assets }) =>
        [`comment ${url.split('/').at(-1)}`, body, ...assets.map(({ name }) => name)].join('|'),
      )),
      ...(await lines(`${REPO}/labels`, (each) => `label ${each.name}|${each.description}`)),
      ...(await lines(
        `${REPO}/milestones`,
        (each) => `milestone ${each.title}|${each.description}|${each.due_on?.slice(0, 10)}`,
      )),
      ...(await lines('/user/repos', (each) => `repo ${each.name}|${each.private}`)),
      ...(await lines(`${REPO}/contents`, ({ name, size }) => `file ${name}|${size}`)),
    ];
  },
  jobs: {
    'collect the issues of every page': {
      path: '/demo/shop/issues',
      record: ({ point, link }) => point('A list', link('Checkout fails on step 28')),
      rows: [30, /Checkout fails on step 1\b/],
    },
    'file an issue with a label': {
      path: '/demo/shop/issues',
      async record({ page, click, enter, link, button, point }) {
        await click(link('New Issue'));
        await enter('#issue_title', 'The card is refused');
        await enter(COMMENT, 'At the last step.');
        await click(page.getByRole('combobox').filter({ hasText: 'Labels' }));
        await click(page.locator('.menu.visible .item', { hasText: 'duplicate' }));
        await click('#issue_title');
        await click(button('Create Issue'));
        await point('Success text', '#issue-title-display h1');
      },
      others: {
        'The card is refused': '卡被拒绝',
        'At the last step.': 'Every time.',
        duplicate: 'question',
      },
      gains: ['issue 卡被拒绝|Every time.|open|question'],
    },
    'comment on an issue that is chosen from the list': {
      path: '/demo/shop/issues',
      async record({ click, enter, link, button, point, page }) {
        await click(link('Checkout fails on step 27'));
        await enter(COMMENT, 'Seen again today');
        await click(button('Comment'));
        await point('Success text', page.locator('.render-content p', { hasText: 'Seen again' }));
      },
      others: {
        'Checkout fails on step 27': 'Checkout fails on step 22',
        'Seen again today': 'Fixed?',
      },
      gains: ['comment 22|Fixed?'],
    },
    'close an issue that is ticked in the list': {
      path: '/demo/shop/issues',
      async record({ page, click, button }) {
        await click(page.locator('#issue-list > *', { hasText: 'step 25' }).getByRole('checkbox'));
        await click(button('Close'));
      },
      others: { 'Checkout fails on step 25': 'Checkout fails on step 20' },
      gains: ['issue Checkout fails on step 20|It stops.|closed|bug'],
      loses: ['issue Checkout fails on step 20|It stops.|open|bug'],
    },
    'make a label in a dialog': {
      path: '/demo/shop/labels',
      async record({ click, enter, button, point, text }) {
        await click(button('New Label'));
        await enter('.modal:visible [name=title]', 'urgent');
        await enter('.modal:visible [name=description]', 'Today, please');
        await enter('.modal:visible [name=color]', '#aa0000');
        await click('.modal:visible button.approve');
        await point('Success text', text('Today, please'));
      },
      others: { urgent: 'later', 'Today, please': 'Some day' },
      gains: ['label later|Some day'],
    },
    'make a repository from the menu': {
      path: '/',
      async record({ page, click, enter, button, point, text }) {
        await click('#navbar .dropdown:has(.octicon-plus)');
        await click(page.locator('#navbar').getByText('New Repository'));
        await enter('#repo_name', 'garden');
        await click('[name=private] + label');
        await click(button('Create Repository'));
        await point('Success text', text('Quick Guide'));
      },
      others: { garden: 'kitchen' },
      gains: ['repo kitchen|false'],
    },
    'commit a new file from the code editor': {
      path: '/demo/shop/_new/main/',
      async record({ click, enter, type, point, text }) {
        await enter('#file-name', 'todo.txt');
        await click('.monaco-editor .view-lines');
        await type('Buy milk');
        await click('#commit-button');
        await point('Success text', text('Permalink'));
      },
      others: { 'todo.txt': 'done.txt', 'Buy milk': 'Sold the cow' },
      gains: ['file done.txt|12'],
    },
    'make a milestone with a date': {
      path: '/demo/shop/milestones',
      async record({ click, enter, press, type, link, button, point }) {
        await click(link('New Milestone'));
        await enter('[name=title]', 'Spring');
        await press('Tab');
        await type('03142031');
        await enter(COMMENT, 'The first release');
        await click(button('Create Milestone'));
        await point('Success text', '.flash-success p');
      },
      others: { Spring: 'Autumn', '2031-03-14': '2031-10-02', 'The first release': 'The second' },
      gains: ['milestone Autumn|The second|2031-10-02'],
    },
    'attach a file to a comment': {
      path: '/demo/shop/issues/3',
      async record({ page, click, enter, attach, button, point }) {
        await enter(COMMENT, 'See the log');
        await attach('#comment-form .dropzone', 'first.txt');
        await page.locator('.dz-success').waitFor();
        await click(button('Comment'));
        await point('Success text', page.locator('.render-content p', { hasText: 'See the log' }));
      },
      others: { 3: '4', 'See the log': 'Another log' },
      gains: ['comment 4|Another log|second.txt'],
    },
    "edit an issue's title in its place": {
      path: '/demo/shop/issues/5',
      async record({ click, enter, point }) {
        await click('#issue-title-edit-show');
        await enter('#issue-title-editor input', 'A better title');
        await click('#issue-title-editor .primary.button');
        await point('Success text', '#issue-title-display h1');
      },
      others: { 5: '10', 'A better title': 'The best title' },
      gains: ['issue The best title|It stops.|open|bug'],
      loses: ['issue Checkout fails on step 10|It stops.|open|bug'],
    },
    'add a label that is saved as its list shuts': {
      path: '/demo/shop/issues/6',
      async record({ page, click }) {
        await click(page.getByRole('combobox').filter({ hasText: 'Labels' }));
        await click(page.locator('.menu.visible .item', { hasText: 'wontfix' }));
        await click('#issue-title-display h1');
      },
      others: { 6: '15', wontfix: 'question' },
      gains: ['issue Checkout fails on step 15|It stops.|open|bug,question'],
      loses: ['issue Checkout fails on step 15|It stops.|open|bug'],
    },
    'write a page of the wiki': {
      path: '/demo/shop/wiki?action=_new',
      async record({ click, enter, button, point }) {
        await enter('[name=title]', 'Opening hours');
        await enter(COMMENT, 'Nine to five');
        await click(button('Save Page'));
        await point('Success text', '.wiki-content-main p');
      },
      others: { 'Opening hours': 'Returns', 'Nine to five': 'Within a month' },
      gains: ['wiki Returns'],
    },
    'change the profile': {
      path: '/user/settings',
      async record({ click, enter, button, point }) {
        await enter('#full_name', 'Ann Lee');
        await enter('#location', 'Oslo');
        await click(button('Update Profile'));
        await point('Success text', '.flash-success p');
      },
      others: { 'Ann Lee': 'Bo Wang', Oslo: 'Xi’an' },
      gains: ['user Bo Wang|Xi’an'],
      loses: ['user Ann Lee|Oslo'],
    },
    'make a branch from the list of branches': {
      path: '/demo/shop',
      async record({ click, type, point, text }) {
        await click('.branch-dropdown-button');
        await type('feature-one');
        await click(text('Create branch'));
        await point('Success text', '.flash-success p');
      },
      others: { 'feature-one': 'fix-two' },
      gains: ['branch fix-two'],
    },
    'collect the issues that have a label': {
      path: '/demo/shop/issues',
      async record({ page, click, point }) {
        await click('.label-filter');
        await click(page.locator('.label-filter .menu a.item', { hasText: 'duplicate' }));
        await point('A list', page.locator('.issue-title', { hasText: 'step 21' }));
      },
      others: { duplicate: 'enhancement' },
      rows: [6, /step 27/],
    },
  },
};
