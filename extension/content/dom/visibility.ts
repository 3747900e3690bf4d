import type { ContentResult } from '../../messages/content-methods.ts';
import { matchesWithFigures } from '../../view/words.ts';
import { editorContainer, isHelperField } from './editors.ts';
import { drawnBox, hasArea } from './geometry.ts';
import { elementOf } from './handles.ts';
import { isField, isNativeToggle } from './roles.ts';
import { isRendered, nodesUnder, parentOf } from './tree.ts';

export function isVisible(element: Element): boolean {
  if (isHelperField(element)) return false;
  if (editorContainer(element)) return true;
  if (element.checkVisibility({ visibilityProperty: true })) {
    const box = drawnBox(element);
    if (box.width > 0 && box.height > 0) return true;
  }
  const labels = isNativeToggle(element) ? [...(element.labels ?? [])] : [];
  return labels.some((label) => label.checkVisibility() && hasArea(label.getBoundingClientRect()));
}

/** A row that a style lays out as a grid has no box of its own. */
export function isShown(element: Element): boolean {
  return (
    isVisible(element) ||
    (getComputedStyle(element).display === 'contents' && [...element.children].some(isShown))
  );
}

export function elementsUnder(root: Element, includeHidden = false): Element[] {
  const nodes = nodesUnder(
    root,
    includeHidden ? undefined : (each) => isNativeToggle(each) || isRendered(each),
  );
  return nodes.filter((node) => node instanceof Element).toArray();
}

export function presence({ handle }: { handle: string }): ContentResult<'presence'> {
  const element = elementOf(handle);
  if (!element) return 'detached';
  return isVisible(element) ? 'visible' : 'hidden';
}

/** Whether the page draws the text, on screen or not. What is typed in a field does not count. */
export function hasText({ text }: { text: string }): boolean {
  const enter = (element: Element): boolean =>
    !isField(element) && isRendered(element) && getComputedStyle(element).opacity !== '0';
  const [parts, seenParts]: [string[], string[]] = [[], []];
  for (const node of nodesUnder(document.documentElement, enter)) {
    if (!(node instanceof Text) || !node.data.trim()) continue;
    const holder = parentOf(node);
    const isFolded = holder instanceof HTMLDetailsElement && !holder.open;
    if (!holder || isFolded) continue;
    const { visibility, position } = getComputedStyle(holder);
    if (visibility !== 'visible') continue;
    parts.push(node.data);
    if (position !== 'absolute' || holder.clientWidth > 1) seenParts.push(node.data);
  }
  // A view leaves out the words that are only for screen readers, which may stand within a phrase.
  return (
    matchesWithFigures(text, parts.join(' ')) ||
    (seenParts.length < parts.length && matchesWithFigures(text, seenParts.join(' ')))
  );
}
