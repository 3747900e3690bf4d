import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { tempFolder, thisTest } from '../../e2e/support/scope.ts';
import { keyedRows } from '../../bridge/protocol/rows/keys.ts';
import { printLines } from '../../bridge/protocol/rows/matching.ts';
import { runRows } from './run-rows.ts';

const fill = (name) => ({ type: 'fill', selector: `#${name}`, value: `{{${name}}}` });
const RECIPE = { steps: [fill('from'), fill('to')] };

async function workplace(recipe = RECIPE) {
  const folder = await tempFolder(thisTest);
  vi.stubEnv('DSH_HOME', folder);
  const [table, report] = [join(folder, 'rows.csv'), join(folder, 'report.jsonl')];
  /** What has reached the site. */
  const sent = [];
  const done = ({ from, to }) => (sent.push(`${from},${to}`), { state: 'done' });
  const run = (rows, more = {}) => {
    writeFileSync(table, ['from,to', ...rows].join('\n'));
    const job = {
      name: 'move',
      recipe,
      table,
      report,
      common: {},
      retry: [],
      done: [],
      removed: 0,
      resume: false,
    };
    return runRows(
      { ...job, run: async (inputs) => done(inputs), ...more },
      new AbortController().signal,
    );
  };
  return { report, sent, done, run };
}

/** What the row means to the person, however a spreadsheet has spelt it. */
const meaning = (row) => row.replace(/\b0+(?=\d)/g, '');
const countOf = (list, row) => list.filter((each) => meaning(each) === meaning(row)).length;

test('under any mix of edits, kills and reruns, no row runs twice and none is called done that did not run', async () => {
  const cell = fc.constantFrom('A', 'B', '07', '7');
  const row = fc.tuple(cell, cell).map((cells) => cells.join());
  const event = fc.oneof(
    fc.record({ add: row, at: fc.nat(9) }),
    fc.record({ remove: fc.nat(9) }),
    fc.record({ move: fc.nat(9), at: fc.nat(9) }),
    fc.constant({ resave: true }),
    {
      weight: 4,
      arbitrary: fc.record({
        after: fc.nat(4),
        end: fc.constantFrom('done', 'failed', 'doubtful', 'killed before', 'killed after'),
        // How much of the report's last line is left.
        left: fc.option(fc.double({ min: 0.01, max: 0.99, noNaN: true })),
      }),
    },
  );
  const property = fc.asyncProperty(
    fc.array(row, { minLength: 1, maxLength: 4 }),
    fc.array(event, { maxLength: 12, size: 'max' }),
    async (first, events) => {
      const { report, sent, done, run } = await workplace();
      let rows = [...first];
      const everWritten = [...first];
      for (const { add, remove, move, at, resave, after, end, left } of [
        ...events,
        { after: 99, end: 'done' },
      ]) {
        if (add) [rows, everWritten[everWritten.length]] = [rows.toSpliced(at, 0, add), add];
        if (remove !== undefined && rows.length > 1) rows.splice(remove % rows.length, 1);
        if (move !== undefined) rows.splice(at, 0, ...rows.splice(move % rows.length, 1));
        if (resave) rows = rows.map(meaning);
        if (!end) continue;

        let count = 0;
        const act = async (inputs) => {
          if (count++ < after || end === 'done') return done(inputs);
          if (end === 'doubtful' || end === 'killed after') done(inputs);
          if (end.startsWith('killed')) throw new Error('killed');
          return { state: end };
        };
        const results = await run(rows, { run: act }).catch((error) => {
          expect(error.message).toMatch(/^killed$|match none of its own/);
          if (error.message !== 'killed') expect(count).toBe(0);
        });
        const calledDone = rows.filter((_row, index) => results?.[index].state === 'done');
        for (const each of calledDone) {
          expect(calledDone.filter((other) => other === each).length).toBeLessThanOrEqual(
            sent.filter((other) => other === each).length,
          );
        }
        for (const each of sent) {
          expect(countOf(sent, each)).toBeLessThanOrEqual(countOf(everWritten, each));
        }
        if (results && end === 'done') {
          for (const { state } of results) expect(state).toMatch(/done|doubtful/);
        }
        if (left && count > 0) {
          const text = readFileSync(report, 'utf8').trimEnd();
          const start = text.lastIndexOf('\n') + 1;
          writeFileSync(report, text.slice(0, start + Math.ceil((text.length - start - 1) * left)));
        }
      }
    },
  );
  await fc.assert(property, { numRuns: 150 });
});

test('rows that were taken out stop a run until the person says so, and still count if they come back', async () => {
  const { sent, run } = await workplace();
  await run(['A,B']);
  await expect(run(['C,D'])).rejects.toThrow(
    'line 2 (from="A" to="B") is done, and that line now reads from="C" to="D"',
  );
  await run(['C,D'], { removed: 1 });
  await run(['E,F', 'A,B', 'C,D']);
  expect(sent).toEqual(['A,B', 'C,D', 'E,F']);
  await expect(run(['G,H', 'E,F', 'A,B', 'C,D'], { done: [2] })).rejects.toThrow(
    '--done names 1 rows that have not run',
  );
});

test('an answer must account for every row that matches none', async () => {
  const { sent, run } = await workplace();
  await run(['A,07', 'B,08']);
  for (const answer of [{ done: [2] }, { removed: 1 }, { removed: 3 }]) {
    await expect(run(['A,7', 'B,8'], answer)).rejects.toThrow('2 rows of its report match none');
  }
  await run(['B,8', 'C,9'], { done: [2], removed: 1 });
  expect(sent).toEqual(['A,07', 'B,08', 'C,9']);
});

test('when one of two rows that are alike is deleted, the one that is left is not taken for done', async () => {
  const { sent, done, run } = await workplace();
  await run(['A,B', 'A,B'], {
    run: async (inputs) => (sent.length === 0 ? done(inputs) : { state: 'failed' }),
  });
  await expect(run(['A,B'])).rejects.toThrow('match none');
  await run(['A,B'], { removed: 1 });
  await run(['A,B']);
  expect(sent).toEqual(['A,B', 'A,B']);
});

test('an input that is named like a secret is kept out of the report, declared or not', async () => {
  const steps = [fill('from'), { ...fill('to'), value: '{{to}} {{apiKey}}' }];
  const { report, run } = await workplace({ steps });
  await run(['A,B'], { common: { apiKey: 'canary' } });
  expect(await run(['A,B'], { common: { apiKey: 'renewed' } })).toMatchObject([{ state: 'done' }]);
  expect(readFileSync(report, 'utf8')).not.toContain('canary');
  const rows = [{ line: 2, inputs: { password: 'canary' } }];
  expect(keyedRows('', rows, { steps: [fill('password')] }, {}, String)[0].shown).toBe(
    'password=***',
  );
});

describe('a report of format 1', () => {
  const line = (values, state, count = 1) => {
    const key = `${createHash('sha256').update(JSON.stringify(values)).digest('hex').slice(0, 24)}.${count}`;
    return `${JSON.stringify({ format: 1, recipe: 'move', inputs: 2, key, line: 2, state, at: '' })}\n`;
  };

  test('stops a run where it cannot tell two rows apart', async () => {
    const { report, sent, run } = await workplace();
    writeFileSync(report, line(['A', 'B'], 'done'));
    await expect(run(['B,A', 'A,B'])).rejects.toThrow('cannot tell lines 2,3 apart');
    await run(['B,A', 'A,B'], { done: [3] });
    await run(['A,B', 'B,A']);
    expect(sent).toEqual(['B,A']);
  });

  test.each([20, 90])(
    'leaves a row in doubt whose line is cut after %i characters',
    async (length) => {
      const { report, sent, run } = await workplace();
      writeFileSync(
        report,
        line(['A', 'B'], 'done') + line(['C', 'D'], 'started').slice(0, length),
      );
      for (let round = 0; round < 2; round += 1) {
        expect((await run(['A,B', 'C,D', 'E,F'])).map(({ state }) => state)).toEqual([
          'done',
          'doubtful',
          'done',
        ]);
      }
      expect(sent).toEqual(['E,F']);
    },
  );
});

test('a report of a newer release is left as it is', async () => {
  const { report, run } = await workplace();
  writeFileSync(report, '{"format":9}');
  await expect(run(['A,B'])).rejects.toThrow('line 1 is from a newer release');
  expect(readFileSync(report, 'utf8')).toBe('{"format":9}');
});

test("a secret column tells rows apart, and cannot be tried against the report's keys", async () => {
  const recipe = { ...RECIPE, inputSchema: [{ name: 'from' }, { name: 'to', secret: true }] };
  const keysAfter = async () => {
    const { report, sent, run } = await workplace(recipe);
    await run(['Ann,pin1']);
    await run(['Ann,pin2', 'Ann,pin1']);
    expect(sent).toEqual(['Ann,pin1', 'Ann,pin2']);
    expect(readFileSync(report, 'utf8')).not.toContain('pin');
    return readFileSync(report, 'utf8').match(/"key":"\w+/g);
  };
  // Whoever has only the report, and runs a guess at home, gets other keys.
  const [mine, guessed] = [await keysAfter(), await keysAfter()];
  expect(mine.filter((key) => guessed.includes(key))).toEqual([]);
});

test('lines are printed as the flags take them', () => {
  expect(printLines([9, 2, 3, 4, 5, 7, 11, 12])).toBe('2-5,7,9,11,12');
});
