import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { PageActivity } from './page-activity.ts';
import { waitUntilSettled } from './settling.ts';

const QUIET_MS = 30;
const begins = (requestId, type = 'Fetch', frameId = 'main') => [
  'Network.requestWillBeSent',
  { requestId, type, frameId },
];
const ends = (requestId) => ['Network.loadingFinished', { requestId }];
const LOADS = {
  100: ['Page.frameNavigated', { frame: { id: 'main' } }],
  200: ['Page.domContentEventFired', {}],
  300: ['Page.loadEventFired', {}],
};

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** Plays Chrome's events at their times, on a clock that only moves when it is told to. The input is at 0. */
async function settling(
  timeline,
  { timeoutMs = undefined, signal = new AbortController().signal } = {},
) {
  const activity = new PageActivity(1, {
    set: async () => undefined,
    remove: async () => undefined,
  });
  const play = (event) =>
    typeof event === 'function'
      ? event(activity)
      : activity.record({ method: event[0], params: event[1] }, 'main');
  if (timeline.before) play(timeline.before);
  await vi.advanceTimersByTimeAsync(1);
  const since = Date.now();
  for (const [at, event] of Object.entries(timeline)) {
    if (at === '0') play(event);
    else if (at !== 'before') setTimeout(() => play(event), Number(at));
  }
  const outcome = waitUntilSettled({ activity, signal, timeoutMs }, since, () => sleep(QUIET_MS))
    .catch(({ code }) => code)
    .then((result) => [result, Date.now() - since]);
  await vi.advanceTimersByTimeAsync(200_000);
  return outcome;
}

test.each([
  ['nothing', {}, [true, QUIET_MS]],
  ['a request', { 0: begins('a'), 500: ends('a') }, [true, 500 + QUIET_MS]],
  [
    'a request that another follows',
    { 0: begins('a'), 100: ends('a'), 110: begins('b'), 400: ends('b') },
    [true, 400 + QUIET_MS],
  ],
  ['a request from before the input', { before: begins('a') }, [true, QUIET_MS]],
  ['a picture', { 0: begins('a', 'Image') }, [true, QUIET_MS]],
  ['a request that never ends', { 0: begins('a') }, [false, 2000 + QUIET_MS]],
  ['a new page', { 0: begins('page', 'Document'), ...LOADS }, [true, 300 + QUIET_MS]],
  ['a page that never comes', { 0: begins('page', 'Document') }, [false, 30_000]],
  [
    'a navigation that is announced and not made',
    { 0: (activity) => activity.expectNavigation() },
    [true, 1000 + QUIET_MS],
  ],
  [
    'a download that Chrome tells of late',
    {
      0: begins('page', 'Document'),
      40: (activity) => activity.noteAnswer(200),
      50: ['Network.loadingFailed', { requestId: 'page', canceled: true }],
      600: ['Page.downloadWillBegin', {}],
    },
    [true, 600 + QUIET_MS],
  ],
  [
    'an answer with no content',
    {
      0: begins('page', 'Document'),
      40: (activity) => activity.noteAnswer(204),
      50: ['Network.loadingFailed', { requestId: 'page', canceled: true }],
    },
    [true, 50 + QUIET_MS],
  ],
  [
    'a download',
    {
      30: (activity) => activity.noteAnswer(200),
      40: ['Page.downloadWillBegin', {}],
      0: begins('page', 'Document'),
      50: ['Network.loadingFailed', { requestId: 'page', canceled: true }],
    },
    [true, 50 + QUIET_MS],
  ],
  [
    'a dialog',
    { 0: begins('a'), 40: ['Page.javascriptDialogOpening', { type: 'alert' }] },
    [true, 40],
  ],
  ['a popup', { 0: (activity) => activity.adopting(sleep(700)) }, [true, 700 + QUIET_MS]],
])('settling after %s', async (_what, timeline, expected) => {
  expect(await settling(timeline)).toEqual(expected);
});

test('a page that polls without a pause holds the wait no longer than its cap', async () => {
  const polls = Array.from({ length: 50 }, (_, at) => [
    at * 100,
    (activity) => {
      activity.requests.clear();
      activity.requests.set(String(at), Date.now());
    },
  ]);
  const [isSettled, tookMs] = await settling(Object.fromEntries(polls));
  expect(isSettled).toBe(false);
  expect(tookMs).toBeLessThanOrEqual(3000 + QUIET_MS);
});

test("the time that the person takes over a card does not count, and their no is the step's failure", async () => {
  const refuse = (activity) =>
    sleep(40_000).then(() => activity.refuse(new BrowserError('USER_DENIED', 'No.')));
  const timeline = {
    0: (activity) => (activity.expectNavigation(), activity.holding(refuse(activity))),
  };
  expect(await settling(timeline, { timeoutMs: 1000 })).toEqual(['USER_DENIED', 40_000]);
});

test('a cancel ends the wait at once', async () => {
  const stop = new AbortController();
  const timeline = {
    0: begins('page', 'Document'),
    70: () => stop.abort(new BrowserError('CANCELLED', 'Stop.')),
  };
  expect(await settling(timeline, stop)).toEqual(['CANCELLED', 70]);
});
