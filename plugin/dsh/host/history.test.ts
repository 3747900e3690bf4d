import { expect, test } from 'vitest';
import { stubStaleResults } from './history.ts';

const text = (words) => [{ type: 'text', text: words }];
const wrapped = (words) => ({
  role: 'user',
  content: [{ type: 'tool-result', toolCallId: 'c', content: text(words) }],
});
const bare = (words) => ({ role: 'tool', toolCallId: 'c', content: text(words) });
const meter = { estimateMessage: () => 7 };

/** A double of a session: an old view of ours, another tool's result, and a view not yet seen. */
function sessionOf(messageOf, reader) {
  const ours = {
    type: 'tool/result',
    data: {
      message: messageOf('x'.repeat(6000)),
      meta: { chromeAgent: { title: '', stub: 'Stub' } },
    },
  };
  const events = [
    ours,
    { type: 'tool/result', data: { message: ours.data.message } },
    { type: 'assistant/message' },
    ours,
  ];
  const appended = [];
  const access = reader === 'events' ? { events } : { eventAt: (seq) => events[seq] };
  return {
    ...access,
    appended,
    surface: { nodes: [0, 1, 2, 3] },
    append: (...entry) => appended.push(entry),
  };
}

test.each([
  ['0.1.0-rc.8', 'events', wrapped, { start: 0, end: 0 }],
  ['0.1.2-rc.1', 'eventAt', wrapped, { start: 0, end: 0 }],
  ['0.1.5-rc.2', 'eventAt', wrapped, { startSeq: 0, endSeq: 0 }],
  ['0.2.2', 'eventAt', bare, { startSeq: 0, endSeq: 0 }],
])('%s gets its own spelling of a replacement', (version, reader, messageOf, range) => {
  const session = sessionOf(messageOf, reader);
  stubStaleResults(session, meter, version, 1000);
  expect(session.appended).toEqual([
    ['compaction/prune', expect.objectContaining({ shadowedSeqs: [0], shadowedTokenCount: 7 })],
    [
      'tool/result',
      expect.objectContaining({ message: messageOf('Stub') }),
      { surfaceOp: { op: 'replace', ...range }, sourceEventSeqs: [0] },
    ],
  ]);
});

test.each([
  ['0.3.0', meter],
  [undefined, meter],
  ['0.2.0', undefined],
])('version %s with meter %j is left alone', (version, given) => {
  const session = sessionOf(bare, 'eventAt');
  expect(() => stubStaleResults(session, given, version, 1000)).toThrow('no shape that is known');
  expect(session.appended).toEqual([]);
});
