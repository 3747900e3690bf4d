// Some lists, editors and canvases have no scroll bar of Chrome's, and move only when the wheel turns.
import type { ContentArgs } from '../../messages/content-methods.ts';
import type { WheelTurn } from '../../messages/content.ts';
import { sampleOf } from '../dom/drawings.ts';
import { hasArea, intersect, probePoints, viewportBox } from '../dom/geometry.ts';
import { describe, elementOf } from '../dom/handles.ts';
import { hasWheelListener } from '../dom/probes.ts';
import {
  closest,
  contains,
  elementAt,
  focusedElement,
  nextFrame,
  selfAndAncestors,
} from '../dom/tree.ts';

const MIN_PANE_PX = 60;
const EFFECT_WAIT_MS = 150;
const EXPIRY_MS = 3000;
/** The wheel would change their value. */
const STEPPED_BY_WHEEL =
  'input[type=number], input[type=range], select, [role=slider], [role=spinbutton]';

export function isWheelPane(element: Element, style = getComputedStyle(element)): boolean {
  const clips = /hidden|clip/.test(style.overflowY) || element.localName === 'canvas';
  return clips && element.clientHeight >= MIN_PANE_PX && hasWheelListener(element);
}

export function hearsWheel(element: Element): boolean {
  return [...selfAndAncestors(element), document, window].some(hasWheelListener);
}

/** What the wheel would move, where no scroll bar does. The listener may be further out. */
export function wheelPaneAround(inner: Element): Element | undefined {
  const hidesMore = (each: Element): boolean =>
    each.clientHeight >= MIN_PANE_PX &&
    /hidden|clip/.test(getComputedStyle(each).overflowY) &&
    hearsWheel(each);
  return selfAndAncestors(inner).find(
    (each) => !each.matches('html, body') && (hasWheelListener(each) || hidesMore(each)),
  );
}

/** Undefined where no part of it shows. */
export function turnOver(element: Element, deltaX: number, deltaY: number): WheelTurn | undefined {
  const focused = focusedElement();
  const holdsNumber = focused instanceof HTMLInputElement && /^[\d.,-]+$/.test(focused.value);
  if (holdsNumber || focused.matches(STEPPED_BY_WHEEL)) return undefined;
  const isRoot = element.matches('html, body');
  const shownBox = (): ReturnType<typeof viewportBox> =>
    isRoot ? viewportBox() : intersect(element.getBoundingClientRect(), viewportBox());
  if (!hasArea(shownBox())) element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const point = probePoints(shownBox()).find(({ x, y }) => {
    const hit = elementAt(x, y);
    return (
      contains(element, hit) &&
      !closest(hit, `${STEPPED_BY_WHEEL}, input, iframe, frame, embed, object`)
    );
  });
  const isExpected = !isRoot && selfAndAncestors(element).some(hasWheelListener);
  return point && { handle: describe(element).handle, point, deltaX, deltaY, isExpected };
}

let finish = (): Promise<boolean> => Promise.resolve(false);

export function expectWheel({ handle }: ContentArgs<'expectWheel'>): null {
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, AbortSignal.timeout(EXPIRY_MS)]);
  const lookNow = (): string => {
    const element = elementOf(handle) ?? document.documentElement;
    const content = new Range();
    content.selectNodeContents(element);
    const { x, y } = content.getBoundingClientRect();
    return [element.textContent, x, y, sampleOf(element)].join();
  };
  const before = lookNow();
  // After the page's listeners. Or Chrome would go on to scroll the page around it.
  addEventListener('wheel', (event) => event.preventDefault(), { passive: false, signal });
  finish = async () => {
    for (const end = Date.now() + EFFECT_WAIT_MS; lookNow() === before && Date.now() < end;) {
      await nextFrame();
    }
    over.abort();
    return lookNow() !== before;
  };
  return null;
}

export function wheelHadEffect(): Promise<boolean> {
  return finish();
}
