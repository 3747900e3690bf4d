import type { Beyond } from '../../view/nodes.ts';
import { hasArea } from '../dom/geometry.ts';
import { drawnText } from '../dom/names.ts';
import { roleOf } from '../dom/roles.ts';
import { SUBMITTERS, TABLE_ROWS } from '../dom/selectors.ts';
import { controlNode } from './controls.ts';
import { offsetFromStart, viewOf } from './scrolling.ts';

const MAX_HEADINGS = 5;
const MAX_CONTROLS = 6;
/** Controls in rows are as many as the rows, and say nothing about what else the page holds. */
const FORM_CONTROLS = `:is(button, input, select, textarea):not(:is(${TABLE_ROWS}, li) *)`;
/** Bounds the measuring on a page with thousands of headings or controls. */
const MAX_MEASURED = 600;
const MIN_ROWS = 3;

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

/** A short map of what lies above or below the screen, nearest first. */
export function mapBeyond(scroller: Element, side: 'above' | 'below'): Beyond | undefined {
  const { scrollHeight, clientHeight } = scroller;
  const offset = offsetFromStart(scroller, 'y');
  const distance = side === 'above' ? offset : scrollHeight - clientHeight - offset;
  if (distance < 20 || clientHeight === 0) return undefined;

  const view = viewOf(scroller);
  const find = (selector: string): Element[] => {
    const found = [...scroller.querySelectorAll(selector)]
      .slice(0, MAX_MEASURED)
      .filter((element) => {
        const box = element.getBoundingClientRect();
        const isBeyond = side === 'above' ? box.bottom <= view.top : box.top >= view.bottom;
        return (
          isBeyond &&
          hasArea(box) &&
          element.checkVisibility({ visibilityProperty: true, opacityProperty: true })
        );
      });
    return side === 'above' ? found.reverse() : found;
  };

  const headings = find('h1, h2, h3');
  const controls = withoutRowControls(find(FORM_CONTROLS));
  // The end of a form is what an agent that has filled its start looks for.
  const submit = controls
    .slice(MAX_CONTROLS)
    .find((control) => control.matches(`form :is(${SUBMITTERS})`));
  const [nextPage] = find(NEXT_PAGE);
  return {
    screens: Math.ceil(distance / clientHeight),
    headings: headings.slice(0, MAX_HEADINGS).map((heading) => drawnText(heading, 100)),
    moreHeadings: Math.max(0, headings.length - MAX_HEADINGS),
    controls: [...controls.slice(0, MAX_CONTROLS), submit ?? [], nextPage ?? []]
      .flat()
      .map((control) => ({
        ...controlNode(control, roleOf(control)),
        options: undefined,
      })),
  };
}
