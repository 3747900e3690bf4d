// Which elements get a ref in a view, and under what role.
import { type ClickEvidence, noteClickable, pressesOn } from '../dom/clickable.ts';
import { labelledShapeIn } from '../dom/drawings.ts';
import { nameOf } from '../dom/names.ts';
import { isVisual } from '../dom/roles.ts';
import { isTitledIcon } from '../dom/shown-names.ts';
import { MIN_PICTURE_PX } from './controls.ts';
import { itemsOf } from './delegation.ts';
import type { Scope } from './scope.ts';

/** It also tells `scope`, which is for the element's children, which of them are items or mere parts. */
function isClickable(element: Element, evidence: ClickEvidence, scope: Scope): boolean {
  if (scope.ownParts?.includes(element)) return false;
  const isItem = scope.isItem?.(element) === true;
  // A list of files may hold further lists.
  if (isItem && element.localName !== 'li') scope.isItem = undefined;
  const presses = pressesOn(element, evidence);
  const drawn = labelledShapeIn(element);
  if (drawn) {
    const parts = [drawn.shape, drawn.label];
    const isPressed = (part: Element): boolean =>
      pressesOn(part, {
        ...evidence,
        style: getComputedStyle(part),
        parentCursor: evidence.style.cursor,
      }) === 'self';
    scope.ownParts = parts;
    return (
      isItem || presses === 'self' || evidence.style.cursor === 'pointer' || parts.some(isPressed)
    );
  }
  const mayHoldItems = presses ?? (isItem && element.localName !== 'li');
  const items = mayHoldItems && !element.matches('[draggable=true]') && itemsOf(element);
  if (!items) return isItem || presses === 'self';
  if (presses === 'self') noteClickable(element);
  scope.isItem = items;
  return false;
}

/** For an element that has no control's role. */
export function givenRoleOf(
  element: Element,
  role: string,
  evidence: ClickEvidence,
  scope: Scope,
): string | undefined {
  if (!scope.inControl && !scope.muted && isClickable(element, evidence, scope)) {
    noteClickable(element);
    return isVisual(role) ? role : 'clickable';
  }
  if (!isVisual(role)) return !scope.inControl && isTitledIcon(element) ? 'img' : undefined;
  const { left, top, right, bottom } = evidence.box;
  const isLarge = Math.min(right - left, bottom - top) >= MIN_PICTURE_PX;
  return role !== 'img' || isLarge || nameOf(element, role) ? role : undefined;
}
