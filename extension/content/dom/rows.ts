import { collapse } from '../../../bridge/protocol/text.ts';
import { PASSING_TIME } from '../../view/words.ts';
import { isEditingHost, isField } from './roles.ts';
import { DIALOGS, ROWS, TABLE_ROWS } from './selectors.ts';
import { isRendered, nodesUnder, selfAndAncestors } from './tree.ts';

/** What comes and goes inside a row while it still stands for the same thing. */
const NOT_IDENTIFYING =
  'script, style, time, relative-time, ul, ol, table, [role=menu], [role=listbox], [role=tooltip], [role=alert], [role=status], [role=timer], [aria-live]';
const MAX_ROW_CHARS = 600;
const PASSING = 'button, [role=button], [role=toolbar], [role=tooltip]';
const MAX_HOLDER_CHARS = 5000;
const MAX_CLIMB = 8;

function looksAlike(a: Element, b: Element): boolean {
  return a.localName === b.localName && a.classList[0] === b.classList[0];
}

/** Whether a neighbour of `candidate` holds a control that reads the same, as rows of a list do. */
function hasTwinBeside(candidate: Element, control: Element): boolean {
  const signature = (each: Element): string =>
    [
      each.textContent.trim(),
      each.ariaLabel,
      each.getAttribute('type'),
      each.getAttribute('placeholder'),
    ].join('\n');
  const own = signature(control);
  return [candidate.previousElementSibling, candidate.nextElementSibling].some((sibling) => {
    if (!sibling || !looksAlike(sibling, candidate)) return false;
    const others = [...sibling.getElementsByTagName(control.localName)].slice(0, 20);
    return others.some((other) => signature(other) === own);
  });
}

/** The text that says which thing a row stands for, leaving out the control itself. */
export function identifyingText(row: Element, control: Element): string {
  const enter = (each: Element): boolean =>
    each !== control &&
    !isField(each) &&
    !isEditingHost(each) &&
    (!each.matches(NOT_IDENTIFYING) || each.contains(control));
  let text = '';
  for (const node of nodesUnder(row, enter)) {
    if (node instanceof Text && node.data.trim()) text += ` ${node.data.trim()}`;
    if (text.length > MAX_ROW_CHARS) break;
  }
  return collapse(text.slice(0, MAX_ROW_CHARS).replace(PASSING_TIME, ''));
}

/** What a row or a card says, whether or not a pointer over it has brought out its buttons. */
export function textBesideButtons(holder: Element): string {
  // The buttons may take the place of a cell, such as the date.
  const isRow = holder.matches(TABLE_ROWS);
  const enter = (each: Element): boolean =>
    !isField(each) && !each.matches(PASSING) && (isRow || isRendered(each));
  let text = '';
  for (const node of nodesUnder(holder, enter)) {
    if (node instanceof Text) text += ` ${node.data}`;
    if (node instanceof HTMLImageElement) text += ` ${node.alt}`;
    if (text.length > MAX_HOLDER_CHARS) break;
  }
  return collapse(text);
}

/** The row, card or question that gives a control its meaning: what "Delete" would delete. */
export function rowOf(control: Element): Element | undefined {
  const isLabelledField = isField(control) && Boolean(control.labels?.length);
  for (const ancestor of selfAndAncestors(control).drop(1).take(MAX_CLIMB)) {
    if (ancestor === document.body) break;
    // A dialog with fields is a form, whose text changes as it is filled in.
    const isQuestion =
      ancestor.matches(DIALOGS) && !ancestor.querySelector('input, textarea, select');
    const isRow = isLabelledField
      ? ancestor.matches(TABLE_ROWS)
      : isQuestion || ancestor.matches(ROWS) || hasTwinBeside(ancestor, control);
    if (isRow && identifyingText(ancestor, control)) return ancestor;
  }
  return undefined;
}
