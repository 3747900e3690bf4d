import { quote, shorten } from '../../../bridge/protocol/text.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { elementOf } from '../dom/handles.ts';
import { drawnText } from '../dom/names.ts';
import { seenText } from '../dom/seen-text.ts';
import { contains, elementAt, selfAndAncestors } from '../dom/tree.ts';
import { takeEffects, watchEffects } from './effects.ts';

const MAX_NAME_CHARS = 60;

let wordMove = (): string | undefined => undefined;
let droppedOn: string | undefined;
let watching = new AbortController();

/** Its box as if nothing around it were scrolled. */
function placeOf(element: Element): DOMRect {
  const box = DOMRect.fromRect(element.getBoundingClientRect());
  for (const { scrollLeft, scrollTop } of selfAndAncestors(element).drop(1)) {
    box.x += scrollLeft;
    box.y += scrollTop;
  }
  return box;
}

/** Returns the function that says how the element has moved since, if it has. */
function watchPlace(element: Element): () => string | undefined {
  const valueOf = (): unknown => Reflect.get(element, 'value') ?? element.ariaValueNow;
  const { parentNode, previousElementSibling } = element;
  const [before, value] = [placeOf(element), valueOf()];
  return () => {
    if (!element.isConnected) return 'it has left its place';
    if (
      element.parentNode !== parentNode ||
      element.previousElementSibling !== previousElementSibling
    ) {
      const after = element.previousElementSibling && seenText(element.previousElementSibling).seen;
      const place = after
        ? `after ${quote(shorten(after, MAX_NAME_CHARS))}`
        : element.previousElementSibling
          ? 'elsewhere'
          : 'first';
      if (!(element instanceof SVGElement)) return `it now stands ${place}`;
    }
    if (valueOf() !== value) return 'its value has changed';
    const now = placeOf(element);
    const [x, y] = [now.x - before.x, now.y - before.y].map(Math.round);
    if (x || y) return `it moved by ${x}, ${y}`;
    const [width, height] = [now.width, now.height].map(Math.round);
    const isResized =
      Math.abs(now.width - before.width) + Math.abs(now.height - before.height) >= 1;
    return isResized ? `it is now ${width}×${height}` : undefined;
  };
}

export function watchDrag({ handle, end }: ContentArgs<'watchDrag'>): null {
  const element = elementOf(handle);
  if (!element) return null;

  if (end === 'source') {
    wordMove = watchPlace(element);
    watchEffects(element);
    return null;
  }
  // The destination is watched first, and starts a new drag.
  wordMove = () => undefined;
  droppedOn = undefined;
  watchEffects(element);
  const onDrop = (event: DragEvent): void => {
    const hit = elementAt(event.clientX, event.clientY);
    if (!event.isTrusted || !hit || !contains(element, hit)) return;
    const text = drawnText(hit, MAX_NAME_CHARS);
    droppedOn = text === drawnText(element, MAX_NAME_CHARS) ? '' : text;
  };
  watching.abort();
  watching = new AbortController();
  addEventListener('drop', onDrop, { capture: true, signal: watching.signal });

  return null;
}

export function dragHadEffect(): ContentResult<'dragHadEffect'> {
  watching.abort();
  const effect = { move: wordMove(), droppedOn, ...takeEffects() };
  [wordMove, droppedOn] = [() => undefined, undefined];
  return effect;
}
