import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { Arrival, Expectancy, Obstacle } from '../../messages/content.ts';
import type { StepCall, Subject } from '../act/step.ts';
import { isDetachment } from '../debugger/refusals.ts';
import { attachDebugger, attachIfPossible } from '../page/admission.ts';

/** The content script's word races the debugger's acknowledgement, and may come second. */
const ARRIVAL_WAIT_MS = 100;

const arrivals = new Map<string, Arrival | undefined>();
const arrived = new Changes();

export type Delivered = Pick<Arrival, 'isWhole'>;

export function onArrival(arrival: Arrival): void {
  const { token } = arrival;
  if (!arrivals.has(token)) return;
  arrivals.set(token, { ...arrivals.get(token), ...arrival });
  arrived.notify();
}

async function sendAndVerify(
  call: StepCall,
  { frame }: Subject,
  { token, clicks }: Expectancy & { token: string },
  send: () => Promise<unknown>,
): Promise<boolean> {
  let trouble: unknown;
  await call.tab.activity
    .whilePageResponds(send(), call.signal)
    .catch((error: unknown) => (trouble = error));
  const isTold = (): boolean => {
    const arrival = arrivals.get(token);
    return arrival !== undefined && (!clicks || !arrival.hit || arrival.isWhole !== undefined);
  };
  await arrived.until(isTold, ARRIVAL_WAIT_MS);
  const arrival = arrivals.get(token);
  if (arrival?.hit) {
    // Cut off between the press and the release, it is no click, and cannot be sent again either.
    if (isDetachment(trouble) && !isTold()) arrival.isWhole = false;
    return true;
  }
  // The page's handler froze it before the word got out.
  if (hasCode(trouble, 'DIALOG_OPEN') && !arrival) return true;
  if (isDetachment(trouble)) await attachIfPossible(call);
  else if (trouble) throw BrowserError.from(trouble);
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
  expectancy: Expectancy,
  send: () => Promise<unknown>,
): Promise<Obstacle | Delivered> {
  const { frame, handle } = subject;
  const token = crypto.randomUUID();
  const expected = { ...expectancy, token };
  await attachDebugger(call);
  // Input meant for a frame can be routed to a document around it, which must then swallow it.
  const [obstacle] = await Promise.all([
    frame.ask(expectancy.replaces ? 'expectText' : 'expectGesture', { ...expected, handle }),
    ...frame.ancestors.map((outer) => outer.ask('expectGesture', expected)),
  ]);
  frame.assertGranted('act');
  arrivals.set(token, undefined);
  try {
    if (obstacle) return obstacle;
    const isHit = await sendAndVerify(call, subject, expected, send);
    return isHit ? { isWhole: arrivals.get(token)?.isWhole } : { obstacle: 'moving' };
  } catch (error) {
    if (arrivals.get(token)?.hit) return {};
    throw BrowserError.from(error).with({ outcomeUnknown: true });
  } finally {
    arrivals.delete(token);
    for (const outer of frame.ancestors) {
      outer.ask('concludeGesture', { token }).catch(() => undefined);
    }
  }
}

/** For a change that the content script makes itself: the page's handlers run before it answers. */
export async function changing<T>(change: Promise<T>, underDialog: T): Promise<T> {
  try {
    return await change;
  } catch (error) {
    if (hasCode(error, 'DIALOG_OPEN')) return underDialog;
    throw BrowserError.from(error).with({ outcomeUnknown: true });
  }
}
