import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import type { FieldState } from '../../messages/content.ts';
import { compareValues, holdsPart } from '../../view/values.ts';
import { editorContainer, readEditor } from '../dom/editors.ts';
import { elementOf } from '../dom/handles.ts';
import { isEditingHost, isField, isNativeToggle } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { isChecked, rawValueOf } from '../snapshot/controls.ts';
import { readChoice } from './dropdowns.ts';

const valuesBefore = new WeakMap<Element, string>();

/** What is typed may have been in the field already, and then finding it there proves nothing. */
export function noteValueBefore(element: Element, value: string): void {
  valuesBefore.set(element, value);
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
  if (isEditingHost(element) && linesOf(written) === linesOf(value)) return 'same';
  // A card number may gain spaces. A password that has changed at all is another password.
  const isPassword = isSecret(element) && /[^\d\s/-]/.test(written);
  return isPassword || element instanceof HTMLSelectElement ? 'different' : match;
}

export function readBack({
  handle,
  written,
  reading,
}: ContentArgs<'readBack'>): ContentResult<'readBack'> {
  const element = elementOf(handle);
  if (!element) return { obstacle: 'stale' };
  if (reading === 'chosen') return readChoice(element, written);
  const container = editorContainer(element);
  if (container) return readEditor(container, written);

  const isToggle = isNativeToggle(element) || (!isField(element) && !isEditingHost(element));
  const value = isToggle ? String(isChecked(element)) : rawValueOf(element);
  const match = (reading === 'typed' ? matchOfTyped : matchOfWhole)(element, written, value);
  return { value: isSecret(element) ? undefined : value, match };
}
