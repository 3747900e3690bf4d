import { startGitea } from '../../support/apps.ts';

const REPO = '/repos/demo/shop';
const FOLDERS = {
  guides: ['install.md', 'upgrade.md', 'backup.md'],
  templates: ['invoice.txt', 'receipt.txt', 'reminder.txt', 'welcome.txt', 'refund.txt'],
};

async function start(scope) {
  const app = await startGitea(scope);
  const { api } = app;
  const commit = (branch, path, message) =>
    api(`${REPO}/contents/${path}`, { branch, message, content: btoa(message) });
  for (const [folder, files] of Object.entries(FOLDERS)) {
    for (const file of files) await commit('main', `${folder}/${file}`, 'Write a first draft');
  }
  for (const branch of ['coupons', 'wishlist', 'spike-cache', 'spike-fonts']) {
    await api(`${REPO}/branches`, { new_branch_name: branch });
    await commit(branch, `${branch}.txt`, 'Work in progress');
  }
  for (const title of ['Beta', 'Launch', 'Backlog']) await api(`${REPO}/milestones`, { title });
  await api('/orgs', { username: 'acme' });
  return app;
}

export const gitea = {
  start,
  async read({ api }) {
    const lines = async (path, line) => (await api(path)).map(line);
    return [
      ...(await lines(`${REPO}/branches`, ({ name }) => `branch ${name}`)),
      ...(await lines(`${REPO}/times`, ({ issue, time }) => `time ${issue.title}|${time / 60}`)),
      ...(await lines(
        `${REPO}/pulls`,
        (each) => `pull ${each.head.ref}|${each.title}|${each.body}`,
      )),
      ...(await lines(
        `${REPO}/issues?type=issues&limit=50`,
        ({ title, body, milestone }) => `issue ${title}|${body}|${milestone?.title ?? ''}`,
      )),
      ...(await lines(
        '/orgs/acme/teams',
        (each) =>
          `team ${each.name}|${each.description}|${each.includes_all_repositories}|${each.can_create_org_repo}`,
      )),
    ];
  },
  jobs: {
    'log the time spent on an issue': {
      path: '/demo/shop/issues',
      async record({ page, click, enter, link }) {
        await click(link('Checkout fails on step 29'));
        await click('.issue-add-time');
        await enter('.modal:visible [name=hours]', '2');
        await enter('.modal:visible [name=minutes]', '45');
        await click(page.locator('.modal:visible').getByRole('button', { name: 'Add Time' }));
        await page.getByText('added spent time').waitFor();
      },
      others: { 'Checkout fails on step 29': 'Checkout fails on step 24', 2: '1', 45: '20' },
      gains: ['time Checkout fails on step 24|80'],
    },
    'put two ticked issues in a milestone': {
      path: '/demo/shop/issues',
      async record({ page, click }) {
        const row = (title) => page.locator('#issue-list > *', { hasText: title });
        await click(row('Checkout fails on step 30').getByRole('checkbox'));
        await click(row('Checkout fails on step 27').getByRole('checkbox'));
        await click(page.locator('#issue-actions .dropdown', { hasText: 'Milestone' }));
        await click(page.locator('#issue-actions .menu.visible .item', { hasText: 'Beta' }));
        await page.locator('#issue-list .milestone', { hasText: 'Beta' }).first().waitFor();
      },
      others: {
        'Checkout fails on step 30': 'Checkout fails on step 26',
        'Checkout fails on step 27': 'Checkout fails on step 23',
        Beta: 'Launch',
      },
      gains: [
        'issue Checkout fails on step 26|It stops.|Launch',
        'issue Checkout fails on step 23|It stops.|Launch',
      ],
      loses: [
        'issue Checkout fails on step 26|It stops.|',
        'issue Checkout fails on step 23|It stops.|',
      ],
    },
    "rewrite an issue's description from its menu": {
      path: '/demo/shop/issues',
      async record({ page, click, enter, link, point }) {
        await click(link('Checkout fails on step 21'));
        await click('.comment.first .context-dropdown');
        await click('.comment.first .edit-content');
        await enter('.edit-content-zone textarea:visible', 'The page stays blank after paying.');
        await click(page.locator('.edit-content-zone').getByRole('button', { name: 'Save' }));
        await point(
          'Success text',
          page.locator('.render-content p', { hasText: 'The page stays blank after paying.' }),
        );
      },
      others: {
        'Checkout fails on step 21': 'Checkout fails on step 18',
        'The page stays blank after paying.': 'The postcode is refused.',
      },
      gains: ['issue Checkout fails on step 18|The postcode is refused.|'],
      loses: ['issue Checkout fails on step 18|It stops.|'],
    },
    'open a pull request for a branch': {
      path: '/demo/shop/branches',
      async record({ page, click, enter, button, point }) {
        await click(page.getByRole('row', { name: 'coupons' }).getByText('New Pull Request'));
        await enter('#issue_title', 'Accept discount codes');
        await enter('textarea[name=content]:visible', 'Ready for review.');
        await click(button('Create Pull Request'));
        await point('Success text', page.locator('#issue-title-display h1'));
      },
      others: {
        coupons: 'wishlist',
        'Accept discount codes': 'Let buyers save items',
        'Ready for review.': 'Needs a second look.',
      },
      gains: ['pull wishlist|Let buyers save items|Needs a second look.'],
    },
    'delete a stale branch': {
      path: '/demo/shop',
      async record({ page, click, point }) {
        await click(page.locator('.repository-summary').getByRole('link', { name: /Branches/ }));
        await click(
          page.getByRole('row', { name: 'spike-cache' }).locator('.delete-branch-button'),
        );
        await click('.modal:visible .ok');
        await point('Success text', '.flash-success p');
      },
      others: { 'spike-cache': 'spike-fonts' },
      loses: ['branch spike-fonts'],
    },
    'set up a team in an organisation': {
      path: '/org/acme/teams',
      async record({ page, click, enter, link, button, point, text }) {
        await click(link('New Team'));
        await enter('#team_name', 'designers');
        await enter('#description', 'They draw the pages');
        await click(page.locator('label', { hasText: /^All repositories/ }));
        await click(page.locator('label', { hasText: /^Create repositories/ }));
        await click(button('Create Team'));
        await point('Success text', text('They draw the pages'));
      },
      others: { designers: 'testers', 'They draw the pages': 'They try each release' },
      gains: ['team testers|They try each release|true|true'],
    },
    'collect the files of a folder': {
      path: '/demo/shop',
      async record({ page, click, link, point }) {
        await click(link('guides'));
        await link('..').waitFor();
        await point(
          'A list',
          page
            .locator('#repo-files-table')
            .getByRole('link', { name: /\.(md|txt)$/ })
            .nth(1),
        );
      },
      others: { guides: 'templates' },
      rows: [5, /reminder\.txt/],
    },
  },
};
