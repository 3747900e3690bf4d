import { quote, shorten } from '../../../bridge/protocol/text.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { elementOf, resolve } from '../dom/handles.ts';
import { drawnText } from '../dom/names.ts';
import { seenText } from '../dom/seen-text.ts';
import { contains, elementAt, selfAndAncestors } from '../dom/tree.ts';
import { takeEffects, wasAdded, watchEffects } from './effects.ts';

const MAX_NAME_CHARS = 60;
const MAX_CLIMB = 6;
const MIN_MOVE_PX = 3;
const SHAPE_PLACES = ['x', 'y', 'cx', 'cy', 'x1', 'y1', 'd', 'points'];

let wordMove = (): string | undefined => undefined;
let isGone = (): boolean => false;
let droppedOn: string | undefined;
let watching = new AbortController();

/** What places an element by itself. One that only flows with the page has none of it. */
function placingOf(element: Element): string {
  const { transform, translate, margin, position } = getComputedStyle(element);
  const { left, top, right, bottom } = (element as HTMLElement).style;
  const drawn =
    element instanceof SVGElement && SHAPE_PLACES.map((name) => element.getAttribute(name));
  return [
    transform,
    translate,
    margin,
    position !== 'static' && [left, top, right, bottom],
    drawn,
  ].join();
}

function sizingOf(element: Element): string {
  const { width, height } = (element as HTMLElement).style;
  return [width, height, element.getAttribute('width'), element.getAttribute('height')].join();
}

/** As if nothing around it were scrolled. */
function unscrolledBox(element: Element): DOMRect {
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
    .take(MAX_CLIMB)
    .map((item) => ({
      item,
      parent: item.parentNode,
      earlier: item.previousElementSibling,
      placing: placingOf(item),
      size: sizingOf(item),
    }))
    .toArray();
  const [start, value] = [unscrolledBox(element), valueOf()];
  return () => {
    if (!element.checkVisibility()) return undefined;
    const sorted = items.find(({ item, parent, earlier }) => {
      const now = item.previousElementSibling;
      const hasPassed =
        now !== earlier &&
        [now, earlier].every((each) => !each || (each.isConnected && !wasAdded(each)));
      // A drawing puts what is grasped last, to have it on top.
      return !(item instanceof SVGElement) && (item.parentNode !== parent || hasPassed);
    });
    if (sorted) return `it now stands ${wordPlace(sorted.item)}`;
    if (valueOf() !== value) return 'its value has changed';
    const resized = items
      .find(({ item, size }) => sizingOf(item) !== size)
      ?.item.getBoundingClientRect();
    if (resized) return `it is now ${Math.round(resized.width)}×${Math.round(resized.height)}`;
    const now = unscrolledBox(element);
    const [x = 0, y = 0] = [now.x - start.x, now.y - start.y].map(Math.round);
    const isPlacedAnew = items.some(({ item, placing }) => placingOf(item) !== placing);
    return isPlacedAnew && Math.hypot(x, y) >= MIN_MOVE_PX ? `it moved by ${x}, ${y}` : undefined;
  };
}

export function watchDrag({ handle, end }: ContentArgs<'watchDrag'>): null {
  const element = elementOf(handle);
  if (!element) return null;

  if (end === 'source') {
    wordMove = watchPlace(element);
    isGone = () => !element.checkVisibility() && !resolve(handle)?.checkVisibility();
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
  const effect = {
    move: wordMove(),
    isGone: isGone(),
    droppedOn,
    ...takeEffects({ ofDrag: true }),
  };
  [wordMove, isGone, droppedOn] = [() => undefined, () => false, undefined];
  return effect;
}
