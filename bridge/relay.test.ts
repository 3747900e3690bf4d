import { once } from 'node:events';
import { afterEach, beforeEach, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { AgentConnection } from './agent-connection.ts';
import { BridgeClient } from './client.ts';
import { newPairing } from './pairing.ts';
import { CLOSE_REFUSED, prove } from './protocol/handshake.ts';
import { EXTENSION_ORIGIN, relayUrl } from './protocol/installation.ts';
import { PROTOCOL_VERSION } from './protocol/messages.ts';
import { RelayLink } from './protocol/relay-link.ts';
import { Relay } from './relay.ts';

const VERSIONED = { id: 'one', protocol: PROTOCOL_VERSION, version: '1.0.0' };
const AGENT = { ...VERSIONED, role: 'agent', hostOrigins: [] };
const BROWSER = { ...VERSIONED, role: 'browser', name: 'chrome', boot: 'first', installedAt: 1 };

let relay;

beforeEach(async () => {
  relay = await Relay.host(newPairing(0));
});
afterEach(() => relay.close());

const dial = (headers = {}) => new WebSocket(relayUrl(relay.pairing.port), { headers });

/** Goes through the handshake, and resolves with how it ended. */
async function shakeHands({ pairing = relay.pairing, peer = AGENT, proofOf = undefined }) {
  const socket = dial();
  await once(socket, 'open');
  const peerNonce = crypto.randomUUID();
  socket.send(JSON.stringify({ type: 'hello', nonce: peerNonce }));
  const challenge = JSON.parse((await once(socket, 'message'))[0]);
  const claim = { prover: 'agent', peerNonce, relayNonce: challenge.nonce };
  const proof = proofOf?.(challenge) ?? (await prove(pairing, claim));
  socket.send(JSON.stringify({ type: 'answer', proof, peer }));
  return new Promise((resolve) => {
    socket.once('message', () => resolve('admitted')).once('close', resolve);
  });
}

function joinAsBrowser(peer, onMessage = () => undefined) {
  const events = { onPeers: () => undefined, onEnd: () => undefined, onMessage };
  return new RelayLink(dial({ origin: EXTENSION_ORIGIN }), relay.pairing, peer, events);
}

function call(operation, args, { signal = new AbortController().signal } = {}) {
  const connection = new AgentConnection({ pairing: async () => relay.pairing });
  onTestFinished(() => connection.close());
  const session = { name: 's', label: 's', heldStates: [], highestRef: 0, maxContextDeltas: 8 };
  return new BridgeClient(connection).call(operation, args, {
    session,
    signal,
    deadline: Date.now() + 20_000,
  });
}

test.each([
  ['a web page', { origin: 'https://example.com' }],
  ['a page on loopback', { origin: 'http://127.0.0.1:3000' }],
  ['a sandboxed page', { origin: 'null' }],
  ['another extension', { origin: `chrome-extension://${'a'.repeat(32)}` }],
  ['a wrong Host', { host: 'rebound.example' }],
  ['the extension under a wrong Host', { host: 'rebound.example', origin: EXTENSION_ORIGIN }],
])('refuses %s', async (_who, headers) => {
  await expect(once(dial(headers), 'open')).rejects.toThrow('403');
});

test('admits the secret, and nothing else', async () => {
  expect(await shakeHands({})).toBe('admitted');
  expect(await shakeHands({ pairing: newPairing(relay.pairing.port) })).toBe(CLOSE_REFUSED);
  expect(await shakeHands({ pairing: { ...relay.pairing, port: 1 } })).toBe(CLOSE_REFUSED);
  expect(await shakeHands({ proofOf: (challenge) => challenge.proof })).toBe(CLOSE_REFUSED);
  expect(await shakeHands({ peer: BROWSER })).toBe(CLOSE_REFUSED);
});

test('outlives a peer that sends no JSON', async () => {
  const socket = dial();
  await once(socket, 'open');
  socket.send(Buffer.from([0, 255]));
  expect((await once(socket, 'close'))[0]).toBe(CLOSE_REFUSED);
  expect(await shakeHands({})).toBe('admitted');
});

test('a browser of another protocol is sent no call', async () => {
  const received = [];
  joinAsBrowser({ ...BROWSER, protocol: PROTOCOL_VERSION + 1 }, (_from, body) =>
    received.push(body),
  );
  await expect(call('tab.list', {})).rejects.toMatchObject({ code: 'VERSION_MISMATCH' });
  expect(received).toEqual([]);
});

test('a call whose link broke is sent again under the same id', async () => {
  const ids = [];
  const first = joinAsBrowser(BROWSER, (_from, { id }) => {
    ids.push(id);
    first.close();
    const second = joinAsBrowser(BROWSER, (from, again) => {
      ids.push(again.id);
      second.send(from, { type: 'result', id, result: { tabs: [], closed: [] } });
    });
  });
  await call('tab.close', {});
  expect(ids).toEqual([ids[0], ids[0]]);
});

test('a changing call is not sent to a browser that has restarted since', async () => {
  const received = [];
  const first = joinAsBrowser(BROWSER, () => {
    first.close();
    joinAsBrowser({ ...BROWSER, boot: 'second' }, (_from, body) => received.push(body));
  });
  await expect(call('tab.close', {})).rejects.toMatchObject({ code: 'OUTCOME_UNKNOWN' });
  expect(received).toEqual([]);
});

test('origins that the host learns of during the handshake are announced', async () => {
  let announced;
  const events = {
    onPeers: (peers) => (announced = peers.flatMap(({ peer }) => peer.hostOrigins)),
    onEnd: () => undefined,
    onMessage: () => undefined,
  };
  const browser = new RelayLink(dial({ origin: EXTENSION_ORIGIN }), relay.pairing, BROWSER, events);
  let origins = [];
  const connection = new AgentConnection({
    pairing: async () => relay.pairing,
    hostOrigins() {
      if (origins.length > 0) return origins;
      queueMicrotask(() => {
        origins = ['http://127.0.0.1:1'];
        connection.relink();
      });
      return [];
    },
  });
  onTestFinished(() => Promise.all([connection.close(), browser.close()]));
  await expect.poll(() => announced, { timeout: 10_000 }).toEqual(['http://127.0.0.1:1']);
});
