import { BridgeClient } from '../../bridge/client.ts';

/** A session that speaks the wire protocol itself. A call resolves with its result or its failure. */
export function wireSession(connection, more = {}) {
  const client = new BridgeClient(connection);
  const session = {
    name: crypto.randomUUID(),
    label: 'Test',
    heldStates: [],
    highestRef: 0,
    maxContextDeltas: 8,
    ...more,
  };
  return (name, args = {}, prompt = undefined) =>
    client
      .call(name, args, {
        session,
        prompt,
        signal: new AbortController().signal,
        deadline: Date.now() + 60_000,
      })
      .catch((error) => error.toFailure());
}
