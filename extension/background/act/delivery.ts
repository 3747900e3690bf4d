import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { Arrival, Gesture, Obstacle } from '../../messages/content.ts';
import type { StepCall, Subject } from './step.ts';

/** The content script's word races the debugger's acknowledgement, and may come second. */
const ARRIVAL_WAIT_MS = 100;

const arrivals = new Map<string, boolean | undefined>();
const arrived = new Changes();

export function onArrival({ token, hit }: Arrival): void {
  if (!arrivals.has(token)) return;
  arrivals.set(token, hit);
  arrived.notify();
}

async function sendAndVerify(
  call: StepCall,
  { frame }: Subject,
  token: string,
  send: () => Promise<unknown>,
): Promise<boolean> {
  let trouble: unknown;
  await call.tab.activity
    .unlessDialog(send(), call.signal)
    .catch((error: unknown) => (trouble = error));
  await arrived.until(() => arrivals.get(token) !== undefined, ARRIVAL_WAIT_MS);
  if (arrivals.get(token)) return true;
  // The page's handler froze it before the word got out.
  if (hasCode(trouble, 'DIALOG_OPEN') && arrivals.get(token) === undefined) return true;
  if (trouble) throw BrowserError.from(trouble);

  const verdict = await frame.ask('concludeGesture', { token });
  if (verdict === 'unknown') {
    throw new BrowserError(
      'OUTCOME_UNKNOWN',
      'The input was sent, and the page hid where it landed.',
    );
  }
  return verdict === 'hit';
}

/**
 * Sends trusted input and confirms that it reached the subject. An obstacle means that it
 * certainly reached nothing, so it may be sent again. Any doubt is an unknown outcome.
 */
export async function deliver(
  call: StepCall,
  subject: Subject,
  gesture: Gesture,
  send: () => Promise<unknown>,
): Promise<Obstacle | null> {
  const { frame, handle } = subject;
  const token = crypto.randomUUID();
  // Input meant for a frame can be routed to a document around it, which must then swallow it.
  await Promise.all([
    frame.ask('expectGesture', { token, gesture, handle }),
    ...frame.ancestors.map((outer) => outer.ask('expectGesture', { token, gesture })),
  ]);
  frame.assertGranted('act');

  arrivals.set(token, undefined);
  try {
    return (await sendAndVerify(call, subject, token, send)) ? null : { obstacle: 'moving' };
  } catch (error) {
    if (arrivals.get(token)) return null;
    throw BrowserError.from(error).with({ outcomeUnknown: true });
  } finally {
    arrivals.delete(token);
    for (const outer of frame.ancestors) {
      outer.ask('concludeGesture', { token }).catch(() => undefined);
    }
  }
}
