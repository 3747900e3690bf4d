import { collapse } from '../../../bridge/protocol/text.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import type { Difference, FieldSnapshot, PageState } from '../../messages/page-state.ts';
import { idOf } from '../dom/handles.ts';
import { isField, isNativeToggle } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { isDisabled, isReadOnly, rawValueOf } from '../snapshot/controls.ts';
import { knownScrollers } from '../snapshot/scrollers.ts';
import { announceChange } from './fields.ts';
import { finder, firstFields, keyOf, kindOf, labelOf, optionKeyOf, valueOf } from './form-state.ts';

const MAX_FIELDS = 500;
const MAX_VALUE_CHARS = 8000;
const MAX_TOTAL_CHARS = 200_000;
const SCROLL_TOLERANCE_PX = 2;

function settingOf(element: Element, kind: FieldSnapshot['kind']): FieldSnapshot {
  const label = labelOf(element, kind);
  return {
    kind,
    id: idOf(element),
    key: keyOf(element, kind),
    label,
    value: valueOf(element, kind),
  };
}

function whyNotKept(field: Element, room: number): string | undefined {
  if (kindOf(field) === 'details' || kindOf(field) === 'toggle') return undefined;
  if (!isField(field)) return 'rich editors are not kept';
  if (isSecret(field)) return 'secrets are not kept';
  if (field.type === 'file') return 'files are not kept';
  return field.value.length > Math.min(room, MAX_VALUE_CHARS)
    ? 'it is too long to keep'
    : undefined;
}

export function checkpoint(): PageState {
  const state: PageState = { settings: [], omitted: [] };
  const { fields, count } = firstFields(MAX_FIELDS);
  let room = MAX_TOTAL_CHARS;
  for (const field of fields) {
    const kind = kindOf(field);
    const why = whyNotKept(field, room);
    if (why && rawValueOf(field).trim()) {
      state.omitted.push({ what: labelOf(field, kind), why });
      continue;
    }
    const setting = settingOf(field, why ? 'blank' : kind);
    state.settings.push(setting);
    room = Math.max(0, room - setting.value.join().length);
  }
  if (count > MAX_FIELDS) {
    const what = `${count - MAX_FIELDS} more fields`;
    state.omitted.push({ what, why: `only the first ${MAX_FIELDS} are kept` });
  }
  // Last, since what is set before them may change how far the page reaches.
  state.settings.push(...knownScrollers().map((scroller) => settingOf(scroller, 'scroll')));
  return state;
}

function isAsNoted(element: Element, { kind, value }: FieldSnapshot): boolean {
  const now = valueOf(element, kind);
  if (kind !== 'scroll') return JSON.stringify(now) === JSON.stringify(value);
  return now.every(
    (offset, at) => Math.abs(Number(offset) - Number(value[at])) <= SCROLL_TOLERANCE_PX,
  );
}

function whyNotSet(element: Element, { kind }: FieldSnapshot): string | undefined {
  if (kind === 'scroll') return undefined;
  if (kind === 'blank') return 'it was empty, and secrets, files and editors are not cleared';
  if (kind === 'toggle' && !isNativeToggle(element)) return 'the page draws it, so use check on it';
  if (isSecret(element)) return 'it is now a secret field';
  return isDisabled(element) || isReadOnly(element) ? 'it is disabled or read-only' : undefined;
}

function set(element: Element, { kind, value }: FieldSnapshot): void {
  const [first = '', second] = value;
  if (kind === 'scroll') {
    element.scrollTo({ left: Number(first), top: Number(second), behavior: 'instant' });
  } else if (element instanceof HTMLDetailsElement) {
    element.open = first === 'true';
  } else if (element instanceof HTMLSelectElement) {
    const options = [...element.options];
    const wanted = value.map((key) =>
      options.find(
        (option) => key.startsWith(collapse(option.label)) && optionKeyOf(option) === key,
      ),
    );
    if (wanted.includes(undefined)) return;
    for (const option of options) option.selected = wanted.includes(option);
    announceChange(element);
  } else if (kind === 'text' && isField(element)) {
    element.value = first;
    announceChange(element);
  } else if (isNativeToggle(element)) {
    // Frameworks listen for a click. None clears a radio button.
    if (element.type === 'radio' && first === 'false') element.checked = false;
    else element.click();
  }
}

export function applyState({ state }: ContentArgs<'applyState'>): boolean {
  const find = finder();
  let hasChanged = false;
  for (const setting of state.settings) {
    const element = find(setting);
    if (typeof element === 'string' || whyNotSet(element, setting) || isAsNoted(element, setting)) {
      continue;
    }
    set(element, setting);
    hasChanged = true;
  }
  return hasChanged;
}

export function compareState({ state }: ContentArgs<'compareState'>): Difference[] {
  const find = finder();
  return state.settings.flatMap((setting) => {
    const element = find(setting);
    if (typeof element === 'string') return [{ what: setting.label, why: element }];
    const isComparable = setting.kind === 'blank' || !isSecret(element);
    if (isComparable && isAsNoted(element, setting)) return [];
    return [
      { what: setting.label, why: whyNotSet(element, setting) ?? 'the page did not keep it' },
    ];
  });
}
