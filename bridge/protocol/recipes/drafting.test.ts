import fc from 'fast-check';
import { expect, test } from 'vitest';
import { draftFrom } from './drafting.ts';
import { lastingPartOf } from './echoes.ts';

const [ROWS, EDIT, NEXT] = [
  { css: 'tbody > tr' },
  { role: 'link', name: 'Edit' },
  { css: '.next' },
];
const row = {
  rows: ROWS,
  key: { css: 'th' },
  keyText: 'Alice Smith',
  texts: ['Alice Smith', '120'],
  target: EDIT,
  next: NEXT,
};
const fill = (field, value, more = {}) => ({
  step: { type: 'fill', locator: { label: field }, value },
  field,
  ...more,
});
const click = (name) => ({ step: { type: 'click', locator: { role: 'button', name } } });
const IN_ROW = {
  step: { type: 'click', locator: { css: 'tr:nth-child(3) a' } },
  row,
  choice: row.keyText,
};
const success = (text) => ({ step: { type: 'assert', text }, isPointed: true });
const draftOf = (entries, choices = {}) =>
  draftFrom(
    entries.map((entry, at) => ({ ...entry, seq: at + 1 })),
    choices,
  );
const loopOver = (fromSeq, toSeq, more = {}) => ({
  loop: { fromSeq, toSeq, acrossPages: false, onlyNew: false, max: 50, ...more },
});

test('each value is one input, however often and in whichever fields it is typed', () => {
  const typings = fc.tuple(
    fc.constantFrom('Name', 'Name 2', '名称', '#'),
    fc.constantFrom('Bob', 'Rome', '70125'),
  );
  fc.assert(
    fc.property(fc.array(typings, { minLength: 1 }), (typed) => {
      const { inputSchema, steps } = draftOf(
        typed.map(([field, value]) => fill(field, value)),
      ).recipe;
      const values = typed.map(([, value]) => value);
      const examples = new Map(inputSchema.map(({ name, example }) => [`{{${name}}}`, example]));
      expect(inputSchema).toHaveLength(new Set(values).size);
      expect(steps.map(({ value }) => examples.get(value))).toEqual(values);
    }),
  );
});

test('two short numbers are two inputs, although they are equal', () => {
  const { steps } = draftOf([fill('Adults', '2'), fill('Rooms', '2')]).recipe;
  expect(steps.map(({ value }) => value)).toEqual(['{{adults}}', '{{rooms}}']);
});

test('braces that were typed stay text, even if the value is no input by choice', () => {
  const entries = [fill('Name', 'Bob'), fill('Letter', 'Hi {{name}}', { hasBraces: true })];
  const { steps, inputSchema } = draftOf(entries, {
    parameters: [{ seq: 1, name: 'name' }],
  }).recipe;
  expect([steps[1].value, inputSchema[1].example]).toEqual(['{{letter}}', 'Hi {{name}}']);
});

test('a secret that is typed twice is one input, and another secret is another', () => {
  const secret = (field, twinOf) => fill(field, undefined, { withheld: 'secret', twinOf });
  const { steps } = draftOf([secret('Old'), secret('New'), secret('Again', 2)]).recipe;
  expect(steps.map(({ value }) => value)).toEqual(['{{old}}', '{{new}}', '{{new}}']);
});

test('a value that is not chosen as an input stays as it was typed', () => {
  const parameters = [{ seq: 2, name: 'town' }];
  const { steps } = draftOf([fill('Name', 'Bob'), fill('City', 'Rome')], { parameters }).recipe;
  expect(steps.map(({ value }) => value)).toEqual(['Bob', '{{town}}']);
});

test.each([
  ['Alice Smith', { ...EDIT, within: { ...ROWS, has: '{{search}}', hasIn: 'th', exact: true } }],
  ['smith', { ...EDIT, within: { ...ROWS, has: '{{search}}' } }],
  ['120', IN_ROW.step.locator],
  ['Bob', IN_ROW.step.locator],
])('after a search for %j, a row follows the input only if that names it', (value, locator) => {
  expect(draftOf([fill('Search', value), IN_ROW]).recipe.steps[1].locator).toEqual(locator);
});

test('a row that was only clicked can be chosen by an input', () => {
  const { recipe } = draftOf([IN_ROW], { parameters: [{ seq: 1, name: 'who' }] });
  expect(recipe.inputSchema).toMatchObject([{ name: 'who', example: 'Alice Smith' }]);
  expect(recipe.steps[0].locator.within).toEqual({
    ...ROWS,
    has: '{{who}}',
    hasIn: 'th',
    exact: true,
  });
});

test('all the steps in a row follow the input that chooses it, and keep their guard', () => {
  const locator = { css: 'textarea', has: 'Old text', exact: true };
  const edit = {
    step: { type: 'fill', locator, value: 'New text' },
    row: { ...row, target: { css: 'textarea' } },
  };
  const { steps } = draftOf([edit, IN_ROW], { parameters: [{ seq: 2, name: 'who' }] }).recipe;
  expect(steps.map((step) => step.locator.within.has)).toEqual(['{{who}}', '{{who}}']);
  expect(steps[0].locator).toMatchObject(locator);
});

test('a target that names what was typed follows it or is a fault, until the person fixes it', () => {
  const link = { step: { type: 'click', locator: { role: 'link', name: 'Admin' } } };
  const entries = [fill('User', 'Admin'), link, click('Admin')];
  const [free, fixed] = [draftOf(entries), draftOf(entries, { fixed: [2, 3] })];
  expect([free.following, free.recipe.steps[1].locator.name, free.unmapped.length]).toEqual([
    [2, 3],
    '{{user}}',
    1,
  ]);
  expect([fixed.recipe.steps[1], fixed.unmapped]).toEqual([link.step, []]);
});

test('a drop on the row of what was typed follows the input', () => {
  const to = { locator: { ...ROWS, has: 'Alice', exact: true } };
  const { recipe, following } = draftOf([
    fill('Who', 'Alice'),
    { step: { type: 'drag', locator: EDIT, to } },
  ]);
  expect([recipe.steps[1].to.locator.has, following]).toEqual(['{{who}}', [2]]);
});

test('a loop holds its steps, and nothing of the recorded row', () => {
  const entries = [
    click('Open'),
    IN_ROW,
    click('Save'),
    success('Alice Smith was saved'),
    click('Close'),
  ];
  const { recipe, unmapped } = draftOf(entries, loopOver(2, 4));
  const steps = [
    { type: 'click', locator: EDIT, inRow: true },
    click('Save').step,
    { type: 'assert', text: 'was saved' },
  ];
  expect([unmapped, ...recipe.steps]).toEqual([
    [],
    click('Open').step,
    { type: 'each', locator: ROWS, key: row.key, max: 50, steps },
    click('Close').step,
  ]);
});

test('a loop can go across pages, and skip what is done', () => {
  const { steps } = draftOf([IN_ROW], loopOver(1, 1, { acrossPages: true, onlyNew: true })).recipe;
  expect(steps).toMatchObject([{ next: NEXT, onlyNew: true }]);
});

test.each([
  ['Alice Smith', click('Delete Alice Smith'), true],
  ['Bob "B" Smith', click('Delete Bob "B" Smith'), true],
  ['Alice Smith', { step: { type: 'goto', url: 'https://a.example/u/Alice%20Smith' } }, true],
  ['1', { step: { type: 'click', locator: { css: 'h1 button' } } }, false],
])(
  'a step in a loop that names the row %j leaves the draft incomplete',
  (keyText, entry, isNamed) => {
    const { unmapped } = draftOf([{ ...IN_ROW, row: { ...row, keyText } }, entry], loopOver(1, 2));
    expect(unmapped).toEqual(
      isNamed ? [{ seq: 2, what: expect.stringContaining('every row') }] : [],
    );
  },
);

test('a deleted step takes its input along, and only a chosen step is optional', () => {
  const entries = [fill('Name', 'Bob'), click('Accept'), click('Save')];
  const { inputSchema, steps } = draftOf(entries, { exclude: [1], optional: [2] }).recipe;
  expect([inputSchema, steps]).toEqual([
    [],
    [{ ...click('Accept').step, optional: true }, click('Save').step],
  ]);
});

test.each([
  ['Your changes were saved', 'Your changes were saved'],
  ['Ticket #31 was created', 'Ticket … was created'],
  ['Invoice 1042 saved', 'Invoice … saved'],
  ['Imported 12 rows, 0 failed', 'Imported … rows, 0 failed'],
  ['The user “7” was added.', 'The user … was added'],
  ['Payment received: $1,200.50', 'Payment received'],
  ['Saved {{line_2}} at 2027-06-01 09:30', 'Saved {{line_2}} at'],
  ['工单 31 已成功创建', '工单 … 已成功创建'],
  ['Booking X7KQ is confirmed', 'Booking … is confirmed'],
  ['Order a3f9c2e created', 'Order … created'],
  ['Your report was saved on March 3, 2027', 'Your report was saved on'],
  ['3 March: all is paid', 'all is paid'],
  ['Your declared 3', 'Your declared'],
  ['200', '200'],
])('what lasts of %j is %j', (text, lasting) => {
  expect(lastingPartOf(text)).toBe(lasting);
});
