import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { PROTOCOL_VERSION } from '../../../bridge/protocol/messages.ts';
import { abortable } from '../../../bridge/protocol/waiting.ts';
import { newStorage, sessionInfo, startStores } from '../../../e2e/support/worker.ts';
import { RelayCalls } from './relay-calls.ts';

const message = (id, more = {}) => ({
  type: 'call',
  id,
  protocol: PROTOCOL_VERSION,
  operation: 'page.act',
  session: sessionInfo(),
  deadlineMs: 60_000,
  ...more,
});
const sender = () => ({ peerId: 'peer', send: vi.fn() });
const forever = (_caller, _message, signal) => abortable(new Promise(() => undefined), signal);

async function startCalls(dispatch, storage = newStorage()) {
  const calls = new RelayCalls(await startStores({ storage }), dispatch);
  await calls.load();
  return calls;
}

test('under any repeats and restarts, a changing call runs at most once, and no reply is made up', async () => {
  const events = fc.array(fc.constantFrom('a', 'b', 'c', 'restart', 'pause'), { maxLength: 20 });
  await fc.assert(
    fc.asyncProperty(events, async (order) => {
      const [storage, ran, replies] = [newStorage(), [], []];
      const dispatch = async (_caller, { id }) => (ran.push(id), { id });
      let calls = await startCalls(dispatch, storage);
      for (const event of order) {
        if (event.length === 1) replies.push(calls.answer(message(event), sender()));
        else await Promise.all(replies);
        if (event === 'restart') calls = await startCalls(dispatch, storage);
      }
      for (const { id, result, failure } of await Promise.all(replies)) {
        expect(result?.id ?? failure.code).toBeOneOf([id, 'OUTCOME_UNKNOWN']);
      }
      expect(ran).toEqual([...new Set(order.filter((event) => event.length === 1))]);
    }),
  );
});

test('a repeat gets the first reply, and after a restart an unknown outcome', async () => {
  const [storage, dispatch] = [newStorage(), vi.fn(async () => ({ done: true }))];
  const calls = await startCalls(dispatch, storage);
  expect(await calls.answer(message('a'), sender())).toBe(
    await calls.answer(message('a'), sender()),
  );
  const later = await (await startCalls(dispatch, storage)).answer(message('a'), sender());
  expect(later.failure).toMatchObject({ code: 'OUTCOME_UNKNOWN', outcomeUnknown: true });
  expect(dispatch).toHaveBeenCalledOnce();
});

test('a call that changes nothing runs again', async () => {
  const dispatch = vi.fn(async () => ({}));
  const calls = await startCalls(dispatch);
  for (let count = 0; count < 2; count += 1) {
    await calls.answer(message('a', { operation: 'page.read' }), sender());
  }
  expect(dispatch).toHaveBeenCalledTimes(2);
});

test('a changing call does not start unless its id has been stored', async () => {
  const [storage, dispatch] = [newStorage(), vi.fn()];
  const calls = await startCalls(dispatch, storage);
  storage.sessionArea.set = () => Promise.reject(new Error('Full'));
  expect((await calls.answer(message('a'), sender())).type).toBe('failure');
  expect(dispatch).not.toHaveBeenCalled();
});

test("a card's question goes by the link that the call last came by", async () => {
  const started = Promise.withResolvers();
  const calls = await startCalls(
    (caller, ...rest) => (started.resolve(caller), forever(caller, ...rest)),
  );
  const [first, second, call] = [
    sender(),
    sender(),
    message('a', { session: sessionInfo({ canAsk: true }) }),
  ];
  const reply = calls.answer(call, first);
  void calls.answer(call, second);
  (await started.promise).tellHost('card', 'Sure?');
  expect([first.send.mock.calls.length, second.send.mock.calls.length]).toEqual([0, 1]);
  calls.cancel('a');
  expect((await reply).failure.code).toBe('CANCELLED');
});

test.each([
  [{ deadlineMs: 1 }, 'DEADLINE'],
  [{ protocol: 1 }, 'VERSION_MISMATCH'],
])('a call with %j ends in %s', async (more, code) => {
  expect(
    (await (await startCalls(forever)).answer(message('a', more), sender())).failure.code,
  ).toBe(code);
});
