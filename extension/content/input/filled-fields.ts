// What becomes of the fields that the agent has filled, as it goes on to press a button.
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { compareValues } from '../../view/values.ts';
import { resolve } from '../dom/handles.ts';
import { isField } from '../dom/roles.ts';
import { SUBMITTERS } from '../dom/selectors.ts';
import { contains, elementAt, focusedElement } from '../dom/tree.ts';
import { layerOver } from './aim.ts';
import { listInUse } from './dropdowns.ts';

type TextField = HTMLInputElement | HTMLTextAreaElement;

const OFFERS_SUGGESTIONS = '[role=combobox], [aria-expanded=true], [aria-autocomplete]';
/** The days that every month has, or the months of a year. */
const CALENDAR = /26\s*27\s*28|jan\S{0,6}\s*feb/i;
const TAB = { key: 'Tab', keyCode: 9, which: 9, bubbles: true, composed: true };

const written = new WeakSet<Element>();
/** What each field held before each time that it was filled. */
const replaced = new WeakMap<Element, Set<string>>();
/** What a field held as it was left for the button that is pressed next. */
let left: { field: Element; value: string } | undefined;

export function noteWritten(field: Element): void {
  written.add(field);
  left = undefined;
}

export function noteReplaced(field: TextField): void {
  replaced.set(field, new Set(replaced.get(field)).add(field.value));
}

function hitAtCentre(element: Element): Element | null {
  const { x, y, width, height } = element.getBoundingClientRect();
  return elementAt(x + width / 2, y + height / 2);
}

function isUnderCalendar(button: Element): boolean {
  return CALENDAR.test(layerOver(button, hitAtCentre(button))?.textContent ?? '');
}

/** Such as the OK of the field's own picker, which would close as the field is left. */
function isInCalendar(button: Element, field: Element): boolean {
  return CALENDAR.test(layerOver(field, button)?.textContent ?? '');
}

export function isUnderOpenList(element: Element): boolean {
  const list = listInUse();
  return list !== undefined && !contains(list, element) && contains(list, hitAtCentre(element));
}

/** A field that offers suggestions would take them away, so it is left only where its list is in the way. */
export function leaveField({ handle }: ContentArgs<'leaveField'>): ContentResult<'leaveField'> {
  const [field, button] = [focusedElement(), resolve(handle)];
  // Escape could close a dialog too, and Tab would choose an option.
  if (field instanceof HTMLElement && button && isUnderOpenList(button)) {
    field.blur();
    return 'left';
  }
  if (button && isInCalendar(button, field)) return 'stayed';
  if (!isField(field) || field.matches(OFFERS_SUGGESTIONS) || !written.delete(field)) {
    return 'stayed';
  }
  left = { field, value: field.value };
  // A calendar closes at Tab, and not at a blur. A real Tab would go on into the next field.
  if (button && isUnderCalendar(button)) field.dispatchEvent(new KeyboardEvent('keydown', TAB));
  field.blur();
  return 'left';
}

/** A picker that closes as a form's button is pressed may put the old value back. Returns a check for that. */
export function watchForOldValues(button: Element): () => boolean {
  const form = button.matches(SUBMITTERS) ? (button as HTMLButtonElement).form : null;
  const fields = [...(form?.querySelectorAll<TextField>('input, textarea') ?? [])];
  const isOld = (field: Element, value: string): boolean =>
    replaced.get(field)?.has(value) ?? false;
  const filled = fields
    .map((field) => ({ field, value: field === left?.field ? left.value : field.value }))
    .filter(({ field, value }) => replaced.has(field) && !isOld(field, value));
  left = undefined;
  // A field for tags or recipients empties itself, and keeps its text in another place.
  const hasMoved = (value: string): boolean => {
    const held = [form?.textContent, ...fields.map((field) => field.value)].join(' ').toLowerCase();
    return value.split(/[,;]/).every((part) => held.includes(part.trim().toLowerCase()));
  };
  const isLost = (field: TextField, value: string): boolean =>
    field.value === '' ? !hasMoved(value) : compareValues(value, field.value) === 'different';
  return () => filled.some(({ field, value }) => isOld(field, field.value) && isLost(field, value));
}
