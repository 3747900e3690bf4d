import { Deadline } from '../../bridge/protocol/deadline.ts';
import { BrowserError, cancelled, hasCode } from '../../bridge/protocol/errors.ts';
import { MAX_CALL_MS } from '../../bridge/protocol/messages.ts';
import type { Observation } from '../../bridge/protocol/results.ts';
import type { ActionContext, AskHost } from '../actions/shared/action.ts';
import type { CallLimits } from '../engine/browser-channel.ts';
import { parseArguments } from './arguments.ts';
import { findAction } from './catalogue.ts';
import { wordChanges } from './change-text.ts';
import { asJson, type Envelope, failed, highestRefIn, succeeded } from './envelope.ts';
import { wordFailure } from './failure-text.ts';
import { promptOf, requireHostApproval } from './host-approval.ts';

/** What a host knows about one call. */
export interface Invocation extends Pick<
  ActionContext,
  'session' | 'askHost' | 'showImages' | 'workspace' | 'cwd' | 'onProgress' | 'isRun'
> {
  signal: AbortSignal;
  /** Whether an earlier result is still whole before the model. By default all are. */
  isWhole?: (text: string) => boolean;
  /** For a host that can ask only before a call has done anything. */
  askFirst?: AskHost;
  onWait?: CallLimits['onWait'];
  maxResultBytes?: number;
  /** How long the host lets a call wait for the person, beyond its own time. */
  personMs?: number;
  /** When the host stops listening, whatever time the config gives a call, and the words for that. */
  cutoff?: { at: number; reason: string };
}

export function wordEnvelope(envelope: Envelope): string {
  if (!envelope.ok) return wordFailure(envelope);
  return [
    findAction(envelope.action).render(envelope.result),
    ...wordChanges(envelope.changes),
  ].join('\n');
}

/** The usual advice, a longer timeoutMs, would not help. */
function cutOff(error: unknown, reason: string): unknown {
  if (!hasCode(error, 'DEADLINE')) return error;
  const hint =
    'Look at the page, and go on with what is left in another call. Do not repeat what ran.';
  return new BrowserError('DEADLINE', `${error.message} ${reason}`, { ...error.details, hint });
}

async function execute(name: string, given: unknown, invocation: Invocation): Promise<unknown> {
  const {
    isWhole = () => true,
    askFirst,
    onWait,
    maxResultBytes,
    personMs,
    cutoff,
    ...context
  } = invocation;
  const { session, signal, askHost } = context;
  const { config } = session.settings;
  const action = findAction(name);
  const args = parseArguments(name, action.args, action.translate?.(given) ?? given);
  const waitMs = action.waitMs?.(args) ?? (action.isLong ? config.maxWaitSeconds * 1000 : 0);
  if (waitMs > config.maxWaitSeconds * 1000) {
    const message = `One call can wait ${config.maxWaitSeconds} seconds, not ${waitMs / 1000}.`;
    throw new BrowserError('LIMIT_EXCEEDED', message, { hint: 'Wait in several calls.' });
  }
  await requireHostApproval(session, action, args, askFirst ?? askHost, signal);

  const deadline = Math.min(Date.now() + config.toolTimeoutMs + waitMs, cutoff?.at ?? Infinity);
  const latest = Math.min(Date.now() + MAX_CALL_MS, cutoff?.at ?? Infinity);
  const prompt = askHost && promptOf(askHost);
  const moving = new Deadline(deadline, personMs);
  const heldStates = session.held.usable(isWhole);
  const limits = (): CallLimits => ({
    signal,
    deadline: moving.at,
    personMs: moving.spareMs,
    prompt,
    onWait(wait) {
      moving.setWaiting(wait !== undefined);
      onWait?.(wait);
    },
    maxResultBytes,
    heldStates,
  });
  const stop = new AbortController();
  if (signal.aborted) throw cancelled();
  const cancel = (): void => stop.abort(cancelled());
  signal.addEventListener('abort', cancel);
  return action
    .run(args, {
      ...context,
      signal: stop.signal,
      get deadline() {
        return moving.at;
      },
      allowMore: (timeMs) => moving.moveOn(timeMs, latest),
      call: (operation, operationArgs, more) =>
        session.call(operation, operationArgs, { ...limits(), ...more }),
    })
    .catch((error: unknown) => {
      throw cutoff && Date.now() >= cutoff.at ? cutOff(error, cutoff.reason) : error;
    })
    .finally(() => signal.removeEventListener('abort', cancel));
}

function foldAndNote(
  observation: Observation,
  envelope: Envelope,
  { session: { held, settings }, signal, isWhole = () => true }: Invocation,
): void {
  const { mayFold } = observation;
  delete observation.mayFold;
  if (signal.aborted) return held.forget(observation.tab);
  const folded = mayFold && held.foldOf(observation, isWhole, settings.config.maxContextDeltas);
  if (folded) observation.folded = folded;
  held.note(observation, wordEnvelope(envelope));
}

/** Validates, dispatches and notes what the model is shown. It never throws. */
export async function runAction(
  name: string,
  args: unknown,
  invocation: Invocation,
): Promise<Envelope> {
  const envelope: Envelope = await execute(name, args, invocation).then(
    (result) => succeeded(name, result),
    (error: unknown) => failed(name, error, invocation.session.settings.prompts),
  );
  const outcome = envelope.ok ? envelope.result : envelope.error;
  const { observation } = outcome as { observation?: Observation };
  if (observation?.downloads) {
    observation.downloads = asJson(
      await invocation.session.downloads.collectAll(observation.downloads),
    );
  }
  // A host may throw a cancelled call's result away.
  const changes = invocation.signal.aborted ? [] : invocation.session.takeChanges();
  if (changes.length > 0) envelope.changes = asJson(changes);
  if (invocation.session.hasReadSensitive) envelope.sensitive = true;
  invocation.session.noteRef(highestRefIn(envelope));
  invocation.session.shown.note(envelope.ok ? { observation } : envelope.error);
  if (observation) foldAndNote(observation, envelope, invocation);
  return envelope;
}
