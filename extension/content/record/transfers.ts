// Files that the person gives to a page, and things that they drag in it.
import { idOf } from '../dom/handles.ts';
import { contains } from '../dom/tree.ts';
import { lastElement, record, recordUnmapped, type Spot, spotOf, tellAction } from './actions.ts';
import { beginStep, controlAt } from './clicks.ts';
import { endEdit, fieldAt } from './edits.ts';

/** The control whose click has opened the picker, if that was not the file input itself. */
let opener: Spot | undefined;
let dragged: Spot | undefined;

/** A page has opened a picker from its script, in answer to the last click. */
export function notePicker(): void {
  const last = lastElement();
  opener = last?.isConnected ? spotOf(last) : undefined;
}

/** With no files, they have shut the picker. `input` is absent if it is in no document. */
export function recordPicked(count: number, input?: Element): void {
  const spot = opener ?? (input && spotOf(input));
  const supersedes = opener ? [opener.element] : [];
  opener = undefined;
  endEdit();
  if (!spot) return;
  if (count > 0) record(spot, { type: 'upload', files: count }, { supersedes, at: Date.now() });
  else tellAction({ element: spot.element, at: Date.now(), supersedes, isUndone: true });
}

export function noteDragStart(element: Element): void {
  const source = element.closest('[draggable=true]');
  dragged = source ? spotOf(source) : undefined;
}

/** A page that follows the pointer itself gives no drag events. Only a row's move onto another is understood. */
export function beginPointerDrag(element: Element): (x: number, y: number) => boolean {
  const [source, before] = [
    spotOf(controlAt(element) ?? element),
    new WeakSet(document.body.children),
  ];
  return (x, y) => {
    // What the page has added since is its picture of the drag.
    const isOld = (each: Element): boolean => before.has(each.closest('body > *') ?? each);
    const under = document.elementsFromPoint(x, y).find(isOld);
    const to = under && spotOf(controlAt(under) ?? under);
    if (!source.row || !to?.row || !to.locator || to.row.keyText === source.row.keyText) {
      return false;
    }
    beginStep();
    record(source, { type: 'drag', to: { locator: to.locator } });
    return true;
  };
}

export function recordDrop(element: Element, files: number): void {
  const [source, field] = [dragged, fieldAt(element)];
  dragged = undefined;
  endEdit();
  beginStep();
  if (files > 0) {
    return record(spotOf(field ?? controlAt(element) ?? element), { type: 'upload', files });
  }
  if (!source) return;
  // A list that is being sorted has moved the item under the pointer by now.
  const to = contains(source.node, element) ? undefined : spotOf(element).locator;
  if (to) record(source, { type: 'drag', to: { locator: to } });
  else recordUnmapped(source.node, 'drag', { supersedes: [idOf(source.node)] });
}
