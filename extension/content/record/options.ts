// A choice in a dropdown that the page draws itself becomes one `select`, however it was opened and searched.
import { describe, elementOf, idOf } from '../dom/handles.ts';
import { nameOf } from '../dom/names.ts';
import { closest, contains, focusedElement, selfAndAncestors } from '../dom/tree.ts';
import { elementsUnder, isVisible } from '../dom/visibility.ts';
import {
  ENTRIES,
  findOption,
  firstTextOf,
  listsNamedBy,
  shownParts,
  widgetOf,
} from '../input/dropdowns.ts';
import { lastElement, recentIn, record, type Spot, spotOf, tell } from './actions.ts';

const DROPDOWNS = '[role=combobox], [aria-haspopup=listbox]';
const SETTLED_MS = 400;

export interface Choice {
  spot: Spot;
  value: string;
  /** The widget and its list. */
  parts: Element[];
}

const chosenIn = new WeakMap<Element, Set<string>>();

export const isPopup = (element: Element): boolean =>
  /^(absolute|fixed)$/.test(getComputedStyle(element).position);

export function openDropdowns(): Element[] {
  const focused = focusedElement();
  const all = [...document.querySelectorAll('[aria-expanded=true]'), focused];
  return all.filter(
    (each) =>
      each.matches('[aria-expanded=true]:is([role=combobox], [aria-haspopup])') && isVisible(each),
  );
}

function ownersOf(option: Element): Element[] {
  const last = lastElement();
  const nearLast =
    last &&
    selfAndAncestors(last)
      .take(4)
      .flatMap((each) => [each, ...elementsUnder(each)].slice(0, 50));
  const holds = (dropdown: Element): boolean =>
    [dropdown, ...listsNamedBy(dropdown)].some((list) => list !== option && contains(list, option));
  const candidates = [
    ...openDropdowns(),
    ...selfAndAncestors(option),
    focusedElement(),
    ...(nearLast ?? []),
  ].filter((each) => each.matches(DROPDOWNS));
  if (option.role === 'option') {
    return [
      ...candidates.filter(holds),
      ...candidates.filter(({ ariaExpanded }) => ariaExpanded === 'true'),
    ];
  }
  // With no role, an entry is told from the dropdown's own button by the box that floats around it.
  const box = selfAndAncestors(option).find(isPopup);
  return candidates.filter(
    (dropdown) => holds(dropdown) && box !== undefined && !contains(box, dropdown),
  );
}

/** As `Create "summer"` does. It is there only once that has been typed. */
function offersTyped({ textContent }: Element): boolean {
  const field = focusedElement();
  const typed = field instanceof HTMLInputElement ? field.value : '';
  return typed !== '' && /["“«'‘](.+)["”»'’]/.exec(textContent)?.[1] === typed;
}

/** Undefined unless a `select` would find just that option, and click it. */
export function choiceAt(element: Element): Choice | undefined {
  const option = closest(element, '[role=option]') ?? closest(element, ENTRIES);
  if (!option || offersTyped(option)) return undefined;
  for (const dropdown of new Set(ownersOf(option))) {
    const { handle } = describe(dropdown);
    const value = [firstTextOf(option), nameOf(option, 'option')].find((label) => {
      const { named, isChosen } = findOption({ handle, label });
      const [only, other] = named.map((each) => elementOf(each.handle));
      return label !== '' && !isChosen && !other && only !== undefined && contains(option, only);
    });
    const list = selfAndAncestors(option).find(isPopup) ?? dropdown;
    const parts = [
      widgetOf(dropdown),
      ...listsNamedBy(dropdown),
      ...(contains(list, dropdown) ? [] : [list]),
    ];
    if (value) return { spot: spotOf(dropdown), value, parts };
  }
  return undefined;
}

/** The option that Enter would choose. */
export function activeChoice(field: Element): Choice | undefined {
  const dropdown = closest(field, DROPDOWNS) ?? field;
  if (dropdown.ariaExpanded !== 'true' && !field.ariaActiveDescendantElement) return undefined;
  const marked = [dropdown, ...listsNamedBy(dropdown)].flatMap((list) => [
    ...list.querySelectorAll(
      '[class*=focused], [class*=highlighted], .item.selected, [data-highlighted]',
    ),
  ]);
  const option =
    field.ariaActiveDescendantElement ??
    dropdown.ariaActiveDescendantElement ??
    marked.find(isVisible);
  return option ? choiceAt(option) : undefined;
}

export function recordChoice({ spot, value, parts }: Choice): void {
  const { node } = spot;
  const [, ...lists] = parts;
  // The box around a lone dropdown may hold other controls too.
  const isOther = (each: Element): boolean =>
    !contains(node, each) &&
    !contains(each, node) &&
    !lists.some((list) => contains(list, each)) &&
    (each.matches('textarea, [contenteditable]') ||
      (each.matches('a, button, [role=button]') &&
        !each.matches('[aria-haspopup], [aria-expanded]') &&
        /\p{L}/u.test(each.textContent)));
  const supersedes = recentIn(...parts)
    .filter((each) => !isOther(each))
    .map(idOf);
  record(spot, { type: 'select', value }, { supersedes });
  const chosen = chosenIn.get(node) ?? new Set<string>();
  chosenIn.set(node, chosen.add(value));
  setTimeout(() => {
    const shown = shownParts(node);
    if (!node.isConnected || !shown.includes(value)) return;
    for (const earlier of chosen.values().filter((each) => !shown.includes(each))) {
      chosen.delete(earlier);
      tell({ type: 'unchoose', element: idOf(node), value: earlier });
    }
  }, SETTLED_MS);
}
