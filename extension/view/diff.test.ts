import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffLines, printHunks, shorterDiff } from './diff.ts';

/** Applies a printed diff as its reader must: each edit goes to the one place that fits it. */
function applyPrinted(before, printed) {
  const hunks = [];
  let previousMark = '+';
  for (const line of printed) {
    const [mark, text] = [line[0], line.slice(3)];
    if ('=-+'.indexOf(mark) < '=-+'.indexOf(previousMark) || hunks.length === 0) {
      hunks.push({ '=': [], '-': [], '+': [] });
    }
    hunks.at(-1)[mark].push(text);
    previousMark = mark;
  }
  const rows = ['» top', ...before];
  const edits = hunks.map((hunk) => {
    const sought = [...hunk['='], ...hunk['-']];
    const places = [...rows.keys()].filter((at) =>
      sought.every((line, index) => rows[at + index] === line),
    );
    expect(places).toHaveLength(1);
    return [places[0] + hunk['='].length, hunk['-'].length, ...hunk['+']];
  });
  for (const edit of edits.reverse()) rows.splice(...edit);
  return rows.slice(1);
}

test('the baseline plus the printed diff is the new view', () => {
  const view = fc.array(fc.constantFrom(...'abcdef'), { maxLength: 25, size: 'max' });
  fc.assert(
    fc.property(view, view, (before, after) => {
      expect(applyPrinted(before, printHunks(before, diffLines(before, after)))).toEqual(after);
    }),
  );
});

test('two small edits far apart print as just those two', () => {
  const before = Array.from({ length: 60 }, (_, index) => `row ${index}`);
  const after = before.with(3, 'first').with(55, 'second');
  expect(shorterDiff(before, after)).toEqual(['-| row 3', '+| first', '-| row 55', '+| second']);
});

test('there is no diff where the view itself is shorter', () => {
  expect(shorterDiff(['a', 'b'], ['c'])).toBeUndefined();
  expect(shorterDiff(['a'], ['a'])).toEqual([]);
});
