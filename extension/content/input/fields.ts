import { collapse } from '../../../bridge/protocol/text.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import type { Obstacle, OptionMatch } from '../../messages/content.ts';
import { compareValues } from '../../view/values.ts';
import { wholeTextOf } from '../dom/editor-text.ts';
import { editorContainer, editorOf, pasteText } from '../dom/editors.ts';
import { resolve } from '../dom/handles.ts';
import { askEditor } from '../dom/probes.ts';
import { isField } from '../dom/roles.ts';
import { contains, focusedElement, isFrame } from '../dom/tree.ts';
import { isVisible } from '../dom/visibility.ts';
import { isDisabled, isReadOnly, rawValueOf } from '../snapshot/controls.ts';
import { noteReplaced, noteWritten } from './filled-fields.ts';
import { noteValueBefore } from './read-back.ts';
import { wasJustInterrupted } from './person.ts';

const PRESET_FORMATS: Record<string, string> = {
  date: '2026-03-14',
  time: '09:30',
  'datetime-local': '2026-03-14T09:30',
  month: '2026-03',
  week: '2026-W11',
  color: '#33aaff',
  range: 'a number within its range',
};

export function usable(handle: string, writing: boolean): HTMLElement | Obstacle {
  const element = resolve(handle) as HTMLElement | undefined;
  if (!element) return { obstacle: 'stale' };
  if (!isVisible(element) && element !== focusedElement()) return { obstacle: 'hidden' };
  if (isDisabled(element)) return { obstacle: 'disabled' };
  return writing && isReadOnly(element) ? { obstacle: 'readonly' } : element;
}

function placeCaretAtEnd(element: HTMLElement): void {
  const editor = editorOf(element);
  const end = wholeTextOf(element)?.length;
  if (editor && end !== undefined) return void askEditor(editor.container, { select: [end, end] });
  if (editorContainer(element)) return;
  if (!isField(element)) getSelection()?.selectAllChildren(element);
  // Unlike setSelectionRange, this works in email and number fields too.
  getSelection()?.modify('move', 'forward', 'documentboundary');
}

let hadWindowFocus = false;

/** No document would check a key that is sent now. */
export function hasFocusLeftFrame(): boolean {
  return isFrame(focusedElement()) || (window !== top && hadWindowFocus && !document.hasFocus());
}

export function focus({ handle, purpose }: ContentArgs<'focus'>): Obstacle | null {
  const element = usable(handle, false);
  if (!(element instanceof Element)) return element;

  if (wasJustInterrupted()) return { obstacle: 'moving' };
  if (isFrame(element)) return { obstacle: 'frame' };
  const holdsFocus = (): boolean =>
    contains(element, focusedElement()) && !isFrame(focusedElement());
  // A frame's body counts as focused even while the focus is outside the frame.
  const isLeftBody = element === document.body && window !== top && !document.hasFocus();
  if (isLeftBody) window.focus();
  if (isLeftBody || !holdsFocus()) element.focus();
  if (!holdsFocus()) return { obstacle: 'unfocusable' };
  hadWindowFocus = document.hasFocus();
  // Only now, since a field may open for writing when it gets the focus.
  if (purpose !== 'keys' && isReadOnly(element)) return { obstacle: 'readonly' };
  const isDrawn = editorContainer(element) !== undefined;
  if (purpose !== 'keys' && !isDrawn) noteWritten(element);
  if (purpose === 'append' || purpose === 'continue') {
    noteValueBefore(element, rawValueOf(element));
    if (purpose === 'append') placeCaretAtEnd(element);
  } else if (purpose === 'replace' && !isDrawn) {
    if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
      noteReplaced(element);
      element.select();
    } else getSelection()?.selectAllChildren(element);
  }
  return null;
}

export function holdsFirstKey({ handle, key }: ContentArgs<'holdsFirstKey'>): boolean {
  const editor = resolve(handle) as HTMLElement | undefined;
  if (!editor) return false;
  const holdsIt = rawValueOf(editor) === key;
  focus({ handle, purpose: holdsIt ? 'append' : 'replace' });
  noteValueBefore(editor, '');
  return holdsIt;
}

/** A date picker or a filter may read its field only when a key comes up, and text that is inserted has no keys. */
export function endWithKeyUp(field: Element): void {
  const keyUp = new KeyboardEvent('keyup', { key: 'Unidentified', bubbles: true, composed: true });
  setTimeout(() => field.dispatchEvent(keyUp));
}

export function paste({ handle, text }: ContentArgs<'paste'>): ContentResult<'paste'> {
  const element = usable(handle, true);
  return element instanceof Element ? pasteText(element, text) : element;
}

/** Chrome draws pickers outside the page, where no input can be sent, so these are set directly. */
export function announceChange(element: Element): void {
  element.dispatchEvent(new Event('input', { bubbles: true, composed: true }));
  element.dispatchEvent(new Event('change', { bubbles: true }));
}

export function setPreset({ handle, value }: ContentArgs<'setPreset'>): ContentResult<'setPreset'> {
  const input = usable(handle, true);
  if (!(input instanceof Element)) return input;
  if (!(input instanceof HTMLInputElement)) return { obstacle: 'stale' };
  // Try it on a copy first: a value that Chrome does not take would wipe the one that is there.
  const copy = input.cloneNode() as HTMLInputElement;
  copy.value = value.trim();
  if (compareValues(value, copy.value) === 'different') {
    return { rejected: PRESET_FORMATS[input.type] ?? '' };
  }
  input.focus();
  input.value = copy.value;
  announceChange(input);
  return null;
}

function findOptions({
  handle,
  values,
}: ContentArgs<'chooseOptions'>):
  | { select: HTMLSelectElement; picked: HTMLOptionElement[] }
  | Exclude<OptionMatch, { chosen: string }> {
  const select = usable(handle, true);
  if (!(select instanceof Element)) return select;
  if (!(select instanceof HTMLSelectElement)) return { obstacle: 'stale' };
  const options = [...select.options].filter((option) => !option.matches(':disabled'));
  const labels = options.map((option) => collapse(option.label));

  const chosen: HTMLOptionElement[] = [];
  for (const value of values) {
    // The view shows labels, so a label beats another option's value.
    const option =
      options[labels.indexOf(collapse(value))] ??
      options.find((each) => each.value === value) ??
      options[labels.findIndex((label) => label.toLowerCase() === collapse(value).toLowerCase())];
    if (!option) return { missing: value, options: labels };
    const twins = options.filter(({ label }) => label === option.label);
    const alike = [...new Set(twins.map((twin) => twin.value))];
    if (alike.length > 1 && option.value !== value) return { alike: alike.slice(0, 10) };
    chosen.push(option);
  }
  if (chosen.length > 1 && !select.multiple) return { single: true };
  return { select, picked: chosen };
}

export function matchOptions(request: ContentArgs<'matchOptions'>): OptionMatch {
  const found = findOptions(request);
  if (!('select' in found)) return found;
  return { chosen: found.picked.map((option) => collapse(option.label)).join(', ') };
}

export function chooseOptions(request: ContentArgs<'chooseOptions'>): OptionMatch {
  const found = findOptions(request);
  if (!('select' in found)) return found;
  const { select, picked } = found;
  select.focus();
  for (const option of select.options) option.selected = picked.includes(option);
  const selection = rawValueOf(select);
  const countFields = (): number => document.querySelectorAll('input, select, textarea').length;
  const fieldsBefore = countFields();
  announceChange(select);
  // A list such as "Add field…" is a menu: it acts on the choice, and returns to its prompt.
  const isMenu =
    select.selectedIndex === 0 &&
    select.value === '' &&
    rawValueOf(select) !== selection &&
    countFields() > fieldsBefore;
  return { chosen: selection, isMenu };
}
