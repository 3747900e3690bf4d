import { startJupyter } from '../../support/apps.ts';

const names = async (origin, folder) =>
  (await (await fetch(`${origin}/api/contents/${folder}`)).json()).content.map(({ path }) => path);

export const jupyter = {
  start: startJupyter,
  read: async ({ origin }) => [...(await names(origin, '')), ...(await names(origin, 'data'))],
  jobs: {
    'move a file into a folder by dragging it': {
      path: '/lab',
      async record({ page, drag }) {
        const item = (name) => page.locator('.jp-DirListing-itemText', { hasText: name });
        await item('data').waitFor();
        await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
        await drag(item('old.txt'), item('data'));
        await item('old.txt').waitFor({ state: 'detached' });
      },
      others: { 'old.txt': 'notes.txt' },
      gains: ['data/notes.txt'],
      loses: ['notes.txt'],
    },
  },
};
