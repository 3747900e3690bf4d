import { getRole } from 'dom-accessibility-api';
import { isFrame } from './tree.ts';

const CONTROL_ROLES = new Set([
  'button',
  'checkbox',
  'combobox',
  'link',
  'menuitem',
  'menuitemcheckbox',
  'menuitemradio',
  'option',
  'radio',
  'searchbox',
  'slider',
  'spinbutton',
  'switch',
  'tab',
  'textbox',
  'treeitem',
]);

export const TABLES = 'table, [role=table], [role=grid], [role=treegrid]';

/** Inputs that take a value in one fixed format, through a picker rather than by typing. */
export const PRESET_INPUTS = new Set([
  'date',
  'time',
  'datetime-local',
  'month',
  'week',
  'color',
  'range',
]);

export function isEditingHost(element: Element): element is HTMLElement {
  if (!(element instanceof HTMLElement)) return false;
  // Asking whether it is editable climbs through all its ancestors.
  const mayDiffer = element.hasAttribute('contenteditable') || !element.parentElement;
  const isEditable =
    mayDiffer && element.isContentEditable && !element.parentElement?.isContentEditable;
  return isEditable || Boolean((element as { editContext?: unknown }).editContext);
}

export function isField(
  element: Element,
): element is HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement {
  return (
    element instanceof HTMLInputElement ||
    element instanceof HTMLTextAreaElement ||
    element instanceof HTMLSelectElement
  );
}

export function isNativeToggle(element: unknown): element is HTMLInputElement {
  return element instanceof HTMLInputElement && /^(checkbox|radio)$/.test(element.type);
}

/** The ARIA role, with a name for the few things that ARIA leaves without one. */
export function roleOf(element: Element): string {
  const stated = getRole(element);
  // The attribute is page text, and a role is printed without quotes.
  const role = stated && /^[a-z]{1,20}$/.test(stated) ? stated : '';
  const tag = element.localName;
  if (tag === 'input' && element instanceof HTMLInputElement && !CONTROL_ROLES.has(role)) {
    return element.type === 'file' ? 'button' : 'textbox';
  }
  if (isFrame(element)) return 'frame';
  if (isEditingHost(element) && !CONTROL_ROLES.has(role)) return 'textbox';
  if (tag === 'a' && element.hasAttribute('href') && /^(none|presentation|)$/.test(role)) {
    return 'link';
  }
  if ((tag === 'button' || tag === 'summary') && !CONTROL_ROLES.has(role)) return 'button';
  return tag === 'canvas' || tag === 'video' || tag === 'audio' ? tag : role;
}

export function isControl(element: Element, role: string): boolean {
  return CONTROL_ROLES.has(role) || isField(element) || element.matches('a[href]');
}

/** Things that get a ref for what they show, not for what they do. */
export function isVisual(role: string): boolean {
  return /^(img|canvas|video|audio|progressbar|meter)$/.test(role);
}
