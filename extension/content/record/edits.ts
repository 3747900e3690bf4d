// Typing becomes one step with the field's last value, however it was typed, corrected, pasted or composed.
import { collapse } from '../../../bridge/protocol/text.ts';
import type { RecipeStep } from '../../../bridge/protocol/recipes/schema.ts';
import { editorContainer } from '../dom/editors.ts';
import { idOf } from '../dom/handles.ts';
import { isEditingHost } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { selfAndAncestors } from '../dom/tree.ts';
import { recentIn, record, recordUnmapped, type Spot, spotOf, tell } from './actions.ts';

/** An editor takes a key first, and draws its text a little later. */
const READ_AFTER_MS = 120;
const RESET_WITHIN_MS = 300;
const MIN_CODE_BOXES = 4;
const MAX_PHRASE_CHARS = 2000;
/** With this much of the old text left, the person has edited it, and not replaced it. */
const MIN_KEPT_CHARS = 20;
const FORMATTING = 'b, strong, i, em, u, a, img, li, h1, h2, h3, table, blockquote, pre';

interface Edit {
  spot: Spot;
  before: string;
  told: string;
  /** All along, its value has begun with what it held before. */
  isAppending: boolean;
}

let edit: Edit | undefined;
let timer: ReturnType<typeof setTimeout> | undefined;
/** What each field held before the edits that can still be corrected. */
let originals = new WeakMap<Element, string>();

/** The field or the editor that takes what is typed at the element. */
export function fieldAt(element: Element): Element | undefined {
  if (element instanceof HTMLInputElement) {
    return /^(checkbox|radio|submit|button|reset|image|file)$/.test(element.type)
      ? undefined
      : element;
  }
  if (element instanceof HTMLTextAreaElement || element instanceof HTMLSelectElement) {
    return element;
  }
  const isEditable = element instanceof HTMLElement && element.isContentEditable;
  return selfAndAncestors(element)
    .take(isEditable ? Infinity : 1)
    .find(isEditingHost);
}

function linesIn(container: Element): Element[] {
  const top = (line: Element): number => line.getBoundingClientRect().top;
  return [...container.querySelectorAll('.view-line, .ace_line')].sort((a, b) => top(a) - top(b));
}

/** Such an editor keeps only the last keys in its field, and draws its text in a way that is not known here. */
function isUnreadable(field: Element): boolean {
  const container = editorContainer(field);
  if (container) return linesIn(container).length === 0;
  const { opacity } = getComputedStyle(field);
  return (
    field instanceof HTMLTextAreaElement &&
    (opacity === '0' || field.parentElement?.clientHeight === 0)
  );
}

export function valueIn(field: Element): string {
  const container = editorContainer(field);
  if (field instanceof HTMLSelectElement) {
    return [...field.selectedOptions].map(({ label }) => collapse(label)).join('\n');
  }
  if (!container && 'value' in field) return field.value as string;
  const isBlock = (node: Node): boolean =>
    node instanceof HTMLElement && !getComputedStyle(node).display.startsWith('inline');
  const blocks = container
    ? linesIn(container)
    : [...field.childNodes].every(isBlock)
      ? [...field.children]
      : [field];
  return blocks
    .map((block) => (block as HTMLElement).innerText.replace(/\n$/, ''))
    .join('\n')
    .replaceAll('\u00a0', ' ')
    .replace(/[\u200b\ufeff]/g, '')
    .trimEnd();
}

/** Before the person can change it. */
export function noteOriginal(field: Element): void {
  if (!originals.has(field)) originals.set(field, valueIn(field));
}

function keptChars(before: string, now: string): number {
  const common = (a: string[], b: string[]): number => {
    const end = a.findIndex((character, at) => character !== b[at]);
    return end < 0 ? a.length : end;
  };
  return Math.max(common([...before], [...now]), common([...before].reverse(), [...now].reverse()));
}

/** One of a row of boxes that each take a character of a one-time code. */
function isCodeBox(field: Element): boolean {
  const box = 'input[maxlength="1"]';
  return (
    field.matches(box) &&
    selfAndAncestors(field)
      .take(4)
      .some((each) => each.querySelectorAll(box).length >= MIN_CODE_BOXES)
  );
}

/** Undefined for an edit that no step can repeat. */
function stepFor(
  { spot: { node, locator }, before, isAppending }: Edit,
  value: string,
): RecipeStep | undefined {
  if (node instanceof HTMLSelectElement) {
    if (!node.multiple) return { type: 'select', value };
    const values = value.split('\n');
    return value === '' ? undefined : { type: 'select', value: values.length > 1 ? values : value };
  }
  if (isUnreadable(node)) return undefined;
  if (value === '') return { type: 'clear' };
  if (node instanceof HTMLInputElement || before === '') return { type: 'fill', value };
  const added = value.slice(before.length);
  const canBeTyped =
    added.length <= MAX_PHRASE_CHARS && (!added.includes('\n') || !isEditingHost(node));
  if (isAppending && canBeTyped && !editorContainer(node)) return { type: 'type', value: added };
  if (keptChars(before, value) < MIN_KEPT_CHARS) return { type: 'fill', value };
  // The whole text must never overwrite another, so the step finds its field only while that holds the old one.
  const isCheckable = before.length <= MAX_PHRASE_CHARS && !editorContainer(node);
  return isCheckable
    ? { type: 'fill', value, locator: { ...locator, has: collapse(before), exact: true } }
    : undefined;
}

function tellEdit(): void {
  clearTimeout(timer);
  if (!edit) return;
  const { spot, before } = edit;
  const { node } = spot;
  const value = valueIn(node);
  if (value === edit.told || (!node.isConnected && isEditingHost(node))) return;
  edit.told = value;
  edit.isAppending &&= value.startsWith(before);
  const step = stepFor(edit, value);
  const supersedes = [spot.element, ...recentIn(editorContainer(node) ?? node).map(idOf)];
  const more = { isCorrectable: true, isUndone: value === before, supersedes };
  if (!step) return recordUnmapped(node, 'editor', more);
  const isFormatted =
    isEditingHost(node) && step.type === 'fill' && node.querySelector(FORMATTING) !== null;
  record(spot, step, {
    ...more,
    isSecret: isSecret(node) || isCodeBox(node),
    ...(isFormatted && { caution: 'formatting' }),
  });
  // A list such as "Add a label" acts on a choice, and goes back to its heading.
  if (!(node instanceof HTMLSelectElement) || value === before) return;
  setTimeout(() => {
    if (
      node.isConnected &&
      node.selectedIndex === 0 &&
      valueIn(node) === before &&
      edit?.told === value
    ) {
      edit = undefined;
      tell({ type: 'used', element: spot.element });
    }
  }, RESET_WITHIN_MS);
}

/** Before any other action, which must come after it. */
export function endEdit(): void {
  tellEdit();
  edit = undefined;
}

/** A field of tags makes one of its text at such a key, and empties itself. */
export function watchForTag(field: HTMLInputElement, key: string): void {
  const [spot, value] = [edit?.spot, field.value];
  if (spot?.node !== field || value === '') return;
  setTimeout(() => {
    if (field.value !== '' || !field.isConnected) return;
    if (edit?.spot === spot) edit = undefined;
    record(
      spot,
      { type: 'fill', value },
      { isCorrectable: true, isSecret: isSecret(field), supersedes: [spot.element] },
    );
    record(spot, { type: 'press', key });
    forgetOriginals();
  });
}

/** After an action that the page may act on, a field's new value corrects nothing. */
export function forgetOriginals(): void {
  originals = new WeakMap();
}

/** `isChanged` is for an event that comes when the value is new already, as from a picker or from autofill. */
export function noteEdit(field: Element, isChanged: boolean): void {
  if (edit?.spot.node !== field) {
    endEdit();
    if (!isChanged) noteOriginal(field);
    const before = originals.get(field) ?? (field as Partial<HTMLInputElement>).defaultValue ?? '';
    const told = isChanged ? '\0' : valueIn(field);
    edit = { spot: spotOf(field), before, told, isAppending: valueIn(field).startsWith(before) };
  }
  edit.isAppending &&= valueIn(field).startsWith(edit.before);
  clearTimeout(timer);
  // A choice in a list may send its form at once, and a box for a code passes the focus on.
  if (isChanged && !isEditingHost(field)) tellEdit();
  else timer = setTimeout(tellEdit, READ_AFTER_MS);
}
