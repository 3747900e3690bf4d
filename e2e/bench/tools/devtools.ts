import { OwnChrome } from '../../support/chrome.ts';
import { connect, refFinder } from './peer.ts';

export async function devtoolsMcp({ scope, site }) {
  const chrome = await OwnChrome.start(scope, undefined, { url: site.origin });
  const server = await connect(
    scope,
    'chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js',
    [
      `--browserUrl=http://127.0.0.1:${chrome.port}`,
      '--no-usage-statistics',
      '--no-performance-crux',
    ],
  );
  const pageId = Number(/^(\d+): /m.exec(await server('list_pages'))[1]);
  const call = (name, args = {}) => server(name, { pageId, ...args });
  const view = () => call('take_snapshot');
  const click = (uid, includeSnapshot) => call('click', { uid, includeSnapshot });
  const fill = (steps, includeSnapshot) =>
    call('fill_form', {
      elements: steps.map(({ ref, value }) => ({ uid: ref, value })),
      includeSnapshot,
    });
  return {
    name: 'Chrome DevTools MCP',
    chrome,
    hasLocators: false,
    refIn: refFinder(/uid=(\w+)/),
    view,
    click: ({ ref }) => click(ref, true),
    fill: (steps) => fill(steps, true),

    /** With no locators, it needs a snapshot of each control before it can use it. */
    async runStage({ url, steps = [], isSentByScript }, { ask, target }) {
      if (url) await ask(() => call('navigate_page', { url }));
      const fills = steps.filter(({ type }) => type === 'fill').map(target);
      if (fills.length > 0) await ask(() => fill(fills, false));
      for (const step of steps.filter(({ type }) => type !== 'fill')) {
        const isEarly = step.type === 'click' && isSentByScript;
        const answer = await ask(() => click(target(step).ref, !isEarly));
        if (step.type !== 'pick') continue;
        const option = new RegExp(`uid=(\\w+) \\w+ "${step.value}\\b`).exec(answer);
        await ask(() => click(option[1], false));
      }
      if (url || isSentByScript) await ask(view);
    },
  };
}
