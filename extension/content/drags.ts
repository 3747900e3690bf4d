import type { ContentArgs } from '../messages/content.ts';
import { contains, elementAt } from './dom.ts';
import { elementOf } from './handles.ts';

let witnesses: (() => boolean)[] = [];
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
    witnesses.push(() => placeOf(element).some((part, at) => part !== before[at]));
    return null;
  }
  // The destination is watched first, and starts a new drag.
  let tookDrop = false;
  const onDrop = (event: DragEvent): void => {
    tookDrop ||= event.isTrusted && contains(element, elementAt(event.clientX, event.clientY));
  };
  watching.abort();
  watching = new AbortController();
  addEventListener('drop', onDrop, { capture: true, signal: watching.signal });
  witnesses = [() => tookDrop];
  return null;
}

export function dragHadEffect(): boolean {
  watching.abort();
  return witnesses.splice(0).some((hasSeen) => hasSeen());
}
