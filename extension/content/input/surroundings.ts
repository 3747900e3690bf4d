// What stands around a control, and bears on what it does.
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import type { Described, Inspected, Surroundings } from '../../messages/content.ts';
import { elementOf } from '../dom/handles.ts';
import { isEditingHost, isField } from '../dom/roles.ts';
import { DIALOGS, ROWS } from '../dom/selectors.ts';
import { closest, selfAndAncestors } from '../dom/tree.ts';
import { elementsUnder } from '../dom/visibility.ts';
import { readFields, revisionOf } from './page-fields.ts';

const HEADINGS = 'h1, h2, h3, h4, h5, h6, legend, [role=heading], .header, .modal-title';
const OPENERS =
  'summary, [role=tab], [aria-expanded], [aria-haspopup]:not([aria-haspopup=false], [aria-haspopup=dialog]), [data-toggle=dropdown], [data-bs-toggle=dropdown]';
const DIALOG_OPENERS =
  '[aria-haspopup=dialog], [data-toggle=modal], [data-bs-toggle=modal], [commandfor], [popovertarget]';
const TEXT_EDITORS =
  'textarea:not([class*=xterm], [class*=inputarea]), [contenteditable=true]:not(.cm-content)';
const FIELDS =
  'input:not([type=submit], [type=button]), textarea, select, [contenteditable=true], [aria-checked]';
const BOUNDS = `form, ${DIALOGS}, ${ROWS}, main, body`;
const MONEY =
  /\p{Sc}\s?\d|\d\s?(\p{Sc}|[元円원]|\b(USD|EUR|GBP|CHF|CNY|JPY|INR)\b)|\b(USD|EUR|GBP|CHF|CNY|JPY|INR)\s?\d|\d[.,]\d\d\b(?![.,:/-]\d)/u;
const MAX_CLIMB = 8;
const MAX_SIBLINGS = 30;
const MAX_HEADER_ELEMENTS = 12;
const MAX_AMOUNTS = 8;
const MAX_NEAR_CHARS = 4000;
const MAX_FIELDS = 2000;
const MAX_NAME_WORDS = 4;

/** The nearest one before it, in its dialog if it has one. */
export function headingOf(element: Element): string | undefined {
  for (const holder of selfAndAncestors(element).take(MAX_CLIMB)) {
    if (holder.matches(`${DIALOGS}, nav, header, [role=menu], [role=toolbar]`)) {
      return holder.ariaLabel ?? undefined;
    }
    let sibling = holder.previousElementSibling;
    for (let count = 0; sibling && count < MAX_SIBLINGS; count += 1) {
      // A larger neighbour is a section of its own.
      const isHeader =
        !sibling.getElementsByTagName('*').item(MAX_HEADER_ELEMENTS) &&
        !sibling.querySelector('button, input');
      const heading = sibling.matches(HEADINGS)
        ? sibling
        : isHeader && sibling.querySelector(HEADINGS);
      if (heading) return shorten(collapse(heading.textContent), 100);
      sibling = sibling.previousElementSibling;
    }
  }
  return undefined;
}

export function purposeOf(control: Element): Inspected['purpose'] {
  if (control.matches(DIALOG_OPENERS)) return 'opensDialog';
  if (control.matches(OPENERS) && !isField(control)) return 'opens';
  const toolbar = control.matches('[type=submit]') ? undefined : closest(control, '[role=toolbar]');
  const beside = [toolbar?.nextElementSibling, toolbar?.previousElementSibling];
  const hasEditor = beside.some(
    (each) => each?.matches(TEXT_EDITORS) || each?.firstElementChild?.matches(TEXT_EDITORS),
  );
  // "Send" and "Discard" share such bars with "Bold", but are not among the buttons that can be pressed in.
  return hasEditor && (control.ariaPressed !== null || !control.textContent.trim())
    ? 'formats'
    : undefined;
}

/** "Star Invoice 7" in the row of that invoice is "Star". A row's title, or the row itself, has no name. */
export function commonNameOf(element: Element, { name, role, row = '', href }: Described): string {
  const words = name.split(' ');
  const holder = closest(element, ROWS);
  const isTitle =
    href !== undefined
      ? holder !== undefined && !closest(element, 'nav, [role=menu]')
      : role !== 'button' && !isField(element) && words.length > MAX_NAME_WORDS;
  if (isTitle || /^(row|gridcell|cell|treeitem)$/.test(role)) return '';
  const bare = (word: string): string => word.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
  // A short text on the control itself is its command, even if the row happens to hold that word too.
  const rowText = ` ${row.split(' ').map(bare).join(' ')} `;
  const drawn = new Set(collapse(element.textContent).split(' ').map(bare));
  const own = words.filter((word) =>
    drawn.has(bare(word)) && drawn.size <= 2 ? true : !rowText.includes(` ${bare(word)} `),
  );
  return shorten(own.join(' ').replace(/\d+/g, '#'), 60);
}

function amountsNear(element: Element): string[] {
  for (const holder of selfAndAncestors(element).take(MAX_CLIMB)) {
    if (!(holder instanceof HTMLElement)) continue;
    if (holder.textContent.length > MAX_NEAR_CHARS * 5) break;
    const lines = holder.innerText
      .slice(0, MAX_NEAR_CHARS)
      .split('\n')
      .filter((line) => MONEY.test(line));
    const isOwn = holder === element;
    if (lines.length > 0 && !isOwn) {
      return lines.slice(-MAX_AMOUNTS).map((line) => shorten(collapse(line), 200));
    }
    if (holder.matches(`${DIALOGS}, ${ROWS}`)) break;
  }
  return [];
}

/** The fields of its form, dialog or row, or else of the whole page, since a script may read any of them. */
export function surroundings({ handle }: ContentArgs<'surroundings'>): Surroundings {
  const element = elementOf(handle);
  const bounds = selfAndAncestors(element ?? null).filter((each) => each.matches(BOUNDS));
  const holder =
    bounds.find((each) => each.matches(`${DIALOGS}, ${ROWS}`) || each.querySelector(FIELDS)) ??
    document.documentElement;
  const hidden = [...Element.prototype.querySelectorAll.call(holder, 'input[type=hidden]')];
  const shown = elementsUnder(holder).filter(
    (each) =>
      each.matches(FIELDS) && (isField(each) || isEditingHost(each) || each.ariaChecked === 'true'),
  );
  const fields = [...shown, ...(holder.matches(`form, ${DIALOGS}`) ? hidden : [])].slice(
    0,
    MAX_FIELDS,
  );
  return {
    fields: readFields(fields),
    amounts: element ? amountsNear(element) : [],
    revision: revisionOf(element ?? holder, fields),
  };
}
