// Where an element is, for telling it from others of the same name.
import { collapse, quote, shorten } from '../../../bridge/protocol/text.ts';
import { bisect, sliceOf } from '../dom/bisect.ts';
import { selectByMarkup } from '../dom/markup-cache.ts';
import { seenText } from '../dom/seen-text.ts';
import { roleOf } from '../dom/roles.ts';
import { selfAndAncestors } from '../dom/tree.ts';

const AREAS =
  /^((alert)?dialog|navigation|banner|contentinfo|complementary|form|region|search|menu(bar)?|toolbar|tablist|tabpanel|group)$/;
const AREA_WORDS: Record<string, string> = {
  banner: 'header',
  contentinfo: 'footer',
  complementary: 'sidebar',
};
const HEADINGS = 'h1, h2, h3, h4, h5, h6, legend, [role=heading]';
const MAX_CHARS = 40;

function wordArea(element: Element): string | undefined {
  const area = selfAndAncestors(element)
    .drop(1)
    .find((each) => AREAS.test(roleOf(each)));
  if (!area) return undefined;
  const [role, name] = [roleOf(area), collapse(area.ariaLabel ?? '')];
  return `in the ${AREA_WORDS[role] ?? role}${name && ` ${quote(shorten(name, MAX_CHARS))}`}`;
}

/** The last one before it, in the smallest part of the page that has one. */
function wordHeading(element: Element): string | undefined {
  for (const holder of selfAndAncestors(element).drop(1)) {
    const headings = selectByMarkup(holder, HEADINGS);
    const place = (each: Element): number => each.compareDocumentPosition(element);
    const end = bisect(headings, (each) => Boolean(place(each) & Node.DOCUMENT_POSITION_FOLLOWING));
    const heading = sliceOf(headings, 0, end).findLast(
      (each) => place(each) === Node.DOCUMENT_POSITION_FOLLOWING && each.checkVisibility(),
    );
    if (heading) return `under ${quote(shorten(seenText(heading).seen, MAX_CHARS))}`;
    if (AREAS.test(roleOf(holder))) break;
  }
  return undefined;
}

function wordSpot(element: Element): string {
  const { x, y, width, height } = element.getBoundingClientRect();
  if (y + height < 0) return 'above the screen';
  return y > innerHeight
    ? 'below the screen'
    : `at ${Math.round(x + width / 2)}, ${Math.round(y + height / 2)}`;
}

export function placeOf(element: Element): string {
  return [wordArea(element), wordHeading(element), wordSpot(element)].filter(Boolean).join(', ');
}
