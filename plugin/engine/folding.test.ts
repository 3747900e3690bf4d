import fc from 'fast-check';
import { expect, test } from 'vitest';
import { fold, MAX_SOURCES } from './folding.ts';

const KEPT =
  /^ *» (?:Not repeated from (\S+), refs still work|Also not repeated): \[(\d+)\].* to \[(\d+)\]/;
const TOOLBAR = /^ *» Not repeated from (\S+), use a locator .*: buttons (".*") to (".*")$/;

/** Reads the notes as a model must. A button that has lost its ref comes back as `[?]`. */
function unfold(lines, sources) {
  let text;
  return lines.map((line) => {
    const [kept, toolbar] = [KEPT.exec(line), TOOLBAR.exec(line)];
    const [, stateId, first, last] = kept ?? toolbar ?? [];
    if (!first) return line;
    if (stateId) text = sources.find((each) => each.stateId === stateId).lines.join('\n');
    if (toolbar) {
      const from = text.lastIndexOf('[', text.indexOf(`] button ${first}`));
      return text.slice(from, text.indexOf(last, from) + last.length).replace(/\[\d+/g, '[?');
    }
    const at = text.indexOf(`[${first}]`);
    const lead = /(?:^|\n)([^[\n]*)$/.exec(text.slice(0, at))?.[1] ?? '';
    const end = new RegExp(`\\[${last}\\].*?(?=\\[\\d+\\]|$)`, 'm').exec(text);
    return lead + text.slice(at, end.index + end[0].length);
  });
}

const flat = (lines) => lines.join(' ').replace(/\s+/g, ' ').trim();
const links = (from, count) =>
  Array.from({ length: count }, (_, at) => `[${from + at}] link "Menu entry ${from + at}"`);
const buttons = (from, names) => names.map((name, at) => `[${from + at}] button "Add ${name}"`);
const TOOLS = 'bold italic quote code link list table picture rule heading note task emoji'.split(
  ' ',
);

/** One site's controls, of which each page changes, drops or renumbers some, and breaks its lines anew. */
const control = fc.record({
  role: fc.constantFrom('link', 'link', 'link', 'link', 'link', 'button', 'clickable', 'textbox'),
  after: fc.constantFrom('', '', '', ' collapsed', ' / Private', ' [7\\] link'),
  lineAfter: fc.constantFrom(...Array(5).fill(undefined), '', '', '- ', '| ', '  ', 'Hello '),
});
const edit = fc.constantFrom(...Array(20).fill('none'), 'drop', 'state', 'ref', 'text', 'break');
const pages = fc.array(control, { minLength: 10, maxLength: 50, size: 'max' }).chain((controls) =>
  fc
    .array(fc.array(edit, { minLength: 50, maxLength: 50 }), { minLength: 2, maxLength: 7 })
    .map((all) =>
      all.map((edits, page) => {
        const printed = controls.map(({ role, after, lineAfter }, at) => {
          const ref = edits[at] === 'ref' ? 100 * (page + 1) + at : at + 1;
          const state = edits[at] === 'state' ? ' current' : '';
          const own = `[${ref}] ${role} "A fairly long name ${at}"${state}${after}`;
          const next = { text: '\nSaved.\n', break: '\n' }[edits[at]];
          const gap = next ?? (lineAfter === undefined ? ' ' : `\n${lineAfter}`);
          return edits[at] === 'drop' ? '' : own + gap;
        });
        return printed.join('').trimEnd().split('\n');
      }),
    ),
);

test('unfolding against the held views gives the whole view, and no text or field is left out', () => {
  let folds = 0;
  fc.assert(
    fc.property(pages, (views) => {
      const sources = [];
      for (const [at, lines] of views.entries()) {
        const folded = fold(lines, sources);
        if (folded) {
          folds += 1;
          const named = sources.filter(({ stateId }) => folded.restsOn.includes(stateId));
          expect(named.length).toBeLessThanOrEqual(MAX_SOURCES);
          expect(flat(unfold(folded.lines, named))).toBe(flat(lines));
          const [shown, whole] = [folded.lines.join('\n'), lines.join('\n')];
          expect(shown.length).toBeLessThan(whole.length);
          expect(shown.match(/Saved|textbox/g)).toEqual(whole.match(/Saved|textbox/g));
        }
        sources.unshift({ stateId: `tab1-dom${at}.1`, lines: folded?.lines ?? lines });
      }
    }),
    { numRuns: 300 },
  );
  expect(folds).toBeGreaterThan(200);
});

test('a control that has changed stands between two notes', () => {
  const menu = (inbox) => [[...links(1, 6), inbox, ...links(8, 6)].join(' ')];
  const source = { stateId: 'tab1-dom1.1', lines: menu('[7] link "Inbox 3"') };
  expect(fold(menu('[20] link "Inbox 4"'), [source]).lines).toEqual([
    '» Not repeated from tab1-dom1.1, refs still work: [1] "Menu entry 1" to [6] "Menu entry 6"',
    '[20] link "Inbox 4"',
    '» Also not repeated: [8] "Menu entry 8" to [13] "Menu entry 13"',
  ]);
});

test('the header of a table and the map of what is off screen are not folded', () => {
  const lines = [`| ${links(1, 8).join(' | ')} |`, '|-|', `» below: ${links(9, 8).join(' · ')}`];
  expect(fold(lines, [{ stateId: 'a', lines }])).toBeUndefined();
});

test('a long toolbar with new refs is folded only as far as names can find its buttons', () => {
  const source = { stateId: 'a', lines: [buttons(1, TOOLS).join(' ')] };
  const foldOf = (names, ...more) => fold([buttons(50, names).join(' '), ...more], [source]);
  expect(unfold(foldOf(TOOLS).lines, [source])).toEqual([source.lines[0].replace(/\d+/g, '?')]);
  expect(foldOf(TOOLS, '[70] button "Add bold text"').lines[0]).toBe('[50] button "Add bold"');
  expect(foldOf(TOOLS.slice(0, 11))).toBeUndefined();
  expect(foldOf(TOOLS.with(5, 'chart'))).toBeUndefined();
});
