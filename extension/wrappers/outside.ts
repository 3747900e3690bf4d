// Tells the worker what a page asks of Chrome, and learns whether that is the agent's doing or the person's.
import { emit, listen } from '../messages/changes.ts';
import { OUTSIDE_BINDING, type OutsideRequest } from '../messages/outside.ts';
import { sleep } from './wrap.ts';

/** Resolves with whether it is the agent's doing. */
export type Report = (request: OutsideRequest) => Promise<boolean>;

const SHARED = Symbol.for('dsh-chrome-agent:reporter');
/** A debugger that has detached never answers. */
const ANSWER_WAIT_MS = 3000;

const waiting = new Map<string, (isAgents: boolean) => void>();
let binding: ((message: string) => void) | undefined;
let hasHadInput = false;
let count = 0;

function answerTo(send: (id: string) => unknown): Promise<boolean> {
  const id = String((count += 1));
  return new Promise<boolean>((resolve) => {
    waiting.set(id, resolve);
    send(id);
  }).finally(() => waiting.delete(id));
}

const byMessenger: Report = (request) => answerTo((id) => emit('outside', { id, request }));

const byDebugger: Report = (request) =>
  answerTo((id) => {
    binding?.(JSON.stringify({ id, request }));
    void sleep(ANSWER_WAIT_MS).then(() => waiting.get(id)?.(false));
  });

/** Undefined if it is certainly the person's doing, which must not wait for anything. */
export function reporter(): Report | undefined {
  // A frame that a click makes has no messenger yet, and has not seen whose click it was.
  const owner = hasHadInput ? undefined : frameElement?.ownerDocument.defaultView;
  const ownersReporter = owner && (Reflect.get(owner, SHARED) as typeof reporter | undefined);
  if (ownersReporter) return ownersReporter();
  if (!emit('whose', {})) return byMessenger;
  // Each input of the agent's comes with a messenger.
  return binding && !hasHadInput ? byDebugger : undefined;
}

/** The debugger adds it each time that it attaches. The page is not to see it. */
export function takeBinding(): void {
  binding = (Reflect.get(window, OUTSIDE_BINDING) as typeof binding) ?? binding;
  Reflect.deleteProperty(window, OUTSIDE_BINDING);
}

export function listenForAnswers(): void {
  Object.defineProperty(window, SHARED, { value: reporter });
  listen('outsideAnswer', ({ id, isAgents }) => waiting.get(id)?.(isAgents));
  for (const type of ['pointerdown', 'keydown']) {
    addEventListener(type, ({ isTrusted }) => (hasHadInput ||= isTrusted), true);
  }
}
