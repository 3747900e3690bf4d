import type { Beyond, Box } from '../../view/nodes.ts';
import { bisect, sliceOf } from '../dom/bisect.ts';
import { hasArea } from '../dom/geometry.ts';
import { selectByMarkup } from '../dom/markup-cache.ts';
import { roleOf } from '../dom/roles.ts';
import { seenText } from '../dom/seen-text.ts';
import { MAIN_HEADINGS, SUBMITTERS, TABLE_ROWS } from '../dom/selectors.ts';
import { controlNode } from './controls.ts';
import { extentOf, offsetFromStart, viewOf } from './scrolling.ts';

const MAX_HEADINGS = 5;
const MAX_CONTROLS = 6;
/** Controls in rows are as many as the rows, and say nothing about what else the page holds. */
const FORM_CONTROLS = `:is(button, input, select, textarea):not(:is(${TABLE_ROWS}, li) *)`;
/** Bounds the measuring on a page with thousands of headings or controls. */
const MAX_MEASURED = 600;
const MIN_ROWS = 3;
/** Many a page is a little wider than its window, and has nothing there. */
const MIN_DISTANCE_PX = { x: 80, y: 20 };

const NEXT_PAGE =
  'a[rel~=next], :is([class*=pagin i], [class*=pager i]) a[href]:is([class*=next i], [aria-label^=next i], [title^=next i])';

/** A list may be made of plain boxes. Its controls look alike, and belong to no form. */
function withoutRowControls(controls: Element[]): Element[] {
  const mayBeInRow = controls.filter((control) =>
    control.matches(':is(button, [type=checkbox]):not(form *)'),
  );
  const alike = Map.groupBy(mayBeInRow, ({ localName, className, ariaLabel, textContent }) =>
    [localName, className, ariaLabel === null && textContent].join(),
  );
  const inRows = new Set([...alike.values()].filter(({ length }) => length >= MIN_ROWS).flat());
  return controls.filter((control) => !inRows.has(control));
}

type Side = 'above' | 'below' | 'left' | 'right';

/** How far a box lies beyond the view on that side. */
function distanceOf(box: Box, view: Box, side: Side): number {
  if (side === 'above') return view.top - box.bottom;
  if (side === 'below') return box.top - view.bottom;
  const isLevel = box.bottom > view.top && box.top < view.bottom;
  const middle = (box.left + box.right) / 2;
  return !isLevel ? -1 : side === 'left' ? view.left - middle : middle - view.right;
}

/**
 * Nearest first. Of a long list only those around the screen are measured. The others are taken to
 * stand in the order in which they are written.
 */
function elementsBeyond(all: ArrayLike<Element>, view: Box, side: Side): Element[] {
  const isAbove = (element: Element): boolean | undefined => {
    const box = element.getBoundingClientRect();
    return hasArea(box) ? box.top < view.top : undefined;
  };
  const middle = all.length > MAX_MEASURED ? bisect(all, isAbove) : 0;
  const start = Math.max(0, middle - MAX_MEASURED / 2);
  const measured = sliceOf(all, start, start + MAX_MEASURED)
    .map((element) => ({ element, box: element.getBoundingClientRect() }))
    .map((each) => ({ ...each, away: distanceOf(each.box, view, side) }))
    .filter(({ box, away }) => away >= 0 && hasArea(box));
  if (side === 'left' || side === 'right') measured.sort((a, b) => a.away - b.away);
  const found = measured.map(({ element }) => element);
  return [
    ...(side === 'above' ? [...sliceOf(all, 0, start), ...found].reverse() : found),
    ...(side === 'below' ? sliceOf(all, start + MAX_MEASURED) : []),
  ].filter((each) => each.checkVisibility({ visibilityProperty: true, opacityProperty: true }));
}

/** A short map of what lies to one side of the screen, nearest first. */
export function mapBeyond(scroller: Element, side: Side): Beyond | undefined {
  const axis = side === 'above' || side === 'below' ? 'y' : 'x';
  const [, size, total] = extentOf(scroller, axis);
  const offset = offsetFromStart(scroller, axis);
  const distance = side === 'above' || side === 'left' ? offset : total - size - offset;
  if (distance < MIN_DISTANCE_PX[axis] || size === 0) return undefined;

  const view = viewOf(scroller);
  const find = (selector: string): Element[] =>
    elementsBeyond(selectByMarkup(scroller, selector), view, side);

  const headings = find(axis === 'y' ? MAIN_HEADINGS : `${MAIN_HEADINGS}, th, [role=columnheader]`);
  const controls = withoutRowControls(find(FORM_CONTROLS));
  // The end of a form is what an agent that has filled its start looks for.
  const submit = controls
    .slice(MAX_CONTROLS)
    .find((control) => control.matches(`form :is(${SUBMITTERS})`));
  const [nextPage] = find(NEXT_PAGE);
  return {
    screens: Math.ceil(distance / size),
    headings: headings.slice(0, MAX_HEADINGS).map((heading) => seenText(heading).seen),
    moreHeadings: Math.max(0, headings.length - MAX_HEADINGS),
    controls: [...controls.slice(0, MAX_CONTROLS), submit ?? [], nextPage ?? []]
      .flat()
      .map((control) => ({
        ...controlNode(control, roleOf(control)),
        options: undefined,
      })),
  };
}
