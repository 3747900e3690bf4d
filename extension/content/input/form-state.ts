// The things of a document that a checkpoint is made of, and how each is found again.
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import type { FieldSnapshot } from '../../messages/page-state.ts';
import { sliceOf } from '../dom/bisect.ts';
import { idOf } from '../dom/handles.ts';
import { selectByMarkup } from '../dom/markup-cache.ts';
import { isField, isNativeToggle } from '../dom/roles.ts';
import { TABLE_ROWS } from '../dom/selectors.ts';
import { shadowRootsMet } from '../dom/tree.ts';
import { rawValueOf } from '../snapshot/controls.ts';
import { knownScrollers } from '../snapshot/scrollers.ts';
import { rootScroller } from '../snapshot/scrolling.ts';

const FIELDS =
  'input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), textarea, select, details, [contenteditable]:not([contenteditable=false]), [aria-checked]';

const MAX_KEY_TEXT = 80;
const PAGE_KEY = 'page';

function listsOf(selector: string): NodeListOf<Element>[] {
  return [document, ...shadowRootsMet()].map((root) => selectByMarkup(root, selector));
}

function selectAll(selector = FIELDS): Element[] {
  return listsOf(selector).flatMap((list) => [...list]);
}

export function firstFields(limit: number): { fields: Element[]; count: number } {
  const lists = listsOf(FIELDS);
  return {
    fields: lists.flatMap((list) => sliceOf(list, 0, limit)).slice(0, limit),
    count: lists.reduce((sum, { length }) => sum + length, 0),
  };
}

export function kindOf(field: Element): FieldSnapshot['kind'] {
  if (field instanceof HTMLDetailsElement) return 'details';
  if (field instanceof HTMLSelectElement) return 'options';
  return isNativeToggle(field) || field.ariaChecked !== null ? 'toggle' : 'text';
}

const textOf = (node: Node | null | undefined): string =>
  collapse(node?.textContent?.slice(0, 400) ?? '');

/** The row's text is part of it, so that a tick is never put back in another row. */
export function keyOf(element: Element, kind: FieldSnapshot['kind']): string {
  if (kind === 'scroll' && element === rootScroller()) return PAGE_KEY;
  const names = ['type', 'name', 'aria-label', 'placeholder'].map((name) =>
    element.getAttribute(name),
  );
  // Frameworks number their ids anew at each load.
  const id = names[1] || /[:«]|\d/.test(element.id) ? '' : element.id;
  if (kind === 'scroll') {
    return JSON.stringify([element.localName, id, element.classList[0], names]);
  }

  const beside = element.closest(kind === 'toggle' ? `${TABLE_ROWS}, li, label` : TABLE_ROWS);
  const text = textOf(kind === 'details' ? element.querySelector('summary') : beside);
  const value = kind === 'toggle' && element.getAttribute('value');
  const host = (element.getRootNode() as Partial<ShadowRoot>).host;
  const hostName = host?.getAttribute('name') ?? host?.getAttribute('label');
  return JSON.stringify([
    element.localName,
    id,
    names,
    value,
    hostName,
    text.slice(0, MAX_KEY_TEXT),
  ]);
}

/** Quick to find, since every view takes a checkpoint. */
export function labelOf(element: Element, kind: FieldSnapshot['kind']): string {
  if (kind === 'scroll') {
    return element === rootScroller() ? 'the scroll position' : 'a scrolled pane';
  }
  const label = kind === 'details' ? element.querySelector('summary') : element.closest('label');
  const words = element.ariaLabel ?? (textOf(label) || element.getAttribute('name') || element.id);
  return shorten(words || element.localName, MAX_KEY_TEXT);
}

/** Its label, and its value too where another option has the same label. */
export function optionKeyOf(option: HTMLOptionElement): string {
  const options = option.closest('select')?.options ?? [];
  const hasTwin = [...options].some((other) => other !== option && other.label === option.label);
  return collapse(option.label) + (hasTwin ? ` (${option.value})` : '');
}

export function valueOf(element: Element, kind: FieldSnapshot['kind']): string[] {
  if (kind === 'scroll') return [element.scrollLeft, element.scrollTop].map(String);
  if (kind === 'blank') return [String(rawValueOf(element).trim() === '')];
  if (element instanceof HTMLSelectElement) return [...element.selectedOptions].map(optionKeyOf);
  if (kind === 'text' && isField(element)) return [element.value];
  return [String(element.matches(':checked, [open], [aria-checked=true]:not(input)'))];
}

/** Finds the element of each setting. A text says why there is none. */
export function finder(): (setting: FieldSnapshot) => Element | string {
  const fields = Map.groupBy(selectAll(), (field) => keyOf(field, kindOf(field)));
  const panes = Map.groupBy(knownScrollers(), (pane) => keyOf(pane, 'scroll'));
  const panesLike = (key: string): Element[] => {
    const [tag] = JSON.parse(key) as [string];
    return selectAll(CSS.escape(tag)).filter((each) => keyOf(each, 'scroll') === key);
  };

  return ({ kind, key, id }) => {
    const alike = kind === 'scroll' ? (panes.get(key) ?? panesLike(key)) : (fields.get(key) ?? []);
    const same = alike.find((each) => idOf(each) === id);
    if (same) return same;
    return alike.length > 1 ? 'several are alike' : (alike[0] ?? 'it is gone');
  };
}
