import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import { type Inspected, MAX_BOX_CHARS, type Obstacle } from '../../messages/content.ts';
import { editorKindOf, isUnseenField } from '../dom/editors.ts';
import { describe, resolve } from '../dom/handles.ts';
import { drawnText, nameOf } from '../dom/names.ts';
import {
  isControl,
  isEditingHost,
  isField,
  isNativeToggle,
  isVisual,
  PRESET_INPUTS,
  roleOf,
} from '../dom/roles.ts';
import { isSecret, secretValues } from '../dom/secrets.ts';
import { DIALOGS, SCRIPTED_LINKS, SUBMITTERS } from '../dom/selectors.ts';
import { closest, focusedElement } from '../dom/tree.ts';
import { durableLocator } from '../locate/durable-locator.ts';
import { isChecked } from '../snapshot/controls.ts';
import { isUnderOpenList } from './filled-fields.ts';
import { formOf, opensTab } from './forms.ts';
import { commonNameOf, headingOf, purposeOf } from './surroundings.ts';

const ACTIVATED = 'a[href], button, [role=button], [role=menuitem], [role=link], input, label';

const SHEETS =
  'canvas, td[tabindex], [role=gridcell], [role=grid], [role=treegrid], [role=application]';
const EDITS_ON_CLICK =
  /(?<!\b(?:non?|not|content)[-_]?)(?<![a-z])(?:editable|inline[-_]?edit|click[-_ ]to[-_ ]edit|edit[-_]in[-_]place)(?![a-z])/i;
const EDITORS_BUTTON = /submit|save|cancel|remove|delete|clear/i;
const MAX_QUESTION_CHARS = 300;
const MAX_BOX_PX = 70;
const MIN_BOXES = 4;

function roomIn(field: Element): number | undefined {
  if (!(field instanceof HTMLInputElement)) return undefined;
  const { maxLength, value, clientWidth } = field;
  if (maxLength > 0) {
    return maxLength <= MAX_BOX_CHARS ? Math.max(1, maxLength - value.length) : undefined;
  }
  if (clientWidth > MAX_BOX_PX) return undefined;
  const around = [...(field.parentElement?.parentElement?.querySelectorAll('input') ?? [])];
  return around.filter((each) => each.clientWidth === clientWidth).length >= MIN_BOXES
    ? 1
    : undefined;
}

function mayOpenEditor(element: Element): boolean {
  if (isControl(element, roleOf(element)) || element.matches('html, body')) return false;
  return element === focusedElement() || closest(element, SHEETS) !== undefined;
}

/** Only by a mark on it, or on a wrapper that holds nothing else: any other button must not be clicked by a `fill`. */
function editsOnClick(element: Element): boolean {
  const { parentElement } = element;
  const marked = parentElement?.childNodes.length === 1 ? [element, parentElement] : [element];
  const marks = marked
    .map((each) => `${each.classList.value} ${each.getAttribute('title')}`)
    .join();
  const sendsForm = element.matches(SUBMITTERS) && (element as HTMLButtonElement).form !== null;
  return !sendsForm && EDITS_ON_CLICK.test(marks) && !EDITORS_BUTTON.test(marks);
}

/** A field that shows the hand, and not the text cursor, may ignore what it gets before a click. */
function awaitsClick(field: Element): boolean {
  return (
    field.matches(':is(input, textarea):not([role], [aria-haspopup])') &&
    getComputedStyle(field).cursor === 'pointer'
  );
}

function rangeOf(element: Element): Inspected['range'] {
  const { role, ariaValueNow, ariaValueMin, ariaValueMax } = element;
  if (role !== 'slider' || isField(element) || ariaValueNow === null) return undefined;
  return {
    now: Number(ariaValueNow),
    min: Number(ariaValueMin ?? 0),
    max: Number(ariaValueMax ?? 100),
  };
}

function inputKindOf(element: Element): Inspected['inputKind'] {
  if (element instanceof HTMLSelectElement) return 'options';
  if (
    isNativeToggle(element) ||
    element.matches('[aria-checked], [aria-pressed], [role=checkbox], [role=switch], [role=radio]')
  ) {
    return 'toggle';
  }
  if (element instanceof HTMLInputElement) {
    if (PRESET_INPUTS.has(element.type)) return 'preset';
    if (element.type === 'file') return 'file';
    return /^(submit|button|reset|image|hidden)$/.test(element.type) ? 'none' : 'text';
  }
  return element instanceof HTMLTextAreaElement || isEditingHost(element) ? 'text' : 'none';
}

function linkOf(element: Element): Inspected['link'] {
  if (!(element instanceof HTMLAnchorElement) || !element.href) return undefined;

  return {
    url: element.href,
    opensTab: opensTab(element.target),
    downloads: element.hasAttribute('download'),
    isPlain: /^https?:[^#]*(#.+)?$/.test(element.href) && !element.matches(SCRIPTED_LINKS),
  };
}

export function inspect({ handle, skipsForm }: ContentArgs<'inspect'>): Inspected | Obstacle {
  const element = resolve(handle);
  if (!element) return { obstacle: 'stale' };
  const described = describe(element);
  const role =
    isControl(element, described.role) || isVisual(described.role) ? described.role : 'clickable';
  const name = shorten(
    described.role === 'generic' && !described.name ? '' : nameOf(element, role),
    150,
  );
  // A click on an icon or a label acts on the control that it belongs to.
  const holder = closest(element, ACTIVATED) ?? element;
  const activated = (holder instanceof HTMLLabelElement ? holder.control : null) ?? holder;
  const inputKind = inputKindOf(element);
  const editor = editorKindOf(element);
  const form = skipsForm ? undefined : formOf(activated, inputKind !== 'none');
  const dialog = closest(element, DIALOGS);
  const labels = [
    described.name,
    name,
    nameOf(activated, roleOf(activated)),
    drawnText(activated, 150),
    activated.getAttribute('title'),
  ];
  return {
    ...described,
    inputKind,
    checked: element.matches('input[type=checkbox]:indeterminate, [aria-checked=mixed]')
      ? 'mixed'
      : isChecked(element),
    expanded: element.ariaExpanded === 'true',
    hasListPopup: /^(listbox|menu|true)$/.test(element.ariaHasPopup ?? ''),
    isOneLine: element instanceof HTMLInputElement || editor === 'terminal',
    isEmpty: !editor && isField(element) && element.value === '',
    room: roomIn(element),
    isCell: inputKind === 'none' && mayOpenEditor(element),
    editsOnClick:
      inputKind === 'none' ? editsOnClick(element) : inputKind === 'text' && awaitsClick(element),
    isUnderList: isUnderOpenList(element),
    isUnseen: inputKind === 'text' && isUnseenField(element),
    range: rangeOf(element),
    title:
      shorten(
        collapse(closest(element, '[title]')?.getAttribute('title') ?? ''),
        MAX_QUESTION_CHARS,
      ) || undefined,
    isSecret: isSecret(element),
    secrets: secretValues(),
    editor,
    actsOnChange: !form?.submitLabel || element.hasAttribute('onchange'),
    labels: [...new Set(labels.flatMap((label) => (label ? [label] : [])))],
    question: dialog && collapse(dialog.textContent).slice(0, MAX_QUESTION_CHARS),
    isInForm: closest(activated, 'form') !== undefined,
    heading: skipsForm && inputKind === 'text' ? undefined : headingOf(activated),
    purpose: purposeOf(activated),
    commonName: commonNameOf(element, { ...described, name }),
    fieldName: activated.getAttribute('name') ?? activated.id,
    link: linkOf(activated),
    locator: durableLocator(element),
    form,
  };
}
