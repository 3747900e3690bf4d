import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { InputGuard, InputReceipt, Obstacle } from '../../messages/content.ts';
import type { ResolvedTarget, StepCall } from '../act/step.ts';
import { isDetachment } from '../debugger/refusals.ts';
import { attachDebugger, attachIfPossible } from '../page/admission.ts';

/** The content script's word races the debugger's acknowledgement, and may come second. */
const ARRIVAL_WAIT_MS = 100;

const arrivals = new Map<string, InputReceipt | undefined>();
const arrived = new Changes();

export type Delivered = Pick<InputReceipt, 'clickCompleted'>;

export function onArrival(receipt: InputReceipt): void {
  const { token } = receipt;
  if (!arrivals.has(token)) return;
  arrivals.set(token, { ...arrivals.get(token), ...receipt });
  arrived.notify();
}

async function sendAndVerify(
  call: StepCall,
  { frame }: ResolvedTarget,
  { token, clicks }: InputGuard & { token: string },
  send: () => Promise<unknown>,
): Promise<boolean> {
  let trouble: unknown;
  await call.tab.activity
    .whilePageResponds(send(), call.signal)
    .catch((error: unknown) => (trouble = error));
  const isTold = (): boolean => {
    const receipt = arrivals.get(token);
    return (
      receipt !== undefined && (!clicks || !receipt.hit || receipt.clickCompleted !== undefined)
    );
  };
  await arrived.until(isTold, ARRIVAL_WAIT_MS);
  const receipt = arrivals.get(token);
  if (receipt?.hit) {
    // Cut off between the press and the release, it is no click, and cannot be sent again either.
    if (isDetachment(trouble) && !isTold()) receipt.clickCompleted = false;
    return true;
  }
  // The page's handler froze it before the word got out.
  if (hasCode(trouble, 'DIALOG_OPEN') && !receipt) return true;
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
  target: ResolvedTarget,
  guard: InputGuard,
  send: () => Promise<unknown>,
): Promise<Obstacle | Delivered> {
  const { frame, handle } = target;
  const token = crypto.randomUUID();
  const expected = { ...guard, token };
  await attachDebugger(call);
  // Input meant for a frame can be routed to a document around it, which must then swallow it.
  const [obstacle] = await Promise.all([
    frame.ask(guard.replaces ? 'expectText' : 'expectGesture', { ...expected, handle }),
    ...frame.ancestors.map((outer) => outer.ask('expectGesture', expected)),
  ]);
  frame.assertGranted('act');
  arrivals.set(token, undefined);
  try {
    if (obstacle) return obstacle;
    const isHit = await sendAndVerify(call, target, expected, send);
    return isHit ? { clickCompleted: arrivals.get(token)?.clickCompleted } : { obstacle: 'moving' };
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
