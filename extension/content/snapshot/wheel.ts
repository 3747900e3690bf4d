// Some lists, editors and canvases have no scroll bar of Chrome's, and move only when the wheel turns.
import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import type { WheelTurn } from '../../messages/content.ts';
import { hasArea, intersect, probePoints, viewportBox } from '../dom/geometry.ts';
import { describe, elementOf } from '../dom/handles.ts';
import { hasWheelListener } from '../dom/probes.ts';
import { closest, contains, elementAt, selfAndAncestors } from '../dom/tree.ts';

const MIN_PANE_PX = 60;
const EFFECT_WAIT_MS = 150;
const EXPIRY_MS = 3000;
/** The wheel would change their value. */
const TURNED_BY_WHEEL = 'input, select, [role=slider], [role=spinbutton]';

export function isWheelPane(element: Element, style = getComputedStyle(element)): boolean {
  const clips = /hidden|clip/.test(style.overflowY) || element.localName === 'canvas';
  return clips && element.clientHeight >= MIN_PANE_PX && hasWheelListener(element);
}

export function hearsWheel(element: Element): boolean {
  return [...selfAndAncestors(element), document, window].some(hasWheelListener);
}

/** Undefined where no part of it shows. */
export function turnOver(element: Element, deltaX: number, deltaY: number): WheelTurn | undefined {
  const isRoot = element.matches('html, body');
  const shownBox = (): ReturnType<typeof viewportBox> =>
    isRoot ? viewportBox() : intersect(element.getBoundingClientRect(), viewportBox());
  if (!hasArea(shownBox())) element.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const point = probePoints(shownBox()).find(({ x, y }) => {
    const hit = elementAt(x, y);
    return (
      contains(element, hit) && !closest(hit, `${TURNED_BY_WHEEL}, iframe, frame, embed, object`)
    );
  });
  return point && { handle: describe(element).handle, point, deltaX, deltaY };
}

let finish = (): Promise<boolean> => Promise.resolve(false);

export function expectWheel({ handle }: ContentArgs<'expectWheel'>): null {
  const over = new AbortController();
  const signal = AbortSignal.any([over.signal, AbortSignal.timeout(EXPIRY_MS)]);
  const changes = new Changes();
  let hasChanged = false;
  const notice = (): void => {
    hasChanged = true;
    changes.notify();
  };
  const observer = new MutationObserver(notice);
  observer.observe(elementOf(handle) ?? document, {
    subtree: true,
    childList: true,
    attributeFilter: ['style', 'transform'],
    characterData: true,
  });
  signal.addEventListener('abort', () => observer.disconnect());
  addEventListener('scroll', notice, { capture: true, signal });
  // After the page's listeners. Or Chrome would go on to scroll the page around it.
  addEventListener('wheel', (event) => event.preventDefault(), { passive: false, signal });
  finish = () => changes.until(() => hasChanged, EFFECT_WAIT_MS).finally(() => over.abort());
  return null;
}

export function wheelHadEffect(): Promise<boolean> {
  return finish();
}
