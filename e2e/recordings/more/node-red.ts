import { nodeRed as seeded } from '../further/node-red.ts';

export const nodeRed = {
  start: seeded.start,
  read: async ({ origin }) =>
    (await (await fetch(`${origin}/flows`)).json()).flatMap(({ label, env = [] }) =>
      env.map(({ name, value }) => `${label} ${name}=${value}`),
    ),
  jobs: {
    'give a flow an environment variable': {
      path: '/',
      async record({ page, click, enter, point, text }) {
        await page.locator('#n1').waitFor();
        await page.locator('#red-ui-loading-progress').waitFor({ state: 'hidden' });
        await click('#red-ui-workspace-tabs .red-ui-tab-label', { clickCount: 2 });
        await click('.red-ui-tray .red-ui-tab-link-button:has(.fa-list)');
        await click('.red-ui-tray .red-ui-editableList-addButton:visible');
        const row = page.locator('.red-ui-tray .red-ui-editableList-list > li').last();
        await enter(row.locator('.node-input-env-name'), 'REGION');
        await enter(row.locator('.red-ui-typedInput-input:visible'), 'north');
        await click('#node-dialog-ok');
        await click('#red-ui-header-button-deploy');
        await point('Success text', text('Successfully deployed'));
      },
      others: { REGION: 'CURRENCY', north: 'euro' },
      gains: ['Orders CURRENCY=euro'],
    },
  },
};
