// Runs at each step, so it compares an element only with the nearest of its own tag. A recipe's
// test shows whether the locator is unique.
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import { bisect, sliceOf } from '../dom/bisect.ts';
import { selectByMarkup } from '../dom/markup-cache.ts';
import { roleOf } from '../dom/roles.ts';
import { ROW_ROLES } from '../dom/selectors.ts';
import { selfAndAncestors } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { locatorName } from './locator-names.ts';
import { cssLocators } from './unique-locators.ts';

const MAX_NAME_CHARS = 100;
const ROW_WORDS = 4;
/** On each side of the element. */
const MAX_COMPARED = 1000;

function labelOf(element: Element): string {
  const { placeholder, name, id } = element as Partial<HTMLInputElement>;
  const label =
    id && element.matches('input, select, textarea')
      ? id.replace(/\d+/g, '')
      : element.closest('label')?.textContent;
  const value = element.matches('[type=submit], [type=button]') && element.getAttribute('value');
  const text = element.matches('select, textarea') ? '' : element.textContent;
  return [
    element.ariaLabel,
    element.getAttribute('title'),
    placeholder,
    value,
    text.trim(),
    label,
    name?.replace(/\d+/g, ''),
  ].join();
}

function hasTwin(element: Element, root: ParentNode): boolean {
  const label = labelOf(element);
  const alike = selectByMarkup(root, CSS.escape(element.localName));
  const at = bisect(alike, (other) =>
    Boolean(element.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_PRECEDING),
  );
  const others = sliceOf(alike, at - MAX_COMPARED, at + MAX_COMPARED);
  return others.some((other) => other !== element && labelOf(other) === label && isVisible(other));
}

function rowAround(element: Element): Locator | undefined {
  const row = selfAndAncestors(element)
    .drop(1)
    .find((each) => ROW_ROLES.test(roleOf(each)));
  if (!row || hasTwin(element, row)) return undefined;
  const role = roleOf(row);
  const name = collapse(locatorName(row, role))
    .split(' ')
    .slice(0, ROW_WORDS)
    .join(' ')
    .slice(0, MAX_NAME_CHARS);
  return name ? { role, name } : undefined;
}

function selectorOf({ css, testId = '' }: Locator): string {
  return css ?? `[data-testid="${CSS.escape(testId)}"]`;
}

export function durableLocator(element: Element): Locator | undefined {
  const root = element.getRootNode() as Document | ShadowRoot;
  const role = roleOf(element);
  const name = collapse(locatorName(element, role));
  const byName =
    role && role !== 'generic' ? { role, name, exact: true } : { text: name, exact: true };
  const isNamed = name !== '' && name.length <= MAX_NAME_CHARS;
  if (isNamed && !hasTwin(element, root)) return byName;
  const within = isNamed && rowAround(element);
  if (within) return { ...byName, within };
  const href = element.getAttribute('href');
  const candidates = [
    ...(href && !href.includes('?') && maskUrl(href) === href && href.length < 200
      ? [{ css: `a[href="${CSS.escape(href)}"]` }]
      : []),
    ...cssLocators(element),
  ];
  const unique = candidates.find((each) => root.querySelectorAll(selectorOf(each)).length === 1);
  return unique ?? (isNamed ? byName : undefined);
}
