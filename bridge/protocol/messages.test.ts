import fc from 'fast-check';
import { expect, test } from 'vitest';
import { pairingCode, parsePairingCode } from './installation.ts';
import {
  decode,
  fromBrowserSchema,
  fromRelaySchema,
  isTooLarge,
  MAX_MESSAGE_BYTES,
  toBrowserSchema,
  toRelaySchema,
} from './messages.ts';

const SCHEMAS = [toRelaySchema, fromRelaySchema, toBrowserSchema, fromBrowserSchema];
const CALL = {
  type: 'call',
  id: 'a',
  protocol: 1,
  operation: 'tab.list',
  args: {},
  deadlineMs: 1000,
  session: { name: 's', label: 'S', heldStates: [], highestRef: 0, maxContextDeltas: 8 },
};

test('no text but a message decodes', () => {
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: 'binary' }), fc.json()), (text) => {
      for (const schema of SCHEMAS) expect(decode(schema, text)).toBeUndefined();
    }),
  );
});

test('a call that is cut short is no call, and one with a field changed never gains a field', () => {
  const whole = JSON.stringify(CALL);
  expect(decode(toBrowserSchema, whole)).toEqual(CALL);
  const key = fc.oneof(fc.constantFrom(...Object.keys(CALL), '__proto__', 'grants'), fc.string());
  fc.assert(
    fc.property(fc.nat(whole.length - 1), key, fc.jsonValue(), (length, name, value) => {
      expect(decode(toBrowserSchema, whole.slice(0, length))).toBeUndefined();
      const decoded = decode(toBrowserSchema, JSON.stringify({ ...CALL, [name]: value }));
      expect(Object.keys(decoded ?? CALL).sort()).toEqual(Object.keys(CALL).sort());
    }),
  );
});

test('the size limit counts bytes', () => {
  const length = Math.floor(MAX_MESSAGE_BYTES / 2);
  expect([isTooLarge('a'.repeat(length)), isTooLarge('字'.repeat(length))]).toEqual([false, true]);
});

test('a pairing code outlasts wrapping, and any part of one is refused', () => {
  const pairing = { format: 1, port: 17_380, secret: 'Ab-_9'.repeat(9) };
  const code = pairingCode(pairing);
  fc.assert(
    fc.property(fc.nat(code.length - 1), (at) => {
      expect(parsePairingCode(` "${code.slice(0, at)}\r\n  ${code.slice(at)}" `)).toEqual(pairing);
      expect(parsePairingCode(code.slice(0, at))).toBeUndefined();
    }),
  );
});
