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
