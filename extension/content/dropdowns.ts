// Finds the options of a dropdown that the page draws itself, which may lie anywhere in the page.
import { collapse } from '../../bridge/protocol/text.ts';
import type { ContentArgs, ContentResult } from '../messages/content.ts';
import { isDisabled } from './controls.ts';
import { contains } from './dom.ts';
import { describe, elementOf } from './handles.ts';
import { elementsUnder, isVisible } from './locate.ts';
import { nameOf } from './names.ts';

const OPTIONS = '[role=option], [role=menuitemradio], [role=menuitemcheckbox]';
const LIST_ATTRIBUTES = ['aria-controls', 'aria-owns'];

let shownBefore = new WeakSet<Element>();

function shownOptions(): Element[] {
  return elementsUnder(document.documentElement).filter(
    (element) => element.matches(OPTIONS) && isVisible(element),
  );
}

function listsNamedBy(element: Element): Element[] {
  const root = element.getRootNode() as Document | ShadowRoot;
  const ids = LIST_ATTRIBUTES.flatMap((name) => element.getAttribute(name)?.split(/\s+/) ?? []);
  return ids.flatMap((id) => root.getElementById(id) ?? []);
}

export function noteOptions(): null {
  shownBefore = new WeakSet(shownOptions());
  return null;
}

/** Those in the list that it names or holds. With no such list, those that its opening showed. */
function optionsOf(dropdown: Element): Element[] {
  const named = [dropdown, ...elementsUnder(dropdown)].flatMap(listsNamedBy);
  const shown = shownOptions();
  const own = shown.filter((option) => [dropdown, ...named].some((list) => contains(list, option)));
  if (own.length > 0 || named.length > 0) return own;
  return shown.filter((option) => !shownBefore.has(option));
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
  ];
  const named = tests
    .map((test) => options.filter((option, at) => test(option, offered[at] ?? '')))
    .find((matches) => matches.length > 0);
  return { named: (named ?? []).map(describe), offered };
}
