// A wiki, a notebook server and a flow editor.
import { expect } from 'vitest';
import { startJupyter, startMediaWiki, startNodeRed } from '../support/apps.ts';

const APPENDED = 'Кофе|Чай и сахар. См. [[Кофе]].\nБез молока\nСо льдом';

const json = async (url) => (await fetch(url)).json();

export const mediawiki = {
  start: startMediaWiki,
  async read({ origin }) {
    const { query } = await json(
      `${origin}/api.php?action=query&generator=allpages&prop=revisions&rvprop=content&format=json&formatversion=2`,
    );
    return query.pages.map(({ title, revisions }) => `${title}|${revisions[0].content}`);
  },
  jobs: {
    'search for a page, and rewrite it': {
      path: '/index.php',
      async record({ click, enter, press, point, page }) {
        await enter('#searchInput', 'Чай');
        await press('Enter');
        await click('#ca-edit a');
        await enter('#wpTextbox1', 'Горячий напиток');
        await click('#wpSave');
        await point('Success text', page.locator('.mw-parser-output p'));
      },
      others: { Чай: 'Сок', 'Горячий напиток': 'Из яблок' },
      gains: ['Сок|Из яблок'],
      loses: ['Сок|Чай и сахар. См. [[Кофе]].'],
    },
    'make a page from a search that finds none': {
      path: '/index.php',
      async record({ click, enter, press, point }) {
        await enter('#searchInput', 'Молоко');
        await press('Enter');
        await click('.mw-search-createlink a.new');
        await enter('#wpTextbox1', 'Белое');
        await click('#wpSave');
        await point('Success text', '.mw-parser-output p');
      },
      others: { Молоко: 'Квас', Белое: 'Из хлеба' },
      gains: ['Квас|Из хлеба'],
    },
    'add to the end of a page, with a summary': {
      path: '/index.php/Кофе',
      async record({ click, enter, press, type, point }) {
        await click('#ca-edit a');
        await click('#wpTextbox1');
        await press('ControlOrMeta+End');
        await type('Без молока');
        await enter('#wpSummary', 'Совет');
        await click('#wpMinoredit');
        await click('#wpSave');
        await point('Success text', '#ca-history a');
      },
      others: { 'Без молока': 'Со льдом', Совет: 'Лето' },
      gains: [APPENDED],
      loses: ['Кофе|Чай и сахар. См. [[Кофе]].\nБез молока'],
    },
    'move a page that a form asks for': {
      path: '/index.php',
      async record({ page, click, enter, press, point }) {
        await enter('#searchInput', 'Чай');
        await press('Enter');
        await click('#p-cactions-checkbox');
        await click('#ca-move a');
        await enter('#wpNewTitleMain input', 'Улун');
        await click('[name=wpLeaveRedirect]');
        await click('[name=wpMove]');
        await point('Success text', page.locator('#firstHeading'));
      },
      others: { Чай: 'Заглавная страница', Улун: 'Начало' },
      gains: [expect.stringMatching(/^Начало\|/)],
      loses: [expect.stringMatching(/^Заглавная страница\|/)],
    },
  },
};

async function jupyterIsReady(page) {
  await page.locator('.jp-DirListing-item').first().waitFor();
  await page.locator('#jupyterlab-splash').waitFor({ state: 'detached' });
}

export const jupyter = {
  start: startJupyter,
  async read({ origin }) {
    const names = (await json(`${origin}/api/contents`)).content.map(({ name }) => name);
    const { content } = await json(
      `${origin}/api/contents/${names.includes('plans.md') ? 'plans.md' : 'notes.txt'}`,
    );
    return [...names, `plans.md: ${content}`];
  },
  jobs: {
    'rename a file from its context menu': {
      path: '/lab',
      async record({ page, click, press, type }) {
        await jupyterIsReady(page);
        await click(page.locator('.jp-DirListing-itemText', { hasText: 'notes.txt' }), {
          button: 'right',
        });
        await click('.lm-Menu [data-command="filebrowser:rename"]');
        await press('ControlOrMeta+a');
        await type('plans.md');
        await press('Enter');
      },
      others: { 'notes.txt': 'old.txt', 'plans.md': 'older.md' },
      gains: ['older.md'],
      loses: ['old.txt'],
    },
    'make a folder, and name it': {
      path: '/lab',
      async record({ page, click, press, type }) {
        await jupyterIsReady(page);
        await click('.jp-FileBrowser [data-command="filebrowser:create-new-directory"]');
        await page.locator('.jp-DirListing-editor').waitFor();
        await type('letters');
        await press('Enter');
      },
      others: { letters: 'bills' },
      gains: ['bills'],
    },
    'rewrite a text file, and save it by a key': {
      path: '/lab',
      async record({ page, click, enter, press }) {
        await jupyterIsReady(page);
        await click(page.locator('.jp-DirListing-itemText', { hasText: 'plans.md' }), {
          clickCount: 2,
        });
        await enter('.jp-FileEditor .cm-content', 'Go home');
        await press('ControlOrMeta+s');
      },
      others: { 'Go home': 'Stay here' },
      gains: ['plans.md: Stay here'],
      loses: ['plans.md: Go home'],
    },
  },
};

export const nodeRed = {
  start: startNodeRed,
  read: async ({ origin }) =>
    (await json(`${origin}/flows`)).map(({ type, name, label }) => `${type} ${name ?? label}`),
  jobs: {
    'rename a node, and deploy': {
      path: '/',
      async record({ page, click, enter, point, text }) {
        await page.locator('#n2').waitFor();
        await page.locator('#red-ui-loading-progress').waitFor({ state: 'hidden' });
        await click('#n2 rect.red-ui-flow-node', { clickCount: 2, force: true });
        await enter('#node-input-name', 'Print');
        await click('#node-dialog-ok');
        await click('#red-ui-header-button-deploy');
        await click(text('Confirm deploy'));
        await point('Success text', text('Successfully deployed'));
      },
      others: { Print: 'Log it' },
      gains: ['debug Log it'],
      loses: ['debug Print'],
    },
    'rename a flow from its tab, and deploy': {
      path: '/',
      async record({ page, click, enter, point, text }) {
        await page.locator('#n2').waitFor();
        await page.locator('#red-ui-loading-progress').waitFor({ state: 'hidden' });
        await click('#red-ui-workspace-tabs .red-ui-tab-label', { clickCount: 2 });
        await enter('#node-input-name', 'Sales');
        await click('#node-dialog-ok');
        await click('#red-ui-header-button-deploy');
        await click(text('Confirm deploy'));
        await point('Success text', text('Successfully deployed'));
      },
      others: { Orders: 'Sales', Sales: 'Returns' },
      gains: ['tab Returns'],
      loses: ['tab Sales'],
    },
  },
};
