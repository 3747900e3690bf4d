import { addSpan, printSpans, screensWithin, type Span } from '../../view/spans.ts';
import { drawnText } from '../dom/names.ts';
import { elementAt } from '../dom/tree.ts';
import { offsetFromStart, positionOf, viewOf } from './scrolling.ts';

interface Seen {
  spans: Span[];
  /** The address and the width, either of which changes what lies where. */
  layout: string;
  total: number;
  offset: number;
  /** Some text from the middle of the view. */
  witness: string;
}

const seenIn = new WeakMap<Element, Seen>();

function witnessIn(scroller: Element): string {
  const { left, top, right, bottom } = viewOf(scroller);
  const middle = elementAt((left + right) / 2, (top + bottom) / 2);
  return middle && middle.childElementCount < 20 ? drawnText(middle, 80) : '';
}

/** Records that this part is being shown. Returns the screens seen, once there is more than one. */
export function noteSeen(scroller: Element): string | undefined {
  const { clientHeight: view, clientWidth, scrollHeight: total } = scroller;
  const { count } = positionOf(scroller, 'y');
  if (count === 1) return undefined;
  const offset = offsetFromStart(scroller, 'y');
  const layout = `${location.pathname}${location.search} ${clientWidth}`;
  const witness = witnessIn(scroller);
  const before = seenIn.get(scroller);
  // A list that grows at its end is still the same list. One that is filtered or sorted is not.
  const stillHolds =
    before?.layout === layout &&
    total > before.total - view &&
    (offset !== before.offset || witness === before.witness);
  const spans = addSpan(stillHolds ? before.spans : [], [offset, offset + view]);
  seenIn.set(scroller, { spans, layout, total, offset, witness });
  const screens = screensWithin(spans, view, total, count);
  return new Set(screens.flat()).size > 1 ? printSpans(screens) : undefined;
}
