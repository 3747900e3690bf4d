import { type Body, emit, listen, type Outgoing, type Verdict } from '../messages/changes.ts';

export interface Hold {
  verdict: Promise<Verdict>;
  /** The page has given up on it. Its verdict is then `refuse`. */
  withdraw(): void;
  /** It is over. With no status, it has failed. */
  end(status?: number): void;
}

export interface Open {
  claimedAt: number;
  verdict: Promise<Verdict>;
  settle(verdict: Verdict): void;
  /** Resolves once it has been refused or answered. */
  over: Promise<void>;
}

/** Those that are held, or on their way. */
export const open = new Map<string, Open>();
export const undecided = new Set<string>();

const series = crypto.getRandomValues(new Uint32Array(2)).join('');
let count = 0;
let describing = Promise.resolve();

export function listenForVerdicts(): void {
  listen('verdict', ({ id, verdict }) => open.get(id)?.settle(verdict));
}

/** Undefined if the request may go at once. `bodyOf` is called at once, and must copy what could change. */
export function hold(
  request: Omit<Outgoing, 'body'>,
  bodyOf: () => Body | undefined | Promise<Body | undefined>,
): Hold | undefined {
  const id = `${series}:${(count += 1)}`;
  if (emit('claim', { ...request, id })) return undefined;

  const [verdict, over] = [Promise.withResolvers<Verdict>(), Promise.withResolvers<void>()];
  const close = (): void => {
    open.delete(id);
    over.resolve();
  };
  const settle = (given: Verdict): void => {
    if (!undecided.delete(id)) return;
    verdict.resolve(given);
    // Only a request has an answer that the page gets to see.
    if (given === 'refuse' || request.transport !== 'request') close();
  };
  open.set(id, { claimedAt: Date.now(), verdict: verdict.promise, settle, over: over.promise });
  undecided.add(id);
  const body = (async () => bodyOf())().catch(() => ({ bytes: undefined }));
  // In the order of the claims, however long each body takes to read.
  describing = describing.then(async () => void emit('describe', { id, body: await body }));
  return {
    verdict: verdict.promise,
    withdraw() {
      if (!undecided.has(id)) return;
      settle('refuse');
      void describing.then(() => emit('withdraw', { id }));
    },
    end(status) {
      close();
      emit('outcome', { id, status });
    },
  };
}
