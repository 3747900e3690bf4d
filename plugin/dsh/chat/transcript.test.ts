import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyEdits } from '../../../bridge/protocol/chat.ts';
import { Transcript } from './transcript.ts';

const newTranscript = () =>
  new Transcript({ actionOf: () => 'target.open', rowOf: () => undefined });
const message = (id) => ({ prompt: { id, text: id } });
const queued = (id) => ({ type: 'queue', name: 'q', start: 0, removed: 0, added: [message(id)] });
const TAKEN = { type: 'queue', name: 'q', start: 0, removed: 1, added: [] };
const START = { type: 'turnStart', turn: 1 };

function shown(entries) {
  const transcript = newTranscript();
  for (const entry of entries) transcript.add(entry);
  transcript.close();
  return [...transcript.items.values()].map(({ kind, state, reason, text }) =>
    [kind, state ?? reason ?? text].join(' '),
  );
}

test.each([
  ['still in the queue', [queued('a')], ['prompt dropped']],
  ['taken, and not heard', [queued('a'), START, TAKEN], ['prompt dropped', 'end interrupted']],
  [
    'heard',
    [queued('a'), START, TAKEN, { type: 'heard', message: message('a') }],
    ['prompt heard', 'end interrupted'],
  ],
  ['removed while no turn ran', [queued('a'), TAKEN], ['prompt dropped']],
])('after a crash, a prompt that was %s says so', (_name, entries, items) => {
  expect(shown(entries)).toEqual(items);
});

test('a call with no result is unknown, and half an answer is not shown as one', () => {
  const call = { type: 'call', id: 'c', tool: 'open', args: '{"url' };
  expect(shown([START, call, { type: 'piece', step: '1.2', text: 'Half' }])).toEqual([
    'step unknown',
    'end interrupted',
  ]);
});

test('a retry takes the pieces away, and leaves a whole answer', () => {
  const [piece, retry] = [
    (text) => ({ type: 'piece', step: '1.1', text }),
    { type: 'retry', step: '1.1' },
  ];
  const transcript = newTranscript();
  for (const entry of [START, piece('Old'), retry, piece('N'), piece('ew')]) transcript.add(entry);
  expect([...transcript.items.values()]).toMatchObject([{ text: 'New', isPartial: true }]);
  for (const entry of [{ type: 'answer', step: '1.1', text: 'New!' }, retry]) transcript.add(entry);
  expect([...transcript.items.values()]).toEqual([
    { kind: 'answer', id: 'answer:1.1', text: 'New!' },
  ]);
});

test('a panel that opens at any point and follows the edits shows the same, however entries repeat', () => {
  const id = fc.constantFrom('a', 'b');
  const entry = fc.oneof(
    id.map(queued),
    fc.constantFrom(TAKEN, START, { type: 'turnEnd', turn: 1, reason: 'stopped' }),
    id.map((each) => ({ type: 'heard', message: message(each) })),
    fc.record({ type: fc.constantFrom('piece', 'answer', 'retry'), step: id, text: fc.string() }),
    fc
      .record({ type: fc.constantFrom('call', 'result'), id })
      .map((each) => ({ ...each, tool: 't', args: '', text: '' })),
  );
  fc.assert(
    fc.property(
      fc.array(entry, { maxLength: 30 }),
      fc.nat(30),
      fc.nat(30),
      (given, openedAt, repeated) => {
        const entries = given.map((each, seq) => ({ ...each, seq }));
        const [whole, followed] = [newTranscript(), newTranscript()];
        for (const each of entries) whole.add(each);
        for (const each of entries.slice(0, openedAt)) followed.add(each);
        const items = new Map(structuredClone([...followed.items]));
        for (const each of entries.slice(Math.min(openedAt, repeated))) {
          applyEdits(items, followed.add(each));
        }
        expect([...items]).toEqual([...whole.items]);
      },
    ),
  );
});
