// Finds the options of a dropdown that the page draws itself, which may lie anywhere in the page.
import { collapse } from '../../../bridge/protocol/text.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import type { FieldState } from '../../messages/content.ts';
import { phraseMatcher } from '../../view/words.ts';
import { isKnownClickable } from '../dom/clickable.ts';
import { describe, elementOf } from '../dom/handles.ts';
import { nameOf } from '../dom/names.ts';
import { isSecret } from '../dom/secrets.ts';
import { contains, focusedElement, isRendered, nodesUnder, selfAndAncestors } from '../dom/tree.ts';
import { elementsUnder, isVisible } from '../dom/visibility.ts';
import { isDisabled, rawValueOf } from '../snapshot/controls.ts';

export const OPTIONS =
  '[role=option], [role=menuitem], [role=menuitemradio], [role=menuitemcheckbox]';
/** What stands for an option in a list that gives its entries no role. */
export const ENTRIES = 'a, button, li, [data-value]';
const NOT_THE_CHOICE = `${OPTIONS}, [aria-live], [role=status], [role=log]`;
/** A search field, and the hidden copy by which it is sized. */
const SEARCH_TEXT = 'input, [aria-hidden=true]';
const OTHER_FIELDS = 'input, textarea, select, [role=combobox], [role=listbox], [aria-haspopup]';
const SEARCH_FIELDS =
  ':is(input, textarea):is([type=search], [role=searchbox], [role=combobox], [aria-autocomplete], [class*=search i])';
const MAX_WIDGET_CLIMB = 4;
const LIST_ATTRIBUTES = ['aria-controls', 'aria-owns'];

let shownBefore = new WeakSet<Element>();
let lastOpened: WeakRef<Element> | undefined;
let lastUsed: WeakRef<Element> | undefined;
const choicesBefore = new WeakMap<Element, string>();
const offeredEntries = new WeakSet<Element>();

function shownOf(selector: string): Element[] {
  return elementsUnder(document.documentElement).filter(
    (element) => element.matches(selector) && isVisible(element),
  );
}

export function listsNamedBy(element: Element): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = LIST_ATTRIBUTES.flatMap((name) => element.getAttribute(name)?.split(/\s+/) ?? []);
  return [...new Set(ids)].flatMap((id) => root.getElementById(id) ?? []);
}

function innermost(entries: Element[]): Element[] {
  const outer = new Set(entries.flatMap((entry) => [...selfAndAncestors(entry).drop(1)]));
  return entries.filter((entry) => !outer.has(entry));
}

function shownEntries(lists: Element[]): Element[] {
  const entries = [...new Set(lists.flatMap((list) => elementsUnder(list)))].filter(
    (element) => !lists.includes(element) && element.matches(ENTRIES) && isVisible(element),
  );
  return innermost(entries);
}

/** The list that has the role may be only for screen readers, beside entries that have just a pointer cursor. */
function pointedEntriesBy(list: Element): Element[] {
  const popup = isVisible(list) ? list : list.parentElement;
  const isPointed = (element: Element | null): boolean =>
    element !== null && getComputedStyle(element).cursor === 'pointer';
  if (!popup || popup === document.body) return [];
  // A popup within its widget may have that cursor all over.
  const isEntry = isPointed(popup)
    ? (each: Element): boolean => each.ariaSelected !== null || isKnownClickable(each)
    : (each: Element): boolean => isPointed(each) && !isPointed(each.parentElement);
  return innermost(elementsUnder(popup).filter((each) => isEntry(each) && isVisible(each)));
}

/** An option's name may go on with a description. */
export function firstTextOf(option: Element): string {
  const texts = nodesUnder(option, isRendered).map((node) =>
    node instanceof Text ? collapse(node.data) : '',
  );
  return texts.find(Boolean) ?? '';
}

/** The whole widget: a dropdown often shows its choice beside the element that has the role. */
export function widgetOf(dropdown: Element): Element {
  let widget = dropdown;
  for (const outer of selfAndAncestors(dropdown).drop(1).take(MAX_WIDGET_CLIMB)) {
    const others = [...outer.querySelectorAll(OTHER_FIELDS)].filter(
      (each) => !contains(widget, each) && each.ariaHidden !== 'true',
    );
    if (outer === document.body || others.some(isVisible)) break;
    widget = outer;
  }
  return widget;
}

export function shownParts(dropdown: Element, leftOut = NOT_THE_CHOICE): string[] {
  const enter = (each: Element): boolean =>
    isRendered(each) && !each.matches(leftOut) && !offeredEntries.has(each);
  const parts = nodesUnder(widgetOf(dropdown), enter).map((node) => {
    if (node instanceof HTMLInputElement) return isSecret(node) ? '' : rawValueOf(node);
    return node instanceof Text ? node.data : '';
  });
  return parts.map(collapse).filter(Boolean).toArray();
}

function shownChoice(dropdown: Element): string {
  return shownParts(dropdown).join(' ');
}

export function noteOptions({ handle, isClosed }: ContentArgs<'noteOptions'>): null {
  const dropdown = elementOf(handle);
  if (isClosed) {
    shownBefore = new WeakSet([
      ...shownOf(`${OPTIONS}, ${SEARCH_FIELDS}`),
      ...shownEntries(dropdown ? [dropdown] : []),
    ]);
  }
  lastUsed = dropdown && new WeakRef(dropdown);
  if (isClosed) lastOpened = lastUsed;
  if (dropdown) choicesBefore.set(dropdown, shownChoice(dropdown));
  return null;
}

/** Select2 gives `aria-selected` to the highlighted option, and marks its choices by class. */
function isSelected(option: Element): boolean {
  const { classList, ariaSelected } = option;
  if (classList.contains('select2-results__option--selectable')) {
    return classList.contains('select2-results__option--selected');
  }
  return ariaSelected === 'true';
}

/** A dropdown may shorten its choice, so only one that shows what it did before has refused it. */
export function readChoice(dropdown: Element, label: string): FieldState {
  const value = shownChoice(dropdown);
  const isMarked = optionsOf(dropdown).some(
    (option) =>
      (option.ariaChecked === 'true' || isSelected(option)) && nameOf(option, 'option') === label,
  );
  const hasChanged = value !== choicesBefore.get(dropdown);
  const isOpen = dropdown.ariaExpanded === 'true';
  const isMentioned = phraseMatcher(label)(value);
  const isNamed = shownParts(dropdown).some((part) => part.toLowerCase() === label.toLowerCase());
  // Its field may still hold the search that we typed.
  const isSearching = isOpen && dropdown instanceof HTMLInputElement && dropdown.value === label;
  if (isMarked || (!isSearching && (isNamed || (isMentioned && hasChanged)))) {
    return { value, match: 'same' };
  }
  // Some take up their choices only as they close.
  if (isOpen) return { match: 'unreadable', isOpen };
  return { value, match: hasChanged || isMentioned ? 'unreadable' : 'different' };
}

/** Those in the list that it names or holds. With no such list, those that its opening showed. */
function optionsOf(dropdown: Element): Element[] {
  const named = [dropdown, ...elementsUnder(dropdown)].flatMap(listsNamedBy);
  const shown = shownOf(OPTIONS);
  const own = shown.filter((option) => [dropdown, ...named].some((list) => contains(list, option)));
  if (own.length > 0) return own;
  const isNew = (option: Element): boolean => !shownBefore.has(option);
  if (named.length === 0 && shown.some(isNew)) return shown.filter(isNew);
  const listed = shownEntries([dropdown, ...named]).filter(isNew);
  const entries = listed.length > 0 ? listed : named.flatMap(pointedEntriesBy);
  for (const entry of entries) offeredEntries.add(entry);
  return entries;
}

/** The popup of the dropdown that was used last, while that is open and has the focus. */
export function listInUse(): Element | undefined {
  const dropdown = lastUsed?.deref();
  if (dropdown?.ariaExpanded !== 'true' || !contains(dropdown, focusedElement())) return undefined;
  const options = optionsOf(dropdown);
  return selfAndAncestors(options[0] ?? null).find(
    (each) =>
      !contains(each, dropdown) &&
      /fixed|absolute/.test(getComputedStyle(each).position) &&
      options.every((option) => contains(each, option)),
  );
}

function searchFieldOf(dropdown: Element): Element | undefined {
  const shown = shownOf(SEARCH_FIELDS);
  const own = shown.filter((field) => contains(dropdown, field));
  const lists = listsNamedBy(dropdown);
  const isInPopup = (field: Element): boolean =>
    listsNamedBy(field).some((list) => lists.includes(list)) ||
    (lastOpened?.deref() === dropdown && !shownBefore.has(field) && field === focusedElement());
  const [only, other] = own.length > 0 ? own : shown.filter(isInPopup);
  return other ? undefined : only;
}

/** Where several can be chosen, a click on one that is would take it away. */
function isChosen(dropdown: Element, option: Element): boolean {
  if (offeredEntries.has(option)) {
    return shownParts(dropdown, `${NOT_THE_CHOICE}, ${SEARCH_TEXT}`).includes(firstTextOf(option));
  }
  const takesSeveral = option.matches('[aria-multiselectable=true] *');
  return option.ariaChecked === 'true' || (takesSeveral && isSelected(option));
}

export function findOption({
  handle,
  label,
}: ContentArgs<'findOption'>): ContentResult<'findOption'> {
  const dropdown = elementOf(handle);
  const options = dropdown ? optionsOf(dropdown).filter((option) => !isDisabled(option)) : [];
  const offered = options.map((option) => nameOf(option, 'option'));
  const wanted = collapse(label);
  const tests: ((option: Element, name: string) => boolean)[] = [
    (_option, name) => name === wanted,
    (option) => (option.getAttribute('data-value') ?? option.getAttribute('value')) === label,
    (_option, name) => name.toLowerCase() === wanted.toLowerCase(),
    (option) => firstTextOf(option).toLowerCase() === wanted.toLowerCase(),
  ];
  const named =
    tests
      .map((test) => options.filter((option, at) => test(option, offered[at] ?? '')))
      .find((matches) => matches.length > 0) ?? [];
  const search = dropdown && named.length === 0 ? searchFieldOf(dropdown) : undefined;
  return {
    search: search && describe(search).handle,
    named: named.map(describe),
    offered,
    isChosen: dropdown !== undefined && named.some((option) => isChosen(dropdown, option)),
  };
}
