// Finds what leads to a list's next page.
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { nameOf } from '../dom/names.ts';
import { roleOf, TABLES } from '../dom/roles.ts';
import { selfAndAncestors } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import type { List } from './lists.ts';
import { byMarkup, byName } from './locators.ts';
import { tagOf, uniqueSelectorOf } from './selectors.ts';

const CONTROLS = 'a, button, [role=button], [role=link]';
const NEXT =
  /^\W*(next( page)?|older( \w+)?|(load|show) more( \w+)?|go to next page|weiter|nächste( seite)?|(page )?suivante?|siguiente|próxima|successiva|следующ\S+( \S+)?|далее|下一页|加载更多|次へ)\W*$|^[›>→]$/i;
const MARKED_NEXT =
  '[rel~=next], :is([class*=pagin], [class*=pager]) :is(.next, [class$=-next], .next > *, [class$=-next] > *)';
const CURRENT = /current|active|selected|this-page/;
const MAX_CLIMB = 6;
const MAX_CONTROLS = 3000;

const numberOf = (element: Element | null): number =>
  Number(/^\d{1,4}$/.exec(element?.textContent.trim() ?? '')?.[0]);

/** For a pager of numbers alone: whichever link follows the page that is marked as the current one. */
function afterCurrent(link: Element): Locator | undefined {
  const item = selfAndAncestors(link)
    .take(3)
    .toArray()
    .findLast((each) => numberOf(each) === numberOf(link));
  const [current, pager] = [item?.previousElementSibling, item?.parentElement];
  if (!item || !current || !pager || numberOf(current) + 1 !== numberOf(item)) return undefined;
  const marks = [
    ...[...current.classList]
      .filter((name) => CURRENT.test(name))
      .map((name) => `.${CSS.escape(name)}`),
    '[aria-current]',
    ':has([aria-current])',
    ...(current.matches(CONTROLS) ? [] : [`${tagOf(current)}:not(:has(a))`]),
  ];
  const mark = marks.find((css) => current.matches(css) && !item.matches(css));
  const inner = item === link ? '' : ` ${tagOf(link)}`;
  return mark
    ? { css: `${uniqueSelectorOf(pager)} > ${mark} + ${tagOf(item)}${inner}` }
    : undefined;
}

/** It may match more than once, as above and below the list. */
export function nextLocatorOf(control: Element): Locator | undefined {
  if (numberOf(control)) return afterCurrent(control);
  if (control.matches('[rel~=next]')) return { css: `${tagOf(control)}[rel~=next]` };
  return [...byName(control), ...byMarkup(control)][0];
}

/** A grid has many wrappers of its own, which are not counted. */
export function nextPageOf({ holder, locator: rows }: List): Locator | undefined {
  for (const around of selfAndAncestors(holder.closest(TABLES) ?? holder).take(MAX_CLIMB)) {
    const controls = [...around.querySelectorAll(CONTROLS)]
      .slice(-MAX_CONTROLS)
      .filter(
        (each) =>
          !each.closest(rows.css ?? '') && each.textContent.trim().length < 30 && isVisible(each),
      );
    const named = controls.find(
      (each) => each.matches(MARKED_NEXT) || NEXT.test(nameOf(each, roleOf(each))),
    );
    const locator = named
      ? nextLocatorOf(named)
      : controls.filter(numberOf).map(afterCurrent).find(Boolean);
    if (locator) return locator;
  }
  return undefined;
}
