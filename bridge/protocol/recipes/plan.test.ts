import fc from 'fast-check';
import { expect, test } from 'vitest';
import { strictRecipe } from './conversion.ts';
import { isChecked, planOf } from './plan.ts';
import { hashOfRecipe } from './schema.ts';

test('an input stays text in an address, a selector and a value', () => {
  const steps = [{ type: 'fill', selector: '[title="{{a}}"]', value: '{{a}}' }];
  const recipe = { url: 'https://a.example/find?q={{a}}&page=1', steps };
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), (tail) => {
      const a = `"]{{a}}$&#${tail}`;
      const { url, moves } = planOf(recipe, { a });
      expect([...new URL(url).searchParams]).toEqual([
        ['q', a],
        ['page', '1'],
      ]);
      expect(moves[0].steps[0]).toMatchObject({
        value: a,
        locator: { css: expect.stringMatching(/^\[title="[^"\]]*"\]$/) },
      });
    }),
  );
});

test.each([
  [{ steps: [{ type: 'click', ref: 3 }] }, 'Step 1 (click): a ref'],
  [
    { steps: [{ type: 'screenshot' }, { type: 'fill', selector: 'a', valeu: 'x' }] },
    'Step 2 (fill)',
  ],
  [{ schemaVersion: 2, steps: [{ type: 'fill', selector: 'a', value: '' }] }, 'allowEmpty'],
  [
    { domains: ['a.example'], steps: [{ type: 'goto', url: 'https://nota.example' }] },
    "outside the recipe's domains",
  ],
  [
    { inputSchema: [], steps: [{ type: 'assert', text: '{{who}}' }] },
    '{{who}} is not in inputSchema',
  ],
  [
    { steps: [{ type: 'extract' }], postconditions: [{ output: 'total' }] },
    'No step has as: "total"',
  ],
])('%j is refused', (recipe, cause) => {
  expect(() => planOf(recipe, {})).toThrow(cause);
});

test('a number that could mean two things is refused', () => {
  const recipe = { inputSchema: [{ name: 'n', type: 'number' }], steps: [{ type: 'screenshot' }] };
  expect(() => planOf(recipe, { n: '1,234' })).toThrow('written like 1234.5');
});

test("the hash is of the content alone, and never changes, since people's approvals hang on it", async () => {
  const hash = await hashOfRecipe({
    name: 'Any',
    steps: [{ type: 'click', selector: 'a' }],
    url: 'https://a.example/',
  });
  expect(hash).toBe(
    await hashOfRecipe({ url: 'https://a.example/', steps: [{ selector: 'a', type: 'click' }] }),
  );
  expect(hash).toBe('3dc564856789e2802f886f206cad7c8fa9972e82f29491138aa2aca2bcb77204');
});

test.each([
  [{ value: '{{b}}' }, undefined],
  [{ value: 'Note: {{b}}' }, undefined],
  [{ value: '{{a}} {{b}}' }, 'x '],
  [{ value: '{{b}}', allowEmpty: true }, ''],
])('with the optional input b missing, fill %j enters %j', (fields, value) => {
  const inputSchema = [{ name: 'a' }, { name: 'b', required: false }];
  const steps = [{ type: 'fill', selector: 'input', ...fields }];
  expect(planOf({ inputSchema, steps }, { a: 'x' }).moves[0].steps[0]?.value).toBe(value);
});

test("a recipe's site includes its port", () => {
  const recipe = strictRecipe({
    url: 'http://localhost:3000/',
    domains: ['localhost'],
    steps: [{ type: 'screenshot' }],
  });
  expect(planOf(recipe, {}).url).toBe('http://localhost:3000/');
  expect(() => planOf(recipe, {}, 'http://localhost:9000/')).toThrow(
    "outside the recipe's domains",
  );
  expect(strictRecipe(recipe)).toEqual(recipe);
});

test('a missing input skips no step that aims by it, and a skipped check counts as none', () => {
  const inputSchema = [{ name: 'a', required: false }];
  const click = { type: 'click', locator: { text: 'Open {{a}}' } };
  expect(() => planOf({ inputSchema, steps: [click] }, {})).toThrow('its target needs an input');
  const recipe = { inputSchema, steps: [{ type: 'assert', text: '{{a}}' }] };
  expect([{}, { a: 'x' }].map((inputs) => isChecked(recipe, planOf(recipe, inputs)))).toEqual([
    false,
    true,
  ]);
});
