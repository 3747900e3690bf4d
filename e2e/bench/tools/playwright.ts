import { OwnChrome } from '../../support/chrome.ts';
import { connect, refFinder } from './peer.ts';

const LEAN = ['--snapshot-mode', 'none', '--codegen', 'none', '--timeout-settle', '0'];
const quoted = JSON.stringify;

const selectorFor = ({ role, name }) => `role=${role}[name=${quoted(name)}]`;
const targetFor = (step) => step.ref ?? selectorFor(step);

function codeFor(step) {
  const element = `page.locator(${quoted(step.ref ? `aria-ref=${step.ref}` : selectorFor(step))})`;
  if (step.type === 'fill') return `await ${element}.fill(${quoted(step.value)});`;
  const click = `await ${element}.click();`;
  if (step.type === 'click') return click;
  return `${click} await page.getByText(${quoted(step.value)}, { exact: true }).click();`;
}

export async function playwrightMcp({ scope, site }) {
  const chrome = await OwnChrome.start(scope, undefined, { url: site.origin });
  const endpoint = ['--cdp-endpoint', `http://127.0.0.1:${chrome.port}`];
  const call = await connect(scope, '@playwright/mcp/cli.js', [...endpoint, ...LEAN]);
  const view = () => call('browser_snapshot');
  const fieldFor = (step) => ({
    target: targetFor(step),
    type: step.role,
    name: step.name,
    value: step.value,
  });
  const run = (steps) =>
    call('browser_run_code_unsafe', {
      code: `async (page) => { ${steps.map(codeFor).join(' ')} }`,
    });
  return {
    name: 'Playwright MCP',
    chrome,
    hasLocators: true,
    refIn: refFinder(/ref=(\w+)/),
    view,
    click: async (step) =>
      (await call('browser_click', { target: targetFor(step) })) + (await view()),
    fill: async (steps) =>
      (await call('browser_fill_form', { fields: steps.map(fieldFor) })) + (await view()),

    async runStage({ url, steps, look }, { ask, target, isNarrow }) {
      await ask(() => (url ? call('browser_navigate', { url }) : run(steps.map(target))));
      const search = look.result
        ? { text: look.result, maxResults: 1 }
        : { regex: `/${look.pattern}/i` };
      await ask(() => (isNarrow ? call('browser_find', search) : view()));
    },
  };
}
