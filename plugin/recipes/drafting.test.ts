import { expect, test } from 'vitest';
import { draftFrom } from '../../bridge/protocol/recipes/drafting.ts';
import { Journal } from './journal.ts';

function draftOf(steps, expectation) {
  const journal = new Journal();
  journal.note('tab.open', { url: 'https://a.example/' }, {}, false);
  journal.note(
    'page.act',
    { steps, expect: expectation },
    {
      steps: steps.map(({ type }) => ({
        type,
        element: { ref: 1, role: 'textbox', name: 'Note' },
      })),
    },
    false,
  );
  return draftFrom(journal.entries, {}).recipe;
}
const fill = (value) => ({ type: 'fill', selector: 'input', value });

test('a secret is kept in no step, also not in a later check', () => {
  const secret = 'sk_live_abcdefghij0123456789abcd';
  const recipe = draftOf([fill(secret), { type: 'wait', text: `Key ${secret}` }], { text: secret });
  expect(JSON.stringify(recipe)).not.toContain('sk_live');
  expect(recipe.inputSchema).toMatchObject([{ name: 'note', secret: true }]);
});

test('a typed value becomes an input in a later check, and never in the name of a button', () => {
  const button = { type: 'click', locator: { role: 'button', name: 'Next' } };
  expect(draftOf([fill('Next'), button], { text: 'Saved Next' }).steps.slice(1)).toEqual([
    button,
    { type: 'assert', text: 'Saved {{note}}' },
  ]);
});

test('a button in the row of what was typed follows the input, however short', () => {
  const locator = {
    role: 'button',
    name: 'Refund',
    within: { role: 'row', name: '42 Alice Smith 120' },
  };
  expect(draftOf([fill('42'), { type: 'click', locator }]).steps[1].locator).toEqual({
    ...locator,
    within: { role: 'row', name: '{{note}}' },
  });
});

test('a button that is named after what was typed leaves the draft incomplete', () => {
  const entries = [
    { seq: 1, step: fill('Alice'), field: 'Customer' },
    { seq: 2, step: { type: 'click', locator: { role: 'button', name: 'Refund Alice' } } },
  ];
  expect(draftFrom(entries, {}).unmapped).toEqual([
    { seq: 2, what: expect.stringContaining('follows {{customer}}') },
  ]);
});

test('a quantity that happens to stand in a row does not choose the row', () => {
  const locator = { role: 'button', name: 'Add', within: { role: 'row', name: 'Widget 2 pack' } };
  expect(draftOf([fill('2'), { type: 'click', locator }]).steps[1].locator).toEqual(locator);
});
