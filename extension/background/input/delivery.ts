import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { InputGuard, InputReceipt, Obstacle } from '../../messages/content.ts';
import { isDetachment } from '../debugger/refusals.ts';
import { attachDebugger, attachIfPossible } from '../page/attach.ts';
import { callContent } from '../page/frame.ts';
import type { ReadablePage } from '../page/page.ts';
import type { ResolvedTarget } from './target.ts';

/** The content script's word races the debugger's acknowledgement, and may come second. */
const RECEIPT_WAIT_MS = 100;

/** With `isExpected`, the page has been told of it as one of the keys that follow another. */
export type Guard = InputGuard & { token?: string; isExpected?: boolean };
export type Delivered = Pick<InputReceipt, 'clickCompleted' | 'hasOldValue'>;

async function sendAndVerify(
  page: ReadablePage,
  { frame }: ResolvedTarget,
  { token, clicks }: InputGuard & { token: string },
  send: () => Promise<unknown>,
): Promise<boolean> {
  const { receipts } = page.stores;
  let trouble: unknown;
  await page.tab.activity
    .whilePageResponds(send(), page.signal)
    .catch((error: unknown) => (trouble = error));
  const isTold = (): boolean => {
    const receipt = receipts.get(token);
    return (
      receipt !== undefined && (!clicks || !receipt.hit || receipt.clickCompleted !== undefined)
    );
  };
  await receipts.changes.until(isTold, RECEIPT_WAIT_MS);
  const receipt = receipts.get(token);
  if (receipt?.hit) {
    // Cut off between the press and the release, it is no click, and cannot be sent again either.
    if (isDetachment(trouble) && !isTold()) receipt.clickCompleted = false;
    return true;
  }
  // The page's handler froze it before the word got out.
  if (hasCode(trouble, 'DIALOG_OPEN') && !receipt) return true;
  if (isDetachment(trouble)) await attachIfPossible(page);
  else if (trouble) throw BrowserError.from(trouble);
  const verdict = await callContent(frame, 'read', 'concludeGesture', { token });
  // With a receipt, a document around the frame has swallowed it.
  if (verdict === 'unknown' && !receipt) {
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
  page: ReadablePage,
  target: ResolvedTarget,
  { token = crypto.randomUUID(), isExpected, ...guard }: Guard,
  send: () => Promise<unknown>,
): Promise<Obstacle | Delivered> {
  const { frame, handle } = target;
  const { receipts } = page.stores;
  const { isShared } = page.tab.record;
  const expected = { ...guard, token, isShared, sent: isShared ? guard.sent : undefined };
  if (!isExpected) await attachDebugger(page);
  frame.assertGranted('act');
  // Input meant for a frame can be routed to a document around it, which must then swallow it.
  const [obstacle] = isExpected
    ? []
    : await Promise.all([
        guard.replaces
          ? callContent(frame, 'act', 'expectText', { ...expected, handle })
          : callContent(frame, 'read', 'expectGesture', { ...expected, handle }),
        ...frame.ancestors.map((outer) =>
          callContent(outer, 'read', 'expectGesture', { ...expected, following: undefined }),
        ),
      ]);
  frame.assertGranted('act');
  receipts.expect(token);
  try {
    if (obstacle) return obstacle;
    const isHit = await sendAndVerify(page, target, expected, send);
    const { clickCompleted, hasOldValue } = receipts.get(token) ?? {};
    return isHit ? { clickCompleted, hasOldValue } : { obstacle: 'moving' };
  } catch (error) {
    if (receipts.get(token)?.hit) return {};
    throw BrowserError.from(error).with({ outcomeUnknown: true });
  } finally {
    receipts.remove(token);
    for (const outer of isExpected || guard.following ? [] : frame.ancestors) {
      callContent(outer, 'read', 'concludeGesture', { token }).catch(() => undefined);
    }
  }
}
