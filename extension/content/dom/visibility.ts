import type { ContentResult } from '../../messages/content-methods.ts';
import { editorContainer, isHelperField } from './editors.ts';
import { drawnBox, hasArea } from './geometry.ts';
import { elementOf } from './handles.ts';
import { isNativeToggle } from './roles.ts';
import { isRendered, nodesUnder } from './tree.ts';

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

/** A box that is not drawn may be shown by its label. */
export function mayBeShown(element: Element): boolean {
  return isRendered(element) || isNativeToggle(element);
}

export function elementsUnder(root: Element, includeHidden = false): Element[] {
  const nodes = nodesUnder(root, includeHidden ? undefined : mayBeShown);
  return nodes.filter((node) => node instanceof Element).toArray();
}

export function presence({ handle }: { handle: string }): ContentResult<'presence'> {
  const element = elementOf(handle);
  if (!element) return 'detached';
  return isVisible(element) ? 'visible' : 'hidden';
}
