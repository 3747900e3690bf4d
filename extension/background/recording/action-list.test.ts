import fc from 'fast-check';
import { expect, test } from 'vitest';
import { addAction, addStepBack, entriesOf } from './action-list.ts';

const SITE = 'https://shop.example';
const POST = { site: SITE, method: 'POST', path: '/a', grade: 'ordinary' };
const sent = [{ ...POST, afterMs: 50 }];
const act = (element, step, more = {}) => ({
  element,
  at: 1,
  step: { locator: { css: element }, ...step },
  ...more,
});
const click = (element, more = {}) => act(element, { type: 'click' }, more);
const fill = (element, value, more = {}) =>
  act(element, { type: 'fill', value }, { isCorrectable: true, supersedes: [element], ...more });
const BACK = { element: 'address', at: 1, step: { type: 'back' } };

function recorded(given) {
  const actions = [];
  for (const { supersedes, ...action } of given) {
    if (action.step.type === 'back') addStepBack(actions, action);
    else addAction(actions, action, supersedes);
  }
  return entriesOf(actions, [])
    .entries.map(({ step }) => step.value ?? step.locator?.css ?? step.type)
    .join(' ');
}

test.each([
  [
    'takes the place of the first value',
    [fill('a', 'Bbo'), fill('b', 'Rome'), fill('a', 'Bob')],
    'Bob Rome',
  ],
  [
    'that restores a field leaves no step',
    [fill('a', 'x'), fill('b', 'Rome'), fill('a', '', { isUndone: true })],
    'Rome',
  ],
  [
    'spares a value that a click has used',
    [fill('a', 'tea'), click('add'), fill('a', 'jam')],
    'tea add jam',
  ],
  [
    'spares a value that has led on',
    [fill('a', 'tea', { hasLed: true }), fill('a', 'jam')],
    'tea jam',
  ],
  [
    'spares a filter under which a box was ticked',
    [fill('a', 'Ann'), act('box', { type: 'check' }, { isCorrectable: true }), fill('a', 'Bob')],
    'Ann box Bob',
  ],
])('a correction %s', (_what, actions, steps) => {
  expect(recorded(actions)).toBe(steps);
});

test.each([
  [
    'on nothing is dropped',
    [click('gap', { isTentative: true }), click('save'), click('gap', { isTentative: true })],
    'save',
  ],
  ['into a field is dropped', [click('a'), fill('a', 'Bob')], 'Bob'],
  [
    'that opens a menu in vain is dropped',
    [click('menu'), click('menu', { isUndone: true }), click('save')],
    'save',
  ],
  ['that has sent a change stays', [click('a', { sent }), fill('a', 'Bob')], 'a Bob'],
  ['that is repeated stays', [click('more'), click('more')], 'more more'],
  [
    'that is repeated at once stays',
    [click('line'), click('line', { isRepeat: true })],
    'line line',
  ],
  ['that is doubled sends once', [click('save'), click('save', { isRepeat: true, sent })], 'save'],
])('a click %s', (_what, actions, steps) => {
  expect(recorded(actions)).toBe(steps);
});

test('opening a drawn dropdown, searching it and choosing are one step', () => {
  const choice = act('list', { type: 'select', value: 'Rome' }, { supersedes: ['list', 'search'] });
  expect(recorded([fill('a', 'Bob'), click('list'), fill('search', 'Ro'), choice])).toBe(
    'Bob Rome',
  );
});

test.each([
  ['at once drops the wrong turn', [click('link', { hasLed: true, isLink: true })], 'start'],
  [
    'after a stray click drops it too',
    [click('link', { hasLed: true, isLink: true }), click('gap', { isTentative: true })],
    'start',
  ],
  ['after a button is a step', [click('add', { hasLed: true })], 'start add back'],
  ['after a change is a step', [click('save', { hasLed: true, sent })], 'start save back'],
  [
    'after work on that page is a step',
    [click('link', { hasLed: true, isLink: true }), click('star')],
    'start link star back',
  ],
])('going back %s', (_what, actions, steps) => {
  expect(recorded([click('start'), ...actions, BACK])).toBe(steps);
});

test('a password that is typed twice is withheld as one', () => {
  const passwords = ['first-one', 'second-one', 'second-one'];
  const { entries } = entriesOf(
    passwords.map((each, at) => fill(`p${at}`, each, { isSecret: true })),
    [],
  );
  expect(entries.map(({ withheld, twinOf }) => [withheld, twinOf])).toEqual([
    ['secret', undefined],
    ['secret', undefined],
    ['secret', 2],
  ]);
});

test.each([
  ['Login code', '481482', true],
  ['Card', '4242 4242 4242 4242', true],
  ['Value', 'sk_live_51HxT9bQ2mZr7Kd0aVw3', true],
  ['Number', '4111 1111 1111 1111 ', true],
  ['Number', '110101199003074514', true],
  ['Words', 'Correct-Horse-Battery-Staple-42', true],
  ['Postal code', '100101', false],
  ['ISBN', '9780306406157', false],
  ['File', 'invoice-2027-03-final-version.pdf', false],
])('%s with %j is a secret: %s', (field, value, isSecret) => {
  const [{ withheld }] = entriesOf([fill('a', value, { field })], []).entries;
  expect(withheld === 'secret').toBe(isSecret);
});

test('the boxes of a code are as many inputs, whatever their digits', () => {
  const boxes = [...'4848'].map((digit, at) => fill(`box${at}`, digit, { isSecret: true }));
  expect(entriesOf(boxes, []).entries.filter(({ twinOf }) => twinOf)).toEqual([]);
});

test('a token that the page shows is kept in no step, and its check stays', () => {
  const token = 'ghp_16C7e42F292c6912E7710c838347Ae178B4a';
  const check = act(
    'toast',
    { type: 'assert', text: `Your key ${token} is ready` },
    { isPointed: true },
  );
  const revoke = act('link', { type: 'click', locator: { role: 'link', name: `Revoke ${token}` } });
  expect(entriesOf([check, revoke], []).entries).toMatchObject([
    { step: { text: 'Your key … is ready' } },
    { unmapped: 'a step that names a secret' },
  ]);
});

test('no secret survives, wherever it turns up, and the other steps do', () => {
  const secrets = fc.string({ unit: 'grapheme' }).map((tail) => `zq7x${tail}`);
  const sources = fc.constantFrom(
    (secret) => [[fill('p', secret, { isSecret: true })], []],
    (secret) => [[fill('p', secret, { field: 'API key' })], []],
    (secret) => [[act('p', { type: 'dialog', text: secret }, { field: 'Your PIN' })], []],
    (secret) => [[], [secret]],
  );
  const echoes = fc.shuffledSubarray(
    [
      (text) => fill('note', text),
      (text) => click('copy', { field: text, choice: text }),
      (text) => click('open', { row: { keyText: 'Key', texts: [text] } }),
      (text) => act('link', { type: 'click', locator: { role: 'link', name: text } }),
      (text) => act('list', { type: 'select', value: [text] }),
      (text) => act('toast', { type: 'assert', text }),
      (text) => act('address', { type: 'goto', url: `${SITE}/?q=${text}` }),
      (text) => act('address', { type: 'goto', url: `${SITE}/?q=${encodeURIComponent(text)}` }),
    ],
    { minLength: 1 },
  );
  fc.assert(
    fc.property(secrets, sources, echoes, fc.nat(7), (secret, source, places, at) => {
      const [typed, known] = source(secret);
      const actions = places.map((place) => place(`is ${secret}.`)).toSpliced(at, 0, ...typed);
      const { entries } = entriesOf([...actions, fill('name', 'Bob')], known);
      expect(JSON.stringify(entries)).not.toContain('zq7x');
      expect(entries.at(-1).step.value).toBe('Bob');
    }),
  );
});
