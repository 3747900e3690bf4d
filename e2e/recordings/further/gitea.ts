import { startGitea } from '../../support/apps.ts';

const REPO = '/repos/demo/shop';

async function start(scope) {
  const app = await startGitea(scope);
  const { api } = app;
  for (const username of ['marta', 'martin', 'oskar', 'olivia']) {
    await api('/admin/users', {
      username,
      email: `${username}@example.test`,
      password: 'a-seeded-secret-1',
    });
  }
  const commit = (branch, path, message) =>
    api(`${REPO}/contents/${path}`, { branch, message, content: btoa(message) });
  const branches = {
    'gift-cards': ['Sell gift cards'],
    'free-returns': ['Offer free returns'],
    redesign: ['Pick the colours', 'Draw the logo', 'Move the basket'],
    translation: ['Add French', 'Add German', 'Add Polish', 'Add Greek', 'Add Dutch'],
  };
  for (const [branch, messages] of Object.entries(branches)) {
    await api(`${REPO}/branches`, { new_branch_name: branch });
    for (const [at, message] of messages.entries()) {
      await commit(branch, `${branch}-${at}.txt`, message);
    }
  }
  for (const head of ['gift-cards', 'free-returns']) {
    await api(`${REPO}/pulls`, { head, base: 'main', title: branches[head][0] });
  }
  for (const name of ['old-prices', 'old-photos', 'handbook']) {
    await api('/user/repos', { name, auto_init: true, readme: 'Default' });
    // With fewer tabs, Settings fits into the window.
    const tabs = { has_wiki: false, has_projects: false, has_packages: false, has_actions: false };
    await api(`/repos/demo/${name}`, tabs, 'PATCH');
  }
  return app;
}

export const gitea = {
  start,
  async read({ api }) {
    const lines = async (path, line) => (await api(path)).map(line);
    return [
      ...(await lines(`${REPO}/releases`, (each) =>
        [
          `release ${each.tag_name}`,
          each.name,
          each.body,
          each.draft,
          ...each.assets.map(({ name }) => name),
        ].join('|'),
      )),
      ...(await lines(`${REPO}/collaborators`, ({ login }) => `collaborator ${login}`)),
      ...(await lines(
        `${REPO}/pulls?state=all`,
        (each) => `pull ${each.title}|${each.state}|${each.merged}`,
      )),
      ...(await api(`${REPO}/topics`)).topics.map((topic) => `topic ${topic}`),
      ...(await lines('/user/repos', ({ name, archived }) => `repo ${name}|${archived}`)),
    ];
  },
  jobs: {
    'publish a release with a file': {
      path: '/demo/shop/releases',
      async record({ page, click, enter, attach, link, button, point }) {
        await click(link('New Release'));
        await enter('#tag-name', 'v1.0.0');
        await enter('[name=title]', 'First harvest');
        await enter('textarea[name=content]:visible', 'The shop opens.');
        await attach('.dropzone', 'first.txt');
        await page.locator('.dz-success').waitFor();
        await click(button('Publish Release'));
        await point('Success text', page.locator('#release-list').getByText('First harvest'));
      },
      others: {
        'v1.0.0': 'v1.1.0',
        'First harvest': 'Winter update',
        'The shop opens.': 'Faster search.',
      },
      gains: ['release v1.1.0|Winter update|Faster search.|false|second.txt'],
    },
    'add a collaborator from the suggestions': {
      path: '/demo/shop/settings',
      async record({ page, click, enter, link, button, point }) {
        await click(link('Collaborators'));
        await enter('#search-user-box input', 'marta');
        await click(page.locator('#search-user-box .result', { hasText: 'marta' }));
        await click(button('Add Collaborator'));
        await point('Success text', '.flash-success p');
      },
      others: { marta: 'oskar' },
      gains: ['collaborator oskar'],
    },
    'merge a pull request': {
      path: '/demo/shop/pulls',
      async record({ page, click, link, button, point, text }) {
        await click(link('Sell gift cards'));
        await click(button('Create merge commit'));
        await click(
          page
            .locator('#pull-request-merge-form form')
            .getByRole('button', { name: 'Create merge commit' }),
        );
        await point('Success text', text('Pull request successfully merged and closed'));
      },
      others: { 'Sell gift cards': 'Offer free returns' },
      gains: ['pull Offer free returns|closed|true'],
      loses: ['pull Offer free returns|open|false'],
    },
    'give a repository a topic': {
      path: '/demo/shop',
      async record({ page, click, type, point }) {
        await click('#manage_topic');
        await click('#topic_edit input.search');
        await type('groceries');
        await click(page.locator('#topic_edit .menu .item', { hasText: 'groceries' }));
        await click('#save_topic');
        await point('Success text', page.locator('#repo-topics a', { hasText: 'groceries' }));
      },
      others: { groceries: 'payments' },
      gains: ['topic payments'],
    },
    'find a repository, and archive it': {
      path: '/demo?tab=repositories',
      async record({ page, click, enter, press, link, button, point }) {
        await enter('input[name=q]', 'old-prices');
        await press('Enter');
        await click(link('old-prices'));
        await click(page.locator('.secondary-nav').getByRole('link', { name: 'Settings' }));
        await click(button('Archive Repo'));
        await click(
          page
            .locator('#archive-repo-modal')
            .getByRole('button', { name: /Archive Repo|Yes|Confirm/ }),
        );
        await point('Success text', '.flash-success p');
      },
      others: { 'old-prices': 'old-photos' },
      gains: ['repo old-photos|true'],
      loses: ['repo old-photos|false'],
    },
    'collect the commits of a branch': {
      path: '/demo/shop/branches',
      async record({ page, click, link, point }) {
        await click(link('redesign'));
        await click(page.locator('.repository-summary').getByRole('link', { name: /Commits/ }));
        await point('A list', page.locator('#commits-table .commit-summary').nth(1));
      },
      others: { redesign: 'translation' },
      rows: [6, /Add Polish/],
    },
  },
};
