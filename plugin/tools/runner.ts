import { BrowserError, cancelled } from '../../bridge/protocol/errors.ts';
import type { Observation } from '../../bridge/protocol/results.ts';
import type { AskHost, OnProgress, ShowImages } from '../actions/shared/action.ts';
import type { AgentSession } from '../engine/agent-session.ts';
import { parseArguments } from './arguments.ts';
import { findAction } from './catalogue.ts';
import { wordChanges } from './change-text.ts';
import { asJson, type Envelope, failed, highestRefIn, succeeded } from './envelope.ts';
import { wordFailure } from './failure-text.ts';
import { promptOf, requireHostApproval } from './host-approval.ts';

/** What a host knows about one call. */
export interface Invocation {
  session: AgentSession;
  signal: AbortSignal;
  /** Whether an earlier result is still whole before the model. By default all are. */
  isWhole?: (text: string) => boolean;
  askHost?: AskHost;
  showImages?: ShowImages;
  workspace?: string;
  onProgress?: OnProgress;
  isRun?: boolean;
}

export function wordEnvelope(envelope: Envelope): string {
  if (!envelope.ok) return wordFailure(envelope);
  return [
    findAction(envelope.action).render(envelope.result),
    ...wordChanges(envelope.changes),
  ].join('\n');
}

async function execute(name: string, given: unknown, invocation: Invocation): Promise<unknown> {
  const {
    session,
    signal,
    isWhole = () => true,
    askHost,
    showImages,
    workspace,
    onProgress,
    isRun,
  } = invocation;
  const { config } = session.settings;
  const action = findAction(name);
  const args = parseArguments(name, action.args, action.translate?.(given) ?? given);
  const waitMs = action.waitMs?.(args) ?? (action.isLong ? config.maxWaitSeconds * 1000 : 0);
  if (waitMs > config.maxWaitSeconds * 1000) {
    const message = `One call can wait ${config.maxWaitSeconds} seconds, not ${waitMs / 1000}.`;
    throw new BrowserError('LIMIT_EXCEEDED', message, { hint: 'Wait in several calls.' });
  }
  await requireHostApproval(config, action, args, askHost);

  const deadline = Date.now() + config.toolTimeoutMs + waitMs;
  const prompt = askHost && promptOf(askHost);
  const limits = { signal, deadline, prompt, heldStates: session.held.usable(isWhole) };
  const stop = new AbortController();
  if (signal.aborted) throw cancelled();
  const cancel = (): void => stop.abort(cancelled());
  signal.addEventListener('abort', cancel);
  return action
    .run(args, {
      session,
      signal: stop.signal,
      deadline,
      askHost,
      onProgress,
      showImages,
      workspace,
      isRun,
      call: (operation, operationArgs) => session.call(operation, operationArgs, limits),
    })
    .finally(() => signal.removeEventListener('abort', cancel));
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
  if (observation) invocation.session.held.note(observation, wordEnvelope(envelope));
  return envelope;
}
