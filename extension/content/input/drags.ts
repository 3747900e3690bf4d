import { quote, shorten } from '../../../bridge/protocol/text.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { elementOf } from '../dom/handles.ts';
import { drawnText } from '../dom/names.ts';
import { seenText } from '../dom/seen-text.ts';
import { contains, elementAt, selfAndAncestors } from '../dom/tree.ts';
import { takeEffects, watchEffects } from './effects.ts';

const MAX_NAME_CHARS = 60;
const MAX_CLIMB = 6;
const MIN_MOVE_PX = 3;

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

function wordPlace({ previousElementSibling: before, nextElementSibling: after }: Element): string {
  const [word, neighbour] = before && seenText(before).seen ? ['after', before] : ['before', after];
  const text = neighbour && seenText(neighbour).seen;
  return text ? `${word} ${quote(shorten(text, MAX_NAME_CHARS))}` : 'elsewhere';
}

/** Returns the function that says how the element has moved since, if it has. */
function watchPlace(element: Element): () => string | undefined {
  const valueOf = (): unknown => Reflect.get(element, 'value') ?? element.ariaValueNow;
  // What is grasped may be only the handle or the title of what moves.
  const items = selfAndAncestors(element)
    .take(element instanceof SVGElement ? 0 : MAX_CLIMB)
    .map((item) => ({ item, parent: item.parentNode, before: item.previousElementSibling }))
    .toArray();
  const [before, value] = [placeOf(element), valueOf()];
  return () => {
    if (!element.checkVisibility()) return 'it has left its place';
    const moved = items.find(
      ({ item, parent, before }) =>
        item.parentNode !== parent ||
        (item.previousElementSibling !== before && before?.isConnected !== false),
    );
    if (moved) return `it now stands ${wordPlace(moved.item)}`;
    if (valueOf() !== value) return 'its value has changed';
    const now = placeOf(element);
    const [x = 0, y = 0] = [now.x - before.x, now.y - before.y].map(Math.round);
    if (Math.hypot(x, y) >= MIN_MOVE_PX) return `it moved by ${x}, ${y}`;
    const isResized =
      Math.hypot(now.width - before.width, now.height - before.height) >= MIN_MOVE_PX;
    return isResized ? `it is now ${Math.round(now.width)}×${Math.round(now.height)}` : undefined;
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
