import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { replayDomTape } from './replay.ts';

const paths = globSync('e2e/tapes/*.json');
const read = (path) => JSON.parse(readFileSync(path, 'utf8'));

test.each(paths)('%s prints as it did in the browser', (path) => {
  const tape = read(path);
  expect(replayDomTape(tape).views).toEqual(tape.views.map(({ lines, diff }) => ({ lines, diff })));
});

test('a view that comes out otherwise is named, and each stage is counted', () => {
  const tape = read(paths.find((path) => path.includes('form')));
  tape.views[1].lines.pop();
  expect(replayDomTape(tape)).toMatchObject({
    changed: [2],
    stats: { print: { calls: 3 }, diff: { calls: 2 } },
  });
});

// These come from the fixtures' HTML and steps, and not from an earlier run of the printer.
test.each([
  ['form', 1, 'diff', ['-| [2] textbox "Field 2"', '+| [2] textbox "Field 2" value="上海"']],
  ['table', 1, 'diff', ['-| Not refreshed', '+| Refreshed just now']],
  [
    'table',
    0,
    'lines',
    expect.arrayContaining([
      '| [2] checkbox "Select 1" | [3] link "Order 1" | Customer 37 | 79.19 | Shipped | [4] button "Edit" |',
    ]),
  ],
  [
    'frames',
    1,
    'lines',
    [
      expect.stringContaining('modal'),
      '[1] dialog',
      expect.stringMatching(/Sure\? \[2\] button "Yes"$/),
    ],
  ],
])('in the tape of the %s, view %i has the right %s', (name, index, part, expected) => {
  expect(replayDomTape(read(`e2e/tapes/${name}.json`)).views[index][part]).toEqual(expected);
});
