// The person points at what is to be collected or checked. The page hears nothing of that click.
import { nameFor } from '../../../bridge/protocol/recipes/names.ts';
import type { Pointing } from '../../messages/recording.ts';
import { idOf } from '../dom/handles.ts';
import { drawnText } from '../dom/names.ts';
import { isField, TABLES } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { ROWS } from '../dom/selectors.ts';
import { closest, parentOf, selfAndAncestors } from '../dom/tree.ts';
import { findList } from '../extract/list-shape.ts';
import { headingOf } from '../input/surroundings.ts';
import { record, spotOf, tell, tellAction } from './actions.ts';
import { controlAt } from './clicks.ts';
import { acrossGroups, type List, listsAround } from './lists.ts';
import { nextLocatorOf, nextPageOf } from './next-page.ts';

const MAX_CHECK_CHARS = 200;
const MAX_LABEL_CHARS = 40;
const OUTLINE = `position: fixed; z-index: 2147483647; pointer-events: none; box-sizing: border-box; margin: 0; padding: 0;
  border: 2px solid #2f52d9; border-radius: 4px; background: #2f52d91f; outline: 1px solid #fff`;

const outline = document.createElement('div');

/** Rows stand one below another, or are many. The parts of one row do neither. */
function listAt(element: Element): List | undefined {
  const table = closest(element, TABLES);
  const inTable =
    table &&
    !closest(element, 'tbody > tr, [role=row]:has([role=gridcell], [role=cell])') &&
    findList(table)?.sample;
  const lists = listsAround(inTable || element)
    .map(acrossGroups)
    .toArray();
  const isRich = ({ row }: List): boolean => row.matches(ROWS) || row.children.length > 0;
  const sample = lists.length === 0 ? findList(element)?.sample : undefined;
  return (
    lists.find((list) => list.row.matches(ROWS) && list.all.length > 1) ??
    lists.filter(isRich).toSorted((a, b) => b.all.length - a.all.length)[0] ??
    (sample && listsAround(sample).find(Boolean)) ??
    lists[0]
  );
}

/** The whole of a message, and not a word in it that is bold. */
function messageAt(element: Element): Element {
  const isPart = (each: Element): boolean =>
    getComputedStyle(each).display === 'inline' &&
    [...(parentOf(each)?.childNodes ?? [])].some(
      (node) => node instanceof Text && node.data.trim() !== '',
    );
  return selfAndAncestors(element).find((each) => !isPart(each)) ?? element;
}

function targetAt(pointing: Pointing, element: Element): Element | undefined {
  if (pointing === 'list') return listAt(element)?.holder;
  if (pointing === 'next') return controlAt(element);
  const target = pointing === 'success' ? messageAt(element) : element;
  const hasText = isField(target)
    ? pointing === 'value' && !isSecret(target)
    : drawnText(target) !== '';
  return hasText && !target.matches('html, body') ? target : undefined;
}

export function showOutline(pointing: Pointing | null, element?: Element | null): void {
  const target = pointing && element && targetAt(pointing, element);
  if (!target) return outline.remove();
  const { x, y, width, height } = target.getBoundingClientRect();
  outline.style.cssText = `${OUTLINE}; inset: ${y - 2}px auto auto ${x - 2}px; width: ${width + 4}px; height: ${height + 4}px`;
  document.documentElement.append(outline);
}

function labelOf(value: Element, name: string | undefined): string | undefined {
  const beside = (closest(value, 'td, dd') ?? value).previousElementSibling;
  const label = beside?.matches('th, dt, label') ? drawnText(beside) : undefined;
  return [
    isField(value) ? name : label,
    value.getAttribute('itemprop'),
    value.id,
    value.classList[0],
  ].find((each) => each && each.length <= MAX_LABEL_CHARS) as string | undefined;
}

function recordPointed(pointing: Pointing, element: Element, target: Element): boolean {
  const base = { element: idOf(target), at: Date.now() };
  if (pointing === 'value') {
    const spot = spotOf(target, { isValue: true });
    const field = labelOf(target, spot.field);
    record({ ...spot, field, control: undefined }, { type: 'extract', as: nameFor(field, []) });
  } else if (pointing === 'success') {
    const whole = drawnText(target);
    const text =
      whole.length > MAX_CHECK_CHARS
        ? whole.slice(0, MAX_CHECK_CHARS).replace(/\s\S*$/, '')
        : whole;
    tellAction({ ...base, step: { type: 'assert', text }, isPointed: true });
  } else if (pointing === 'list') {
    const list = listAt(element) as List;
    tellAction({
      ...base,
      field: headingOf(list.row),
      step: { type: 'each', locator: list.locator, next: nextPageOf(list), as: 'rows' },
    });
  } else {
    const locator = nextLocatorOf(target);
    if (locator) tell({ type: 'next', locator });
    return locator !== undefined;
  }
  return true;
}

/** With no element, they have given up. Returns whether the pointing is over. */
export function pointAt(pointing: Pointing, element: Element | undefined): boolean {
  outline.remove();
  const target = element && targetAt(pointing, element);
  const isMiss = element !== undefined && !(target && recordPointed(pointing, element, target));
  tell({ type: 'pointed', isMiss });
  return !isMiss;
}
