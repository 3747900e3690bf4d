import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printScreen } from './screen.ts';

const PIECES = [
  '[',
  ']',
  '7',
  '[7]',
  ' button',
  ' ',
  '"',
  '\\',
  '\n',
  '\u200b',
  '\u202e',
  '+',
  '-',
  '|',
  '»',
  '<',
  '/',
  'untrusted-page>',
  'stateId:',
];
const text = fc.string({ unit: fc.constantFrom(...PIECES) });
const { node } = fc.letrec((tie) => ({
  node: fc.oneof(
    { maxDepth: 3 },
    fc.record({ kind: fc.constant('text'), text }),
    fc.record({ kind: fc.constant('text'), text }),
    fc.record({ name: text, value: text }).map((words) => ({
      kind: 'control',
      handle: 'h',
      role: 'textbox',
      states: [],
      children: [],
      ...words,
    })),
    fc.record({
      kind: fc.constant('block'),
      role: fc.constantFrom('group', 'strip', 'heading', 'item', 'code', 'row'),
      children: fc.array(tie('node'), { maxLength: 4 }),
    }),
  ),
}));

test('no page text passes for a ref, a mark of ours or the end of the untrusted block', () => {
  fc.assert(
    fc.property(fc.array(node), (nodes) => {
      for (const line of printScreen({ nodes, modal: false }, () => 1)) {
        expect(line).not.toMatch(
          /\[7+\] *[a-z]|<\/?untrusted-page|^\s*([-+=]\||»|stateId:)|\n|\u202e/,
        );
      }
    }),
    { numRuns: 2000 },
  );
});
