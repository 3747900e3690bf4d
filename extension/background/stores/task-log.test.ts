import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { newCall, newStorage, startStores } from '../../../e2e/support/worker.ts';
import { summaryOfTask } from '../../messages/tasks.ts';

const SITE = 'https://shop.example';
const change = (id, more = {}) => ({
  id,
  at: 1,
  site: SITE,
  method: 'POST',
  path: '/a',
  grade: 'ordinary',
  state: 'pending',
  ...more,
});

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

async function start(options = {}) {
  const stores = await startStores(options);
  return { ...stores, session: newCall(stores).session };
}

test('a late answer and a late change stay with the task that caused them', async () => {
  const { tasks, session } = await start();
  tasks.begin(session);
  tasks.noteChange(session, change('a'));
  tasks.end(session);
  tasks.noteChange(session, change('autosave'));
  tasks.begin(session);
  tasks.noteChange(session, change('b'));
  tasks.noteChange(session, change('a', { state: 'failed', status: 500 }));
  expect(tasks.all.map(({ changes }) => changes.map(({ id, state }) => `${id} ${state}`))).toEqual([
    ['a failed', 'autosave pending'],
    ['b pending'],
  ]);
});

test('a long pause ends a task only where no turn does', async () => {
  const { tasks, session } = await start();
  const first = tasks.begin(session);
  vi.advanceTimersByTime(6 * 60_000);
  const second = tasks.begin(session);
  session.record.isInTurn = true;
  vi.advanceTimersByTime(6 * 60_000);
  expect([second === first, tasks.begin(session) === second]).toEqual([false, true]);
});

test('what makes way is counted, and the oldest tasks leave the storage', async () => {
  const storage = newStorage();
  const { tasks, session } = await start({ storage });
  for (let count = 0; count < 15; count += 1) {
    tasks.begin(session);
    for (let at = 0; at < 1005; at += 1) tasks.addStep(session, { deed: 'click' });
    tasks.end(session);
    await vi.runAllTimersAsync();
  }
  const { all } = (await start({ storage })).tasks;
  expect(all.map(({ id }) => id)).toEqual(tasks.all.map(({ id }) => id));
  expect([all.length, all[0].dropped, summaryOfTask(all[0]).counts.steps]).toEqual([
    13,
    { steps: 5 },
    1005,
  ]);
});

test('a sensitive site leaves none of its words', async () => {
  const { tasks, session } = await start({
    rules: [{ site: SITE, level: 'act', sensitive: true }],
  });
  tasks.addStep(session, { deed: 'click', subject: 'canary', place: `${SITE}/canary` });
  tasks.noteChange(
    session,
    change('a', { path: '/canary', control: 'canary', operation: 'canary' }),
  );
  tasks.addFile(session, { site: SITE, name: 'canary.pdf', bytes: 1 });
  expect(summaryOfTask(tasks.all[0]).counts).toMatchObject({ steps: 1, changes: 1, files: 1 });
  expect(JSON.stringify(tasks.all)).not.toContain('canary');
});

test("an earlier release's log is kept whole, also when its move is cut short", async () => {
  const storage = newStorage();
  const entries = [
    { at: 1, deed: 'rule', subject: 'act', place: SITE },
    { at: 2, session: 'MCP', deed: 'open', place: SITE },
    { at: 3, session: 'DSH', deed: 'read' },
    { at: 4, session: 'MCP', deed: 'click', error: 'DEADLINE' },
  ];
  await storage.localArea.set({ activity: { format: 1, entries } });
  const { set } = storage.localArea;
  storage.localArea.set = (items) =>
    JSON.stringify(items).includes('DSH') ? Promise.reject(new Error('Full')) : set(items);
  await start({ storage });
  storage.localArea.set = set;
  await start({ storage });
  const { tasks, decisions } = await start({ storage });
  expect(decisions.entries).toEqual(entries.slice(0, 1));
  expect(tasks.all.map(({ label, steps }) => [label, steps.map(({ at }) => at)])).toEqual([
    ['MCP', [2, 4]],
    ['DSH', [3]],
  ]);
});
