import { beforeAll } from 'vitest';
import { startAgent } from './agent.ts';
import { addRule, answerCard, answerCards } from './chrome.ts';
import { chromeWithAgent } from './own-chrome-setup.ts';
import { sharedScope, thisTest } from './scope.ts';
import { serveSite } from './site.ts';

/** The person's Chrome for a file's tests, with its panel open and the site `a` granted. */
export function personsChrome({ isRelaxed = false } = {}) {
  const scope = sharedScope();
  const stage = {
    /** A session that ends with the test, so that the panel shows no other. */
    newAgent: (flags = []) => startAgent(thisTest, { env: stage.home.env, flags }),
    async newSite(routes = {}, level = undefined) {
      const site = await serveSite(thisTest, 'b.test', routes);
      if (level) await addRule(stage.panel, site.origin, level);
      return site;
    },
    async answered(pending, button) {
      await answerCard(stage.panel, button);
      return pending;
    },

    allowing: async (pending) => (await answerCards(stage.panel, ['Allow'], pending)).result,
    press: (name) => stage.panel.getByRole('button', { name, exact: true }).click(),
    /** Opens a tab of the person's own, in front. */
    async ownTab(url) {
      const { id } = await stage.chrome.inWorker(`chrome.tabs.create({ url: '${url}' })`);
      thisTest.defer(() => stage.chrome.inWorker(`chrome.tabs.remove(${id}).catch(() => {})`));
      return id;
    },
    /** Whether the extension's debugger is on the tab with that URL. */
    isAttached: (url) =>
      stage.chrome.inWorker(`chrome.tabs.query({ url: '${url}' })
        .then(([{ id }]) => chrome.debugger.sendCommand({ tabId: id }, 'Page.getNavigationHistory'))
        .then(() => true, () => false)`),
  };
  beforeAll(async () => {
    stage.a = await serveSite(scope, 'a.test');
    Object.assign(stage, await chromeWithAgent(scope, [stage.a], [], { isRelaxed }));
  });
  return stage;
}
