import { expect, test } from 'vitest';
import { parseArguments } from './arguments.ts';
import { findAction } from './catalogue.ts';

const steps = [{ type: 'wait', seconds: 1 }];

test.each([
  ['automation.run', { id: 'a', waitMs: 500 }, { id: 'a' }],
  [
    'automation.run_recipe',
    { recipe: steps, allowedDomains: ['a.test'], waitMs: 0 },
    { steps, domains: ['a.test'] },
  ],
  ['automation.develop', { action: 'convert', id: 'a' }, { action: 'fork', id: 'a' }],
  [
    'automation.develop',
    { action: 'save', kind: 'recipe', requiredCapabilities: [], inputNames: ['n'] },
    { action: 'save', inputSchema: [{ name: 'n' }] },
  ],
])('%s still takes %j', (name, given, meant) => {
  const { args, translate } = findAction(name);
  expect(parseArguments(name, args, translate(given))).toEqual(meant);
});

test('steps under both of their names are refused', () => {
  expect(() => findAction('automation.run_recipe').translate({ recipe: steps, steps })).toThrow(
    'not both',
  );
});
