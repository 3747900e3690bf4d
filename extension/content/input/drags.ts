import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { elementOf } from '../dom/handles.ts';
import { drawnText } from '../dom/names.ts';
import { contains, elementAt } from '../dom/tree.ts';

const MAX_NAME_CHARS = 60;

let hasMoved = (): boolean => false;
let droppedOn: string | undefined;
let watching = new AbortController();

/** Its place in the tree and in its parent, neither of which scrolling changes. */
function placeOf(element: Element): unknown[] {
  const { isConnected, parentNode, previousElementSibling } = element;
  const box = element.getBoundingClientRect();
  const outer = element.parentElement?.getBoundingClientRect() ?? box;
  const offset = [box.x - outer.x, box.y - outer.y].map(Math.round);
  return [
    isConnected,
    parentNode,
    previousElementSibling,
    ...offset,
    Reflect.get(element, 'value'),
  ];
}

export function watchDrag({ handle, end }: ContentArgs<'watchDrag'>): null {
  const element = elementOf(handle);
  if (!element) return null;

  if (end === 'source') {
    const before = placeOf(element);
    hasMoved = () => placeOf(element).some((part, at) => part !== before[at]);
    return null;
  }
  // The destination is watched first, and starts a new drag.
  hasMoved = () => false;
  droppedOn = undefined;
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
  const effect = { hasMoved: hasMoved(), droppedOn };
  [hasMoved, droppedOn] = [() => false, undefined];
  return effect;
}
