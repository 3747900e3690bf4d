import type { Box } from '../../view/nodes.ts';
import { areaOf, viewportBox } from './geometry.ts';
import { hasClickListener } from './probes.ts';
import { DIALOGS } from './selectors.ts';

/** A listener on anything larger is there for what happens inside it. */
const MAX_LISTENER_SHARE = 0.4;
const DRAG_CURSOR = /^(move|grab|all-scroll)$|-resize$/;

export interface ClickEvidence {
  style: CSSStyleDeclaration;
  box: Box;
  parentCursor: string;
  /** Whether the page may be asked for its listeners. */
  asksPage: boolean;
}

/** The cursor is inherited, so only the element that sets it counts. */
function setsCursor({ style: { cursor }, parentCursor }: ClickEvidence): boolean {
  return cursor !== parentCursor && (cursor === 'pointer' || DRAG_CURSOR.test(cursor));
}

/** A dialog has up to eight handles for its size, and the one in its corner does for all. */
function isSpareHandle(element: Element, cursor: string): boolean {
  if (!cursor.endsWith('-resize') || cursor === 'se-resize') return false;
  if (!element.parentElement?.matches(DIALOGS)) return false;
  return [...element.parentElement.children].some(
    (sibling) => getComputedStyle(sibling).cursor === 'se-resize',
  );
}

/** For an element with no control's role: whether presses go to it, or only to something inside it. */
export function pressesOn(
  element: Element,
  evidence: ClickEvidence,
): 'self' | 'inside' | undefined {
  if (element.matches('html, body') || (element instanceof HTMLLabelElement && element.control)) {
    return undefined;
  }
  if (isSpareHandle(element, evidence.style.cursor)) return undefined;
  if (setsCursor(evidence)) return 'self';
  const isHandled =
    element.matches('[onclick], [onmousedown], [draggable=true]:not(img)') ||
    (evidence.asksPage && hasClickListener(element));
  if (!isHandled) return undefined;
  return areaOf(evidence.box) > areaOf(viewportBox()) * MAX_LISTENER_SHARE ? 'inside' : 'self';
}

/** What a drag of it looks as if it would do. */
export function dragOf(element: Element): 'moves' | 'resizes' | undefined {
  const { cursor } = getComputedStyle(element);
  if (cursor.endsWith('-resize')) return 'resizes';
  return element.matches('[draggable=true]') || DRAG_CURSOR.test(cursor) ? 'moves' : undefined;
}

const seenClickable = new WeakSet<Element>();

export function noteClickable(element: Element): void {
  seenClickable.add(element);
}

export function isKnownClickable(element: Element): boolean {
  return seenClickable.has(element) || element.matches('[onclick]');
}
