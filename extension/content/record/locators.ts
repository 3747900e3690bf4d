// Each locator is tried with the code that a run will use, and counts only if it finds this element alone.
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import { drawnText } from '../dom/names.ts';
import { isControl, isEditingHost, isField, roleOf } from '../dom/roles.ts';
import { contains, nodesUnder, selfAndAncestors } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { firstTextOf, widgetOf } from '../input/dropdowns.ts';
import { findAll } from '../locate/find-all.ts';
import { locatorName } from '../locate/locator-names.ts';
import { quoted, selectorsOf, tagOf, uniqueSelectorOf } from './selectors.ts';

const MAX_NAME_CHARS = 100;
const MAX_SCOPES = 6;
const SCOPE_ROLES =
  /^(dialog|alertdialog|form|navigation|region|group|menu|toolbar|tabpanel|main|search)$/;

export interface Found {
  locator: Locator;
  /** Nothing but its place among others tells it apart. */
  isByPosition?: boolean;
}

/** A dropdown with no label of its own is named by its choice, and an editor by its text. */
function isNamedByValue(element: Element, role: string): boolean {
  if (isField(element) || (role !== 'combobox' && !isEditingHost(element))) return false;
  const labels = element.ariaLabelledByElements ?? [];
  return labels.length > 0
    ? labels.some((label) => contains(widgetOf(element), label) && label.localName !== 'label')
    : !element.ariaLabel;
}

/** "Inbox 12" has a count in a badge of its own. In "Invoice 12" the number says which. */
function withoutBadge(element: Element, name: string): string {
  const badge = nodesUnder(element).find(
    (node) => node instanceof Element && /^\(?[\d.,]+k?\)?$/.test(node.textContent.trim()),
  );
  const rest = badge ? collapse(name.replace(badge.textContent?.trim() ?? '', '')) : name;
  return /\p{L}/u.test(rest) && name.includes(rest) ? rest : name;
}

export function byName(element: Element): Locator[] {
  const role = roleOf(element);
  const hasRole =
    isControl(element, role) ||
    SCOPE_ROLES.test(role) ||
    /^(heading|gridcell|columnheader)$/.test(role);
  if (isNamedByValue(element, role)) return [];
  const name = hasRole
    ? collapse(locatorName(element, role))
    : drawnText(element, MAX_NAME_CHARS + 1);
  if (!name || name.length > MAX_NAME_CHARS) return [];
  // A branch of a tree is named with all that hangs from it.
  const bare = role === 'treeitem' ? firstTextOf(element) || name : withoutBadge(element, name);
  const named = (text: string): Locator => (hasRole ? { role, name: text } : { text });
  return [...(bare === name ? [] : [named(bare)]), { ...named(name), exact: true }];
}

function byTestId(element: Element): Locator[] {
  const testId = element.getAttribute('data-testid');
  return testId && !/\d{2}/.test(testId) ? [{ testId }] : [];
}

function byAddress(element: Element): Locator[] {
  const href = element.getAttribute('href') ?? '';
  const isLasting =
    /^[^#?]{2,200}$/.test(href) && !href.startsWith('javascript:') && maskUrl(href) === href;
  return isLasting ? [{ css: `${tagOf(element)}[href=${quoted(href)}]` }] : [];
}

export function byMarkup(element: Element): Locator[] {
  return [...byTestId(element), ...selectorsOf(element).map((css) => ({ css }))];
}

/** The words of a control with no role stand for it, since a click on them reaches it. */
export function findsOnly(
  locator: Locator,
  element: Element,
  root: Element = document.documentElement,
): boolean {
  const [match, other] = findAll(root, {
    ...locator,
    within: undefined,
    includeHidden: !isVisible(element),
  });
  return (
    other === undefined &&
    (match === element || (locator.text !== undefined && contains(element, match ?? null)))
  );
}

function* scopesAround(element: Element): Generator<[Element, Locator]> {
  for (const ancestor of selfAndAncestors(element).drop(1)) {
    const role = roleOf(ancestor);
    const isLabelled = ancestor.matches('[aria-label], [aria-labelledby]');
    const meanings = SCOPE_ROLES.test(role)
      ? [...(isLabelled ? byName(ancestor) : []), { role }]
      : [];
    // A component goes by the label that it is given.
    const label = ancestor.shadowRoot && ancestor.getAttribute('label');
    const hosts = ancestor.shadowRoot
      ? [{ css: label ? `${tagOf(ancestor)}[label=${quoted(label)}]` : tagOf(ancestor) }]
      : [];
    const locator = [...meanings, ...byMarkup(ancestor), ...hosts].find((each) =>
      findsOnly(each, ancestor),
    );
    if (locator && isVisible(ancestor)) yield [ancestor, locator];
  }
}

/** A value is found by where it stands, since its words are what will differ. */
export function lastingLocator(element: Element, { isValue = false } = {}): Found | undefined {
  const named = isValue ? [] : byName(element);
  // What a control says outranks its markup: a button that has changed its words may do something else.
  const groups = [named, [...byMarkup(element), ...(isValue ? [] : byAddress(element))]];
  let scopes: [Element, Locator][] | undefined;
  for (const candidates of groups.filter(({ length }) => length > 0)) {
    const locator = candidates.find((each) => findsOnly(each, element));
    if (locator) return { locator };
    for (const [scope, within] of (scopes ??= scopesAround(element).take(MAX_SCOPES).toArray())) {
      const inner = candidates.find((each) => findsOnly(each, element, scope));
      if (inner) return { locator: { ...inner, within } };
    }
  }
  const css = uniqueSelectorOf(element);
  const root = element.getRootNode();
  const host = root instanceof ShadowRoot ? root.host : undefined;
  if (!findsOnly({ css }, element, host)) return undefined;
  const outer = host && lastingLocator(host, { isValue });
  if (host && !outer) return undefined;
  return {
    locator: { css, ...(outer && { within: outer.locator }) },
    isByPosition: css.includes(':nth-') || outer?.isByPosition,
  };
}
