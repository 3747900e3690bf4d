import type { Prompt } from '../../bridge/host-prompts.ts';
import { BrowserError, cancelled } from '../../bridge/protocol/errors.ts';
import { printArguments } from '../../bridge/protocol/secrets.ts';
import type { Action, AskHost } from '../actions/shared/action.ts';
import type { Config } from '../config/config.ts';

const MAX_REASON_CHARS = 1000;

/** Only the person's own Reject is a no. */
export function promptOf(askHost: AskHost): Prompt {
  return async (text, signal) => {
    const answer = await askHost(text, signal);
    if (answer === 'allowed-once') return 'yes';
    return answer === 'rejected' ? 'no' : 'unavailable';
  };
}

/** The host logs its prompts. */
function reasonFor(action: Action, args: unknown): string {
  const shown = printArguments(args);
  const cut = shown.length > MAX_REASON_CHARS ? `… (${shown.length} characters in all)` : '';
  return `${action.name} ${shown.slice(0, MAX_REASON_CHARS)}${cut}`;
}

/** The prompt that `approvalMode` adds, on top of whatever the extension asks. */
export async function requireHostApproval(
  { approvalMode }: Config,
  action: Action,
  args: unknown,
  askHost: AskHost | undefined,
): Promise<void> {
  if (approvalMode === 'off' || (approvalMode === 'mutating' && action.effect === 'read')) return;
  const answer = (await askHost?.(reasonFor(action, args))) ?? 'unavailable';
  if (answer === 'allowed-once') return;
  if (answer === 'cancelled') throw cancelled();
  if (answer === 'rejected') {
    throw new BrowserError('USER_DENIED', `The user refused ${action.name} in DSH.`);
  }
  throw new BrowserError(
    'APPROVAL_UNAVAILABLE',
    `approvalMode is "${approvalMode}", and this session cannot show DSH's prompt. Nobody was asked.`,
    {
      hint: 'Ask the user to run the task in a session with prompts, or to set approvalMode: off.',
    },
  );
}
