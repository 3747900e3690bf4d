import { beforeAll, expect, test } from 'vitest';
import { servePythonDocs, signIn, startDjango, startGitea } from '../support/apps.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { AG_GRID_PAGE, npmPackages, SHOELACE_PAGE } from '../support/packages.ts';
import { sharedScope } from '../support/scope.ts';
import { serveSite } from '../support/site.ts';
import { compareWithChrome } from './oracle.ts';

const shared = sharedScope();
const sites = {};
let agent;
let context;

beforeAll(async () => {
  [sites.gitea, sites.django] = await Promise.all([startGitea(shared), startDjango(shared)]);
  sites.docs = await servePythonDocs(shared);
  const widgets = { '/grid': AG_GRID_PAGE, '/shoelace': SHOELACE_PAGE };
  sites.widgets = await serveSite(shared, 'widgets.test', widgets, npmPackages);
  const own = await chromeWithAgent(shared, Object.values(sites));
  agent = own.agent;
  for (const app of [sites.gitea, sites.django]) {
    await agent.open(app.signInUrl);
    await signIn(own.chrome, app);
  }
  context = await own.chrome.context();
});

/** Gitea's "now" turns into "10 seconds ago", so the view must be the same before and after. */
async function compareSteadily(page) {
  for (;;) {
    const found = await compareWithChrome(
      page,
      await agent.observe({ full: true, maxChars: 20_000 }),
    );
    if ((await agent.observe()).includes('mode: nochange')) return found;
  }
}

/** Each path with the screen to scroll to. */
test.each([
  [
    'gitea',
    {
      '/': 1,
      '/demo/shop': 1,
      '/demo/shop/issues': 2,
      '/demo/shop/issues/3': 1,
      '/demo/shop/issues/new': 1,
      '/user/settings': 1,
    },
  ],
  [
    'django',
    {
      '/admin/': 1,
      '/admin/auth/user/': 1,
      '/admin/auth/user/?o=2': 3,
      '/admin/auth/user/2/change/': 1,
    },
  ],
  [
    'docs',
    {
      '/index.html': 1,
      '/library/functions.html': 1,
      '/library/stdtypes.html': 12,
      '/tutorial/classes.html': 7,
    },
  ],
  ['widgets', { '/grid': 4, '/shoelace': 1 }],
])('the view of %s agrees with Chrome, 99 in 100 both ways', async (name, screens) => {
  const total = { expected: 0, missing: [], shown: 0, extra: [] };
  for (const [path, screen] of Object.entries(screens)) {
    const url = sites[name].origin + path;
    await agent.open(url);
    await agent.act({ type: 'wait', networkIdle: true }, { type: 'scroll', page: screen });
    const page = context.pages().find((each) => each.url() === url);
    // A ticking "3 minutes ago" replaces its node while Chrome's tree is being read.
    await page.evaluate('for (let id = setTimeout(() => {}); id > 0; id -= 1) clearTimeout(id)');
    const found = await compareSteadily(page);
    expect(found.expected).toBeGreaterThan(10);
    total.expected += found.expected;
    total.shown += found.shown;
    total.missing.push(...found.missing.map((text) => `${path}: ${text}`));
    total.extra.push(...found.extra.map((text) => `${path}: ${text}`));
  }
  const { expected, missing, shown, extra } = total;
  console.log(
    `${name}: ${missing.length} of ${expected} missing, ${extra.length} of ${shown} extra`,
  );
  expect.soft(missing.length / expected, missing.join('\n')).toBeLessThanOrEqual(0.01);
  expect.soft(extra.length / shown, extra.join('\n')).toBeLessThanOrEqual(0.01);
});
