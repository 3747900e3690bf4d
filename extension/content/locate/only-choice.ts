// Several matches leave no choice if a dialog shuts off all but one, or if they are all the same link.
import type { Box } from '../../view/nodes.ts';
import { hasArea, intersect, viewportBox } from '../dom/geometry.ts';
import { nameOf } from '../dom/names.ts';
import { identifyingText, rowOf } from '../dom/rows.ts';
import { DIALOGS, SCRIPTED_LINKS } from '../dom/selectors.ts';
import { closest } from '../dom/tree.ts';
import { Occlusion } from '../dom/occlusion.ts';

const MAX_COMPARED = 20;

const shownBox = (element: Element): Box =>
  intersect(element.getBoundingClientRect(), viewportBox());

/** What is in a dialog shares that dialog's place, even if it is scrolled out of sight. */
function isBehindModal(match: Element): boolean {
  const element = closest(match, DIALOGS) ?? match;
  const box = shownBox(element);
  const occlusion = new Occlusion();
  return occlusion.isCovered(element, hasArea(box) ? box : viewportBox()) && occlusion.foundModal;
}

function onlyOneInDialog(matches: Element[]): Element | undefined {
  const [open, other] = matches.filter((match) => !isBehindModal(match));
  return open && !other && closest(open, DIALOGS) ? open : undefined;
}

/** Undefined for a link that may do more than lead to another page. */
function meaningOf(link: Element): string | undefined {
  if (!(link instanceof HTMLAnchorElement) || link.matches(SCRIPTED_LINKS)) return undefined;
  const { href, target, protocol, pathname, search, dataset } = link;
  const staysHere = pathname + search === location.pathname + location.search;
  if (staysHere || href.endsWith('#') || !/^https?:$/.test(protocol)) return undefined;
  // A listener may tell by its row what the link is for.
  const row = rowOf(link);
  const place = row && identifyingText(row, link);
  return JSON.stringify([nameOf(link, 'link'), href, target, link.download, dataset, place]);
}

function anyOfSameLinks(matches: Element[]): Element | undefined {
  const meanings = new Set(matches.map(meaningOf));
  if (meanings.size > 1 || meanings.has(undefined)) return undefined;
  const occlusion = new Occlusion();
  const isInView = (link: Element): boolean =>
    hasArea(shownBox(link)) && !occlusion.isCovered(link, shownBox(link));
  return matches.find(isInView) ?? matches[0];
}

/** `followsLink` says that the place of a link does not matter to the step. */
export function onlyChoiceAmong(matches: Element[], followsLink = false): Element | undefined {
  if (matches.length < 2 || matches.length > MAX_COMPARED) return undefined;
  return onlyOneInDialog(matches) ?? (followsLink ? anyOfSameLinks(matches) : undefined);
}
