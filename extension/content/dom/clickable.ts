import type { Box } from '../../view/nodes.ts';
import { areaOf, viewportBox } from './geometry.ts';

/** A listener on anything larger is there for what happens inside it. */
const MAX_LISTENER_SHARE = 0.4;

/** Only the page's own world sees its listeners. It answers by cancelling the event. */
function hasListener(element: Element, probeEvent: string): boolean {
  // An event that leaves a closed root would seem to come from its host.
  const composed = (element.getRootNode() as Partial<ShadowRoot>).mode !== 'closed';
  return !element.dispatchEvent(new Event(probeEvent, { composed, cancelable: true }));
}

export interface ClickEvidence {
  style: CSSStyleDeclaration;
  box: Box;
  parentCursor: string;
  probeEvent?: string;
}

function hasSignOfClicks(
  element: Element,
  { style, box, parentCursor, probeEvent }: ClickEvidence,
): boolean {
  if (element.matches('html, body') || (element instanceof HTMLLabelElement && element.control)) {
    return false;
  }
  // The cursor is inherited, so only the element that sets it counts.
  if (style.cursor === 'pointer' && parentCursor !== 'pointer') return true;
  if (areaOf(box) > areaOf(viewportBox()) * MAX_LISTENER_SHARE) return false;
  if (element.matches('[onclick], [onmousedown], [draggable=true]:not(img)')) return true;
  return probeEvent !== undefined && hasListener(element, probeEvent);
}

const seenClickable = new WeakSet<Element>();

/** Whether an element with no control's role is there to be clicked. */
export function looksClickable(element: Element, evidence: ClickEvidence): boolean {
  const isClickable = hasSignOfClicks(element, evidence);
  if (isClickable) seenClickable.add(element);
  return isClickable;
}

export function isKnownClickable(element: Element): boolean {
  return seenClickable.has(element) || element.matches('[onclick]');
}
