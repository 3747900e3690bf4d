import { clean, drawnText, nameOf } from '../dom/names.ts';
import { isControl, isField } from '../dom/roles.ts';
import { isNamedByRole, shownNameOf, tooltipOf } from '../dom/shown-names.ts';

/** What a locator's `name` is matched against. A row goes by its text, which is quick to read. */
export function locatorName(element: Element, role: string): string {
  if (role === 'row' && !element.matches('[aria-label], [aria-labelledby]')) {
    return drawnText(element);
  }
  // A drawn dropdown with no name is shown with its text, and so is asked for by that.
  const hasNoText = isControl(element, role) && (role !== 'combobox' || isField(element));
  return nameOf(element, role) || (hasNoText ? '' : drawnText(element));
}

/** It also matches the name that a view shows, which has no hidden text and may be a hint. */
export function shownLocatorName(
  element: Element,
  role: string,
  name = locatorName(element, role),
): string {
  return role === 'row' ? name : shownNameOf(element, role, name).name;
}

/** By either name. The shown one takes measuring, which is left out where it could not match. */
export function isNamed(
  element: Element,
  role: string,
  matches: (name: string) => boolean,
): boolean {
  const name = locatorName(element, role);
  if (matches(name)) return true;
  const isPlainText =
    /^(a|button)$/.test(element.localName) &&
    !element.firstElementChild &&
    name !== '' &&
    name === clean(element.textContent) &&
    !isNamedByRole(role, name);
  if (isPlainText && !matches(tooltipOf(element) ?? name)) return false;
  return matches(shownLocatorName(element, role, name));
}
