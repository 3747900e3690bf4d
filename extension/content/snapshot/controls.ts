import { collapse, quote, shorten } from '../../../bridge/protocol/text.ts';
import type { Box, ControlNode } from '../../view/nodes.ts';
import { dragOf } from '../dom/clickable.ts';
import { looksOf } from '../dom/drawings.ts';
import { textOf, wholeTextOf } from '../dom/editor-text.ts';
import { type Editor, editorOf } from '../dom/editors.ts';
import { handleOf } from '../dom/handles.ts';
import { drawnText, nameOf } from '../dom/names.ts';
import { isEditingHost, isField, isNativeToggle, PRESET_INPUTS } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { shownNameOf, stateIconOf, tooltipOf } from '../dom/shown-names.ts';
import { closest } from '../dom/tree.ts';

export const MIN_PICTURE_PX = 48;
const MAX_TOOLTIP_CHARS = 40;

export function isDisabled(element: Element): boolean {
  return (
    element.matches(':disabled') || closest(element, '[aria-disabled=true], [inert]') !== undefined
  );
}

export function isChecked(element: Element): boolean {
  if (isNativeToggle(element)) return element.checked;
  return element.ariaChecked === 'true' || element.ariaPressed === 'true';
}

export function isReadOnly(element: Element): boolean {
  return element.matches('input[readonly], textarea[readonly], [aria-readonly=true]');
}

/** Secret or not. Callers that report it must ask `isSecret` first. */
export function rawValueOf(element: Element): string {
  if (element instanceof HTMLSelectElement) {
    return [...element.selectedOptions].map((option) => collapse(option.label)).join(', ');
  }
  if (element instanceof HTMLInputElement) {
    if (element.files) return [...element.files].map((file) => file.name).join(', ');
    return /^(checkbox|radio|submit|button|reset|image)$/.test(element.type) ? '' : element.value;
  }
  const code = wholeTextOf(element);
  if (code !== undefined) return code;
  if (element instanceof HTMLTextAreaElement) return element.value;
  if (isEditingHost(element)) return element.innerText.replace(/^\n+|\n+$|^\s+$/g, '');
  if (element instanceof HTMLProgressElement || element instanceof HTMLMeterElement) {
    return `${element.value} of ${element.max}`;
  }
  return element.ariaValueText ?? element.ariaValueNow ?? '';
}

function isInvalid(element: Element): boolean {
  return element.matches(':user-invalid, [aria-invalid=true]');
}

/** The entries of a drawn menu often show a tick by a class, and tell nothing else of it. */
function looksChecked(element: Element, role: string): boolean {
  const isEntry = /^(option|menuitem|link|clickable)$/.test(role) && element.ariaChecked === null;
  return isEntry && element.matches('.checked, .is-checked');
}

function looksSelected(element: Element, role: string): boolean {
  const isItem = role === 'clickable' && element.ariaSelected === null;
  return isItem && element.matches('.selected, .is-selected, .ui-selected');
}

function statesOf(element: Element, role: string): string[] {
  const states: Record<string, boolean> = {
    checked: (isChecked(element) && element.ariaPressed !== 'true') || looksChecked(element, role),
    mixed: element.matches('[type=checkbox]:indeterminate, [aria-checked=mixed]'),
    pressed: element.ariaPressed === 'true',
    selected: element.ariaSelected === 'true' || looksSelected(element, role),
    current: element.matches('[aria-current]:not([aria-current=false], [aria-current=""])'),
    expanded: element.matches('[aria-expanded=true], details[open] > summary'),
    collapsed:
      role !== 'combobox' &&
      element.matches('[aria-expanded=false], details:not([open]) > summary'),
    unread: role === 'clickable' && element.matches('.unread, .is-unread'),
    draggable: role === 'clickable' && dragOf(element) === 'moves',
    resizes: role === 'clickable' && dragOf(element) === 'resizes',
    multiple: element.matches('[multiple]'),
    disabled: element.matches(':disabled, [aria-disabled=true]'),
    readonly: isReadOnly(element),
    required: element.matches(':required, [aria-required=true]'),
  };
  const names = Object.keys(states).filter((state) => states[state]);
  if (element instanceof HTMLInputElement) {
    const { type } = element;
    if (type === 'file' || (PRESET_INPUTS.has(type) && type !== 'range')) {
      names.unshift(`type=${type}`);
    }
  }
  if (isSecret(element)) names.push(rawValueOf(element) ? 'filled' : 'empty');
  // Last, because the message follows it.
  if (isInvalid(element)) names.push('invalid');
  return names;
}

function problemOf(element: Element): string | undefined {
  if (!isInvalid(element)) return undefined;
  const stated = element.ariaErrorMessageElements?.map((message) => drawnText(message)).join(' ');
  // Chrome's message may quote the value.
  const native = isField(element) && !isSecret(element) ? element.validationMessage : '';
  return stated || native || undefined;
}

function placeholderOf(element: Element, name: string): string | undefined {
  if (!element.matches(':placeholder-shown')) return undefined;
  const text = collapse(element.getAttribute('placeholder') ?? '');
  return name.includes(text) ? undefined : text;
}

function looksOfCanvas(canvas: Element): string | undefined {
  const { clientWidth, clientHeight } = canvas;
  const isLarge = Math.min(clientWidth, clientHeight) >= MIN_PICTURE_PX;
  return isLarge ? `${clientWidth}×${clientHeight}, needs a screenshot` : undefined;
}

/** With its tooltip, which often says what the icon means. */
function iconBeside(control: Element, name: string): string | undefined {
  const icon = control.matches('a, button') && control.textContent.trim() && stateIconOf(control);
  if (!icon) return undefined;
  const tooltip = tooltipOf(control);
  return tooltip && tooltip !== name ? quote(shorten(tooltip, MAX_TOOLTIP_CHARS)) : `icon ${icon}`;
}

/** A mail program shows a sender by name, and keeps the address in the link. */
function addressBehind(link: Element, name: string): string | undefined {
  const href = (link.getAttribute('href') ?? '').replace('%40', '@').replaceAll(/ |%20/g, '');
  const address = /^(?:mailto|tel):([\w.+@-]{3,80})(\?|$)/.exec(href)?.[1];
  const isShown = address?.includes('@')
    ? name.match(/[\w.+@-]*\w/g)?.includes(address)
    : address && name.replaceAll(' ', '').includes(address);
  return isShown ? undefined : address;
}

export function controlNode(
  element: Element,
  role: string,
  background?: () => string | undefined,
): ControlNode {
  const name = nameOf(element, role);
  const shown = shownNameOf(element, role, name, background);
  const isNamed = shown.name && !shown.nameFrom;
  return {
    kind: 'control',
    handle: handleOf(element, role, name),
    role,
    ...shown,
    looks:
      role === 'canvas'
        ? looksOfCanvas(element)
        : isNamed
          ? (addressBehind(element, shown.name) ?? iconBeside(element, shown.name))
          : looksOf(element),
    states: statesOf(element, role),
    value: (!isSecret(element) && !editorOf(element) && rawValueOf(element)) || undefined,
    placeholder: placeholderOf(element, name),
    isEmptyPassword: (element.matches('input[type=password]') && !rawValueOf(element)) || undefined,
    problem: problemOf(element),
    options:
      element instanceof HTMLSelectElement
        ? [...element.options]
            .filter((option) => !option.hidden)
            .map((option) => collapse(option.label))
        : undefined,
    href: element instanceof HTMLAnchorElement && element.href ? element.href : undefined,
    children: [],
  };
}

/** With a clip, it has only the lines inside that. */
export function editorNode(editor: Editor, clip: Box | undefined): ControlNode {
  const node = controlNode(editor.field, 'textbox');
  if (isSecret(editor.field)) return node;
  const states = editor.library.isTerminal ? ['terminal'] : node.states;
  return { ...node, states, editor: textOf(editor, clip) };
}
