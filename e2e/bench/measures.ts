// Each measure takes one tool through one round of single steps.
// `record(name, call, result)` times a call, and notes whether its answer matches `result`.
import { inTurn } from './pacing.ts';
import { FIELDS, ROW_ELEMENTS, SLOW_ANSWER } from './pages.ts';
import { expectInPage, load } from './tab.ts';

export const STEP = {
  table: 'First view, 20,000 elements',
  unchanged: 'The same again, unchanged',
  docs: 'First view, stdtypes.html',
  gitea: 'First view, Gitea',
  click: 'Click and observe, Gitea',
  clickByLocator: 'Click by locator and observe, Gitea',
  fill: 'Fill ten fields and observe',
  fillByLocator: 'Fill ten fields by locators and observe',
  huge: 'First view, 200,000 elements',
};

/** The shortest wait that a step can state, so that the time is that of one search. */
const STATED_WAIT_MS = 1;
const MISSING = {
  'Locator by role with no match': { role: 'button', name: 'Refund' },
  'Locator by text with no match': { text: 'Refund' },
};
export const SEARCHES = ['Find', ...Object.keys(MISSING)];
export const searchName = (search, elements) =>
  `${search}, ${elements.toLocaleString('en')} elements`;

const LAST_FIELD = /Value 8/;
const TICKED = /\bchecked\b(?!=false)/;

function withRef(tool, view, step) {
  const ref = tool.refIn(view, step.role, step.name);
  if (!ref) throw new Error(`No ${step.role} "${step.name}" is in:\n${view.slice(0, 2000)}`);
  return { ...step, ref };
}

const button = (name) => ({ type: 'click', role: 'button', name });

/** Loads a page, and returns a view of it that is not measured. */
async function show(tool, url) {
  await load(tool, url);
  return inTurn(tool.view);
}

async function search({ agent }, elements, record) {
  const lastRow = `Order ${elements / ROW_ELEMENTS}`;
  const found = new RegExp(`link "${lastRow}"`);
  await record(searchName('Find', elements), () => agent.observe({ find: lastRow }), found);
  for (const [name, locator] of Object.entries(MISSING)) {
    const click = () => agent.act({ type: 'click', locator, timeoutMs: STATED_WAIT_MS });
    await record(searchName(name, elements), click, /^LOCATOR_NOT_FOUND/);
  }
}

export const STEP_MEASURES = {
  table: {
    async run(tool, { site }, record) {
      await load(tool, `${site.origin}/table`);
      await record(STEP.table, tool.view, /Order 1\b/);
      await record(STEP.unchanged, tool.view, /Order 1\b|nochange|unchanged/);
    },
  },

  'table-click': {
    async run(tool, { site }, record) {
      const step = withRef(tool, await show(tool, `${site.origin}/table`), button('Refresh'));
      await record('Click and observe, 20,000 elements', () => tool.click(step), /just now/);
      await expectInPage(tool, 'state.textContent', 'Refreshed just now');
    },
  },

  docs: {
    async run(tool, { docs }, record) {
      await load(tool, `${docs.origin}/library/stdtypes.html`);
      await record(STEP.docs, tool.view, /The following sections describe/);
    },
  },

  gitea: {
    apps: ['gitea'],
    async run(tool, { apps }, record) {
      const url = `${apps.gitea.origin}/demo/shop/issues?q=step`;
      const ticks = `document.querySelectorAll('.issue-checkbox:checked').length`;
      await load(tool, url);
      const view = await record(STEP.gitea, tool.view, /Checkout fails/);
      const [shown] = /Check\/Uncheck[^\n]*?step \d+\\?"/.exec(view);
      const step = { type: 'click', role: 'checkbox', name: shown.replaceAll('\\', '') };
      // A peer's ref is looked up by the name as its view spells it.
      const byRef = withRef(tool, view, tool.agent ? step : { ...step, name: shown });
      await record(STEP.click, () => tool.click(byRef), TICKED);
      await expectInPage(tool, ticks, 1);
      if (!tool.hasLocators) return;
      await show(tool, url);
      await record(STEP.clickByLocator, () => tool.click(step), TICKED);
      await expectInPage(tool, ticks, 1);
    },
  },

  form: {
    async run(tool, { site }, record) {
      const fill = async (name, steps) => {
        await record(name, () => tool.fill(steps), LAST_FIELD);
        const values = FIELDS.map(({ value }) => value).join();
        await expectInPage(tool, '[...new FormData(document.forms[0]).values()].join()', values);
      };
      const view = await show(tool, `${site.origin}/form`);
      await fill(
        STEP.fill,
        FIELDS.map((step) => withRef(tool, view, step)),
      );
      if (!tool.hasLocators) return;
      await show(tool, `${site.origin}/form`);
      await fill(STEP.fillByLocator, FIELDS);
    },
  },

  fetch: {
    async run(tool, { site }, record) {
      const step = withRef(tool, await show(tool, `${site.origin}/fetch`), button('Check'));
      const result = new RegExp(SLOW_ANSWER);
      await record('Button that fetches for 300 ms', () => tool.click(step), result);
    },
  },

  clock: {
    async run(tool, { site }, record) {
      const step = withRef(tool, await show(tool, `${site.origin}/clock`), button('Check'));
      await record('Click beside a running clock', () => tool.click(step), /Checked/);
    },
  },

  search: {
    isOursOnly: true,
    async run(tool, { site }, record) {
      await show(tool, `${site.origin}/table`);
      await search(tool, 20_000, record);
    },
  },

  huge: {
    isOursOnly: true,
    usualRounds: 1,
    async run(tool, { site }, record) {
      await load(tool, `${site.origin}/huge`);
      await record(STEP.huge, tool.view, /Order 1\b/);
      await search(tool, 200_000, record);
    },
  },

  open: {
    isOursOnly: true,
    apps: ['gitea'],
    async run(tool, { site, docs, apps }, record) {
      const pages = [
        ['Open, Gitea', `${apps.gitea.origin}/demo/shop/issues`, /Checkout fails/],
        ['Open, a page of docs', `${docs.origin}/tutorial/index.html`, /Python is an easy/],
      ];
      for (const [name, url, result] of pages) {
        await load(tool, site.origin);
        await record(name, () => tool.agent.open(url), result);
      }
    },
  },
};
