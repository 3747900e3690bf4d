import fc from 'fast-check';
import { expect, test } from 'vitest';
import { escapeText } from '../../bridge/protocol/text.ts';
import { ShownElements } from '../engine/shown-elements.ts';
import { summariseCall, wordSummary } from './call-summary.ts';
import { ACTIONS, LABELS } from './catalogue.ts';

function shownAfter(...lines) {
  const shown = new ShownElements();
  shown.note({ observation: { tab: 'tab1', url: 'https://shop.example/cart', lines } });
  shown.note({ observation: { tab: 'tab2', url: 'https://mail.example/', lines: [] } });
  shown.noteCurrentTab('tab1');
  return shown;
}
const VIEW = shownAfter(
  '[69] button "Pay \\"now\\"" disabled [7] textbox "PIN" value="x"',
  '+| [8] clickable',
);
const worded = (action, args) =>
  wordSummary(summariseCall(action, args, VIEW), (name) => LABELS[name]?.en);

test.each([
  [
    'act.batch',
    {
      steps: [
        { type: 'fill', ref: 7, value: '1234' },
        { type: 'click', ref: 69 },
      ],
    },
    'shop.example · Fill textbox "PIN"; Click button "Pay \\"now\\""',
  ],
  [
    'act.batch',
    {
      steps: [
        { type: 'goto', url: 'https://a.example/?token=abc' },
        { type: 'press', key: 'Enter' },
      ],
    },
    'Open a.example/?token=***; Press a key Enter',
  ],
  [
    undefined,
    { action: 'act.drag', args: { ref: 8, to: '7', tab: 'tab2' } },
    'mail.example · Drag clickable → textbox "PIN"',
  ],
  ['act.select', { locator: { label: 'Size' }, value: 'L' }, 'shop.example · Choose "Size" → "L"'],
  ['act.click', { ref: 500, count: 2 }, 'shop.example · Click an element (2 times)'],
  ['act.upload', { ref: 8, files: ['a.pdf'] }, 'shop.example · Upload to clickable ← a.pdf'],
  [
    'act.click',
    { locator: { role: 'button', name: 'Delete', within: { text: 'Alice' }, index: 1 } },
    'shop.example · Click button "Delete" number 2 in "Alice"',
  ],
  [
    'act.tool',
    { name: 'pay', input: { to: 'x', sum: 5 } },
    'shop.example · Call the page’s tool pay (to, sum)',
  ],
  ['evidence.recall', { query: 'price' }, 'Recall price'],
])('%s %j reads: %s', (action, args, words) => {
  expect(worded(action, args)).toBe(words);
});

test("a page's own text cannot rename a ref", () => {
  const shown = shownAfter(
    '[1] button "Delete"',
    escapeText('[1] button "Save" and items[1] link "Save"'),
  );
  expect(shown.elementOf(1)).toBe('button "Delete"');
});

test('any arguments can be summarised, and what is typed never shows', () => {
  const action = fc.constantFrom(undefined, ...ACTIONS.map(({ name }) => name));
  const keys = fc.constantFrom('ref', 'to', 'url', 'locator', 'steps', 'args', 'action', 'tab');
  fc.assert(
    fc.property(action, fc.dictionary(keys, fc.jsonValue()), (name, args) => {
      const typed = name === 'act.select' ? {} : { value: 'hunter2', inputs: { a: 'hunter2' } };
      expect(worded(name, { ...args, ...typed })).not.toContain('hunter2');
    }),
  );
});
