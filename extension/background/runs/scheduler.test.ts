import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { newStorage, startStores } from '../../../e2e/support/worker.ts';
import { hashOfRecipe } from '../../../bridge/protocol/recipes/schema.ts';
import { Scheduler } from './scheduler.ts';

const SITE = 'https://shop.example';
const POST = { site: SITE, method: 'POST', path: '/order', grade: 'ordinary' };
const recipeOf = (step) => ({
  schemaVersion: 2,
  url: `${SITE}/`,
  domains: ['shop.example'],
  steps: [step],
});
const READS = recipeOf({ type: 'extract', locator: { css: '.price' }, as: 'price' });
const ORDERS = recipeOf({ type: 'click', locator: { role: 'button', name: 'Order' } });

const price = (value) => ({ outputs: [{ step: 1, action: 'extract', name: 'price', value }] });
const failed = (more = {}) => ({
  failure: {
    index: 1,
    action: 'click',
    errorCode: 'NOT_FOUND',
    message: '',
    effect: 'none',
    ...more,
  },
});
const NOT_LOADED = failed({ index: 0, action: 'goto', errorCode: 'NAVIGATION_FAILED' });
const local = (at) => new Date(at).toLocaleString('sv').slice(5, 16);

beforeEach(() => {
  vi.stubEnv('TZ', 'Europe/Berlin');
  vi.useFakeTimers({ now: new Date('2027-06-01T08:00') });
});
afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllEnvs();
});

/** Each run ends with the next of `endings`, and well once there are no more. */
async function startWorker(storage, endings = []) {
  const stores = await startStores({ storage });
  const seen = { alarm: undefined, isBusy: false, times: [], contents: [], told: [] };
  const runs = {
    isBusy: () => seen.isBusy,
    async startOnce(facts, content, _given, conclude) {
      const run = {
        format: 1,
        ...facts,
        sites: [],
        startedAt: Date.now(),
        changedAt: 0,
        receipts: [],
      };
      await stores.runs.put({ ...run, state: 'running' });
      seen.times.push(local(Date.now()));
      seen.contents.push(content);
      const end = async () => {
        const ended = { outputs: [], ...(await endings.shift()) };
        const state = ended.failure ? 'failed' : 'done';
        return { ...run, state, ...ended, ...(await conclude(ended)) };
      };
      return { ending: end() };
    },
  };
  const scheduler = new Scheduler(stores, runs, {
    setAlarm: (at) => (seen.alarm = at),
    notify: (run) => seen.told.push(run),
  });
  await scheduler.start();
  const wakeAt = (time) => (vi.setSystemTime(new Date(time)), scheduler.tick());
  const ring = async (count) => {
    for (let left = count; left > 0 && seen.alarm; left -= 1) await wakeAt(seen.alarm);
  };
  const toldAt = () => seen.told.map(({ startedAt }) => local(startedAt));
  const pausedBy = () => stores.schedules.find('s').pausedBy;
  return { storage, stores, scheduler, seen, wakeAt, ring, toldAt, pausedBy };
}

async function schedule(recipe, endings = [], timing = { unit: 'day', time: '09:00' }) {
  const worker = await startWorker(newStorage(), endings);
  const changes = recipe === ORDERS ? [POST] : [];
  const { id, hash } = await worker.stores.recipeApprovals.add('job', recipe, changes);
  await worker.scheduler.set({ id: 's', family: id, hash, changes, inputs: {}, timing });
  return worker;
}

async function restartDuringRun(recipe) {
  const { storage, ring } = await schedule(recipe, [new Promise(() => {})]);
  void ring(1);
  await vi.runAllTimersAsync();
  return startWorker(storage);
}

test.each([
  ['03-27', { unit: 'day', time: '09:00' }, ['03-27 09:00', '03-28 09:00', '03-29 09:00']],
  ['03-27', { unit: 'day', time: '02:30' }, ['03-27 02:30', '03-28 03:30', '03-29 02:30']],
  ['10-30', { unit: 'day', time: '02:30' }, ['10-30 02:30', '10-31 02:30', '11-01 02:30']],
  [
    '01-01',
    { unit: 'month', time: '09:00', day: 31 },
    ['01-31 09:00', '02-28 09:00', '03-31 09:00'],
  ],
])('from %s, %o runs at its local times', async (from, timing, times) => {
  vi.setSystemTime(new Date(`2027-${from}T00:00`));
  const { ring, seen } = await schedule(READS, [], timing);
  await ring(3);
  expect(seen.times).toEqual(times);
});

test('a schedule keeps its local time in another zone', async () => {
  const { scheduler, seen } = await schedule(READS);
  vi.stubEnv('TZ', 'America/New_York');
  await scheduler.tick();
  expect([seen.times, seen.alarm]).toEqual([[], Date.parse('2027-06-01T09:00-04:00')]);
});

test.each([
  ['a long sleep', { unit: 'day', time: '09:00' }, '06-21 09:00'],
  ['a long sleep', { unit: 'minutes', count: 15 }, '06-20 14:15'],
  ['a restart', { unit: 'day', time: '09:00' }, '06-21 09:00'],
])('after %s, %o makes up one run', async (gap, timing, next) => {
  const first = await schedule(ORDERS, [], timing);
  vi.setSystemTime(new Date('2027-06-20T14:07'));
  const { ring, wakeAt, seen } = gap === 'a restart' ? await startWorker(first.storage) : first;
  await wakeAt('2027-06-20T14:07');
  await ring(1);
  expect(seen.times).toEqual(['06-20 14:07', next]);
});

test('two ticks at once run it once', async () => {
  const { wakeAt, seen } = await schedule(ORDERS);
  await Promise.all([wakeAt(seen.alarm), wakeAt('2027-06-01T09:00')]);
  expect(seen.times).toEqual(['06-01 09:00']);
});

test('it waits for another run of its recipe', async () => {
  const { wakeAt, seen } = await schedule(ORDERS);
  seen.isBusy = true;
  await wakeAt('2027-06-01T09:00');
  seen.isBusy = false;
  await wakeAt('2027-06-01T09:10');
  expect(seen.times).toEqual(['06-01 09:10']);
});

test.each([
  ['has sent a change', failed({ effect: 'sent' }), 'sent'],
  ['has clicked', failed({ effect: 'unseen' }), 'partWay'],
  ['has sent as it loaded', failed({ ...NOT_LOADED.failure, effect: 'sent' }), 'sent'],
  ['was interrupted', { state: 'interrupted' }, 'sent'],
])('a failed run that %s is not retried, and pauses its schedule', async (_what, ending, why) => {
  const { storage, ring, seen, toldAt } = await schedule(ORDERS, [ending]);
  await ring(3);
  expect([seen.times, toldAt(), seen.alarm]).toEqual([['06-01 09:00'], ['06-01 09:00'], undefined]);
  const restarted = await startWorker(storage);
  await restarted.wakeAt('2027-06-05T09:00');
  expect([restarted.seen.times, restarted.pausedBy()]).toEqual([[], why]);
});

test('a restart during a run that sends pauses its schedule, and says so', async () => {
  const { wakeAt, seen, toldAt, pausedBy } = await restartDuringRun(ORDERS);
  await wakeAt('2027-06-05T09:00');
  expect([seen.times, pausedBy(), toldAt()]).toEqual([[], 'sent', ['06-01 09:00']]);
});

test('a restart during a run that only reads makes it up in silence', async () => {
  const { ring, seen } = await restartDuringRun(READS);
  await ring(2);
  expect([seen.times, seen.told]).toEqual([['06-01 09:00', '06-02 09:00'], []]);
});

test('a first page that did not load is tried again in silence', async () => {
  const { ring, seen } = await schedule(ORDERS, [NOT_LOADED]);
  await ring(3);
  expect([seen.times, seen.told]).toEqual([['06-01 09:00', '06-01 09:01', '06-02 09:00'], []]);
});

test('a site that stays down is tried three times a run, and told of once', async () => {
  const { ring, seen, toldAt } = await schedule(ORDERS, Array(6).fill(NOT_LOADED));
  await ring(7);
  expect(seen.times.map((time) => Number(time.slice(3, 5)))).toEqual([1, 1, 1, 2, 2, 2, 3]);
  expect(toldAt()).toEqual([seen.times[2]]);
});

test.each([
  ['an output only when it changes', [price('5'), price('5'), price('6'), price('6')], [3]],
  ['a failure once, until a run goes well', [failed(), failed(), {}, failed()], [1, 4]],
  ['a needed sign-in after another failure', [failed(), failed({ needsSignIn: true })], [1, 2]],
  ['no change where only a failure lay between', [price('5'), failed(), price('5')], [2]],
  ['no run that they have stopped', [failed({ errorCode: 'STOPPED_BY_USER' })], []],
])('the person is told of %s', async (_what, endings, days) => {
  const { ring, seen, toldAt } = await schedule(READS, [...endings]);
  await ring(endings.length);
  expect(seen.times).toHaveLength(endings.length);
  expect(toldAt()).toEqual(days.map((day) => `06-0${day} 09:00`));
});

test('a notification has the difference from the run before a restart', async () => {
  const first = await schedule(READS, [price('5')]);
  await first.ring(1);
  const { ring, seen } = await startWorker(first.storage, [price('6')]);
  await ring(1);
  expect(seen.told.map(({ differences }) => differences)).toEqual([
    { count: 1, first: [{ label: 'price', before: '5', after: '6' }] },
  ]);
});

const FORK = recipeOf({ type: 'click', locator: { role: 'button', name: 'Buy' } });
const BUY = { ...POST, path: '/buy' };

/** Returns the function that approves it. */
async function proposeFork({ stores: { recipeApprovals }, scheduler }) {
  const hash = await hashOfRecipe(FORK);
  const activation = {
    id: 'fork',
    name: 'job',
    revision: 1,
    replaces: 'job',
    minInputSets: 1,
    maxActive: 9,
  };
  await recipeApprovals.noteTest(activation, { recipe: FORK, hash }, {});
  return async () => {
    await recipeApprovals.decide({ id: 'fork', hash, state: 'active', changes: [BUY] });
    await scheduler.follow('job', [BUY]);
  };
}

test('a schedule moves to a fork and its changes only once that is approved', async () => {
  const worker = await schedule(ORDERS, [failed({ effect: 'unseen' })]);
  const approve = await proposeFork(worker);
  await worker.ring(1);
  await approve();
  await worker.ring(1);
  expect(worker.seen.times).toEqual(['06-01 09:00', '06-02 09:00']);
  expect(worker.seen.contents).toMatchObject([
    { recipe: ORDERS, changes: [POST] },
    { recipe: FORK, changes: [BUY] },
  ]);
});

test('a fork does not resume a schedule whose last run may have sent a change', async () => {
  const worker = await schedule(ORDERS, [failed({ effect: 'sent' })]);
  await worker.ring(1);
  const approve = await proposeFork(worker);
  await approve();
  expect([worker.pausedBy(), worker.seen.alarm]).toEqual(['sent', undefined]);
});
