// A form's "Add" makes a new last row, which may have more rows above it in a later run.
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { ROWS } from '../dom/selectors.ts';
import { byMarkup, byName, findsOnly } from './locators.ts';
import { tagOf, uniqueSelectorOf } from './selectors.ts';

const ADDS = /^\+|^(add|new)\b|^(添加|新增)/i;
const ADDED_WITHIN_MS = 1000;

const added = new WeakSet<Node>();

export function watchForNewRow(controlName: string): void {
  if (!ADDS.test(controlName)) return;
  const observer = new MutationObserver((records) => {
    for (const { addedNodes } of records) {
      if (addedNodes.length === 1) added.add(addedNodes[0] as Node);
    }
  });
  observer.observe(document, { subtree: true, childList: true });
  setTimeout(() => observer.disconnect(), ADDED_WITHIN_MS);
}

export function inNewRow(element: Element): Locator | undefined {
  const row = element.closest(ROWS);
  if (!row?.parentElement || !added.has(row) || !row.matches(':last-of-type')) return undefined;
  const inner = [...byName(element), ...byMarkup(element)].find((each) =>
    findsOnly(each, element, row),
  );
  // A field that is numbered in its name has another number then.
  if (!inner || /\d/.test(JSON.stringify(inner))) return undefined;
  return {
    ...inner,
    within: { css: `${uniqueSelectorOf(row.parentElement)} > ${tagOf(row)}:last-of-type` },
  };
}
