import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { PACKAGE_ROOT } from '../../../bridge/package-info.ts';
import { refIn } from '../../support/agent.ts';
import { answerCards } from '../../support/chrome.ts';

async function checked(pending) {
  const text = await pending;
  if (/^[A-Z_]+: /.test(text)) throw new Error(text);
  return text;
}

const stepFor = ({ type, ref, role, name, value }) => ({
  type: type === 'pick' ? 'select' : type,
  ...(ref ? { ref } : { locator: { role, name, exact: true } }),
  ...(type !== 'check' && { value }),
});

/** As shipped: the person's Chrome, `standard` mode, and a background tab. */
export async function ours({ scope, site, sites }, checkout = PACKAGE_ROOT) {
  const setup = pathToFileURL(join(checkout, 'e2e', 'support', 'own-chrome-setup.ts'));
  const { agent, chrome } = await (await import(setup)).chromeWithAgent(scope, sites);
  const leavePanel = async () => {
    await chrome.shutPanel();
    await chrome.disconnect();
  };
  await leavePanel();
  await agent.open(site.origin);
  const act = (steps, more = {}) =>
    checked(agent.tool('browser_act', { steps: steps.map(stepFor), ...more }));
  return {
    name: 'dsh-chrome-agent',
    chrome,
    agent,
    hasLocators: true,
    refIn(view, role, name) {
      try {
        return refIn(view, role, name);
      } catch {
        return undefined;
      }
    },
    view: () => checked(agent.observe()),
    click: (step) => act([step]),
    fill: (steps) => act(steps),

    /** In a new tab, no view is shorter for what an earlier measure was shown. */
    async reset() {
      await checked(agent.call('target.close'));
      await checked(agent.open(site.origin));
    },

    /** The person answers Always to each card that the work brings. */
    async approving(work) {
      const { result } = await answerCards(await chrome.panel(), ['Always'], work());
      await leavePanel();
      return result;
    },

    runStage({ url, steps, look: { word, result } }, { ask, target, isNarrow }) {
      const find = isNarrow ? (word ?? result) : undefined;
      return ask(() =>
        url ? checked(agent.open(url, { find })) : act(steps.map(target), { find }),
      );
    },
  };
}
