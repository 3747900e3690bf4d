import { collapse } from '../../bridge/protocol/text.ts';
import type { ContentArgs, ContentResult, Obstacle } from '../messages/content.ts';
import { compareValues } from '../view/values.ts';
import { isChecked, isDisabled, isReadOnly, rawValueOf } from './controls.ts';
import { contains, focusedElement } from './dom.ts';
import { elementOf, resolve } from './handles.ts';
import { isVisible } from './locate.ts';
import { isField, isNativeToggle } from './roles.ts';
import { isSecret } from './secrets.ts';

const PRESET_FORMATS: Record<string, string> = {
  date: '2026-03-14',
  time: '09:30',
  'datetime-local': '2026-03-14T09:30',
  month: '2026-03',
  week: '2026-W11',
  color: '#33aaff',
  range: 'a number within its range',
};

function usable(handle: string, writing: boolean): HTMLElement | Obstacle {
  const element = resolve(handle) as HTMLElement | undefined;
  if (!element) return { obstacle: 'stale' };
  if (!isVisible(element) && element !== focusedElement()) return { obstacle: 'hidden' };
  if (isDisabled(element)) return { obstacle: 'disabled' };
  return writing && isReadOnly(element) ? { obstacle: 'readonly' } : element;
}

export function focus({ handle, selectAll }: ContentArgs<'focus'>): Obstacle | null {
  const element = usable(handle, selectAll);
  if (!(element instanceof Element)) return element;
  if (!contains(element, focusedElement())) element.focus();
  if (!contains(element, focusedElement())) return { obstacle: 'unfocusable' };
  if (!selectAll) return null;
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement) {
    element.select();
  } else getSelection()?.selectAllChildren(element);
  return null;
}

/** Chrome draws pickers outside the page, where no input can be sent, so these are set directly. */
function announceChange(element: Element): void {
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

export function chooseOptions({
  handle,
  values,
  isTrial,
}: ContentArgs<'chooseOptions'>): ContentResult<'chooseOptions'> {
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
    chosen.push(option);
  }
  if (chosen.length > 1 && !select.multiple) return { single: true };
  if (isTrial) return { chosen: chosen.map((option) => collapse(option.label)).join(', ') };
  select.focus();
  for (const option of select.options) option.selected = chosen.includes(option);
  const selection = rawValueOf(select);
  announceChange(select);
  return { chosen: selection };
}

export function readBack({ handle, written }: ContentArgs<'readBack'>): ContentResult<'readBack'> {
  const element = elementOf(handle);
  if (!element) return { obstacle: 'stale' };
  const isToggle =
    isNativeToggle(element) || (!isField(element) && !(element as HTMLElement).isContentEditable);
  const value = isToggle ? String(isChecked(element)) : rawValueOf(element);
  const match = compareValues(written, value);
  // A card number may gain spaces. A password that has changed at all is another password.
  const isPassword = isSecret(element) && /[^\d\s/-]/.test(written);
  const mustBeExact = isPassword || element instanceof HTMLSelectElement;
  return {
    value: isSecret(element) ? undefined : value,
    match: mustBeExact && match === 'reformatted' ? 'different' : match,
  };
}
