import { matchesWithFigures } from '../../view/words.ts';
import { isField } from './roles.ts';
import { isRendered, nodesUnder, parentOf } from './tree.ts';
import type { Work } from './work.ts';

function drawsText(element: Element): boolean {
  if (isField(element)) return false;
  if (element.checkVisibility({ opacityProperty: true })) return true;
  return isRendered(element) && getComputedStyle(element).opacity !== '0';
}

/** Whether the page draws the text, on screen or not. What is typed in a field does not count. */
export function* hasText({ text }: { text: string }): Work<boolean> {
  const [parts, seenParts]: [string[], string[]] = [[], []];
  for (const node of nodesUnder(document.documentElement, drawsText)) {
    yield node;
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
