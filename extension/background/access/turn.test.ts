import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Deadline } from '../../../bridge/protocol/deadline.ts';
import { newCall, startStores } from '../../../e2e/support/worker.ts';
import { awaitPerson } from './turn.ts';

const MINUTE = 60_000;
beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const closePanel = ({ stores }) => stores.panel.update({ isOpen: false });
const write =
  (id) =>
  ({ stores, session }) => {
    session.message = { id, isDelivered: true };
    stores.changes.notify();
  };

test.each([
  ['the panel is shut', false, 60 * MINUTE, undefined, 45_000],
  ['the host allows no more', true, 0, undefined, 45_000],
  ['the panel is open', true, 60 * MINUTE, undefined, 60 * MINUTE],
  ['the panel is closed meanwhile', true, 60 * MINUTE, closePanel, 10 * MINUTE],
  ['the person writes meanwhile', true, 60 * MINUTE, write('new'), 10 * MINUTE],
  ['the model has heard their message', true, 60 * MINUTE, write('heard'), 60 * MINUTE],
])(
  'a call gives up waiting in time when %s',
  async (_name, isOpen, spareMs, meanwhile, waitedMs) => {
    const stores = await startStores();
    stores.panel.update({ isOpen });
    const since = Date.now();
    const call = { ...newCall(stores), deadline: new Deadline(since + 2 * MINUTE, spareMs) };
    call.info = { heard: ['heard'] };
    const ending = awaitPerson(call, { kind: 'site' }, since, () => false).then((isOver) => [
      isOver,
      Date.now() - since,
    ]);
    await vi.advanceTimersByTimeAsync(10 * MINUTE);
    meanwhile?.(call);
    await vi.advanceTimersByTimeAsync(60 * MINUTE);
    expect(await ending).toEqual([false, waitedMs]);
  },
);
