import { startJupyter } from '../../support/apps.ts';

export const jupyter = {
  start: startJupyter,
  read: async ({ origin }) =>
    (await (await fetch(`${origin}/api/contents`)).json()).content.map(({ name }) => name),
  jobs: {
    'throw a file away, and confirm it': {
      path: '/lab',
      async record({ page, click, press }) {
        const file = page.locator('.jp-DirListing-itemText', { hasText: 'old.txt' });
        await file.waitFor();
        await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
        await click(file);
        await press('Delete');
        await click('.jp-Dialog .jp-mod-accept');
        await file.waitFor({ state: 'detached' });
      },
      others: { 'old.txt': 'notes.txt' },
      loses: ['notes.txt'],
    },
  },
};
