import { collapse } from '../../../bridge/protocol/text.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import type { FieldState } from '../../messages/content.ts';
import { compareValues, holdsPart } from '../../view/values.ts';
import { sampleOf } from '../dom/drawings.ts';
import { wholeTextOf } from '../dom/editor-text.ts';
import { editorContainer, editorKindOf, isUnseenField } from '../dom/editors.ts';
import { elementOf, writtenElementOf } from '../dom/handles.ts';
import { isField, isNativeToggle } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { isChecked, rawValueOf } from '../snapshot/controls.ts';
import { readChoice } from './dropdowns.ts';

const CHECKED_CHARS = 20;
const MAX_CANVASES = 3;
const COMPLAINTS = '[role=alert], [class*=error i], [id*=error i], [class*=invalid i]';
/** Steps of a tenth do not add up exactly. */
const ROUNDING = 1e-9;

const valuesBefore = new WeakMap<Element, string>();
let pageTextBefore = '';
let canvasesBefore = '';

/** What is typed may have been in the field already, and then finding it there proves nothing. */
export function noteValueBefore(element: Element, value: string): void {
  valuesBefore.set(element, value);
  pageTextBefore = document.documentElement.textContent;
  canvasesBefore = canvasSamples();
}

/** A terminal or a sheet takes keys through a field that nobody sees, or writes them elsewhere and empties it. */
function passesKeysOn(field: Element, typed: string): boolean {
  if (!isField(field) || field.value !== '') return false;
  if (isUnseenField(field)) return true;
  // A form that empties a field and quotes the text has refused it.
  const timesIn = (text: string): number => collapse(text).split(collapse(typed)).length - 1;
  const complaints = [...document.querySelectorAll(COMPLAINTS)].map(
    ({ textContent }) => textContent,
  );
  if (
    field.matches('form:has([type=submit], button) *, [aria-invalid=true]') ||
    timesIn(complaints.join()) > 0
  ) {
    return false;
  }
  return (
    timesIn(document.documentElement.textContent) > timesIn(pageTextBefore) ||
    canvasSamples() !== canvasesBefore
  );
}

function canvasSamples(): string {
  return [...document.querySelectorAll('canvas')].slice(0, MAX_CANVASES).map(sampleOf).join();
}

/** It draws only the lines around the caret, so the end of the text is all that can be checked. */
function readDrawnEditor(container: HTMLElement, written: string): FieldState {
  const bare = (text: string): string => text.replace(/[\s\u200b-\u200d]/g, '');
  const end = bare(written.trimEnd().split('\n').at(-1) ?? '').slice(-CHECKED_CHARS);
  return { match: bare(container.innerText).includes(end) ? 'unreadable' : 'different' };
}

function readSlider({ ariaValueNow, ariaValueText }: Element, written: string): FieldState {
  const match =
    Math.abs(Number(ariaValueNow ?? NaN) - Number(written)) < ROUNDING ? 'same' : 'different';
  return { value: ariaValueText ?? ariaValueNow ?? '', match };
}

function matchOfTyped(element: Element, typed: string, value: string): FieldState['match'] {
  const isThere = value !== valuesBefore.get(element) && holdsPart(value, typed);
  if (!isThere) return 'different';
  const match = matchOfWhole(element, (valuesBefore.get(element) ?? '') + typed, value);
  // It was typed into the middle, or the page has added to it.
  return match === 'different' ? 'unreadable' : match;
}

function matchOfWhole(element: Element, written: string, value: string): FieldState['match'] {
  const match = compareValues(written, value);
  if (match !== 'reformatted') return match;
  // The gaps between an editor's paragraphs are a matter of its style sheet.
  const linesOf = (text: string): string => text.trim().replace(/\s*\n\s*/g, '\n');
  const kind = editorKindOf(element);
  if (kind === 'code' && value.replaceAll('\r', '') === written.replaceAll('\r', '')) return 'same';
  if (kind && kind !== 'code' && linesOf(written) === linesOf(value)) return 'same';
  // A card number may gain spaces. A password that has changed at all is another password.
  const isPassword = isSecret(element) && /[^\d\s/-]/.test(written);
  return isPassword || element instanceof HTMLSelectElement ? 'different' : match;
}

export function readBack({
  handle,
  written,
  reading,
}: ContentArgs<'readBack'>): ContentResult<'readBack'> {
  const element = writtenElementOf(handle);
  if (!element) return { obstacle: 'stale' };
  if (reading === 'chosen') return readChoice(element, written);
  if (reading === 'number') return readSlider(element, written);
  const kind = editorKindOf(element);
  if (kind === 'terminal') return { match: 'passedOn' };
  if (kind === 'code' && wholeTextOf(element) === undefined) {
    return readDrawnEditor(editorContainer(element) ?? (element as HTMLElement), written);
  }

  const isToggle = isNativeToggle(element) || (!isField(element) && !kind);
  const value = isToggle ? String(isChecked(element)) : rawValueOf(element);
  const match = (reading === 'typed' ? matchOfTyped : matchOfWhole)(element, written, value);
  if (match === 'different' && reading === 'typed' && passesKeysOn(element, written)) {
    return { match: 'passedOn' };
  }
  return { value: isSecret(element) ? undefined : value, match };
}

export function sliderValue({ handle }: ContentArgs<'sliderValue'>): ContentResult<'sliderValue'> {
  const slider = elementOf(handle);
  return slider ? Number(slider.ariaValueNow) : { obstacle: 'stale' };
}
