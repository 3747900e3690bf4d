import type { FormSummary, Inspected, Obstacle } from '../messages/content.ts';
import { shorten } from '../view/text.ts';
import { isChecked, rawValueOf } from './controls.ts';
import { closest } from './dom.ts';
import { describe, resolve } from './handles.ts';
import { drawnText, nameOf } from './names.ts';
import { isEditingHost, isField, isNativeToggle, PRESET_INPUTS, roleOf } from './roles.ts';
import { isSecret } from './secrets.ts';

const SUBMITTERS = 'button:not([type=button], [type=reset]), input[type=submit], input[type=image]';
const ACTIVATED = 'a[href], button, [role=button], [role=menuitem], [role=link], input, label';
const MAX_FIELDS = 30;

type Submitter = HTMLButtonElement | HTMLInputElement;

function entryOf(element: Element): Inspected['entry'] {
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

/** A field named "action" or "elements" shadows the form's own property of that name. */
function fieldsOf(form: HTMLFormElement): Element[] {
  return [...Reflect.get(HTMLFormElement.prototype, 'elements', form)];
}

function summarise(form: HTMLFormElement, submitter: Element | undefined): FormSummary {
  const setting = (name: string): string | null =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
  const fields = fieldsOf(form).flatMap((field) => {
    if (!isField(field) || field.type === 'hidden') return [];
    const shown = isNativeToggle(field) && field.checked ? '✓' : rawValueOf(field);
    const value = shown && isSecret(field) ? '••••' : shorten(shown, 500);
    return value ? [{ name: shorten(nameOf(field, roleOf(field)), 80), value }] : [];
  });
  return {
    method: (setting('method') ?? 'get').toLowerCase(),
    action: URL.parse(setting('action') ?? '', document.baseURI)?.href ?? '',
    submitLabel: submitter ? nameOf(submitter, 'button') : '',
    fields: fields.slice(0, MAX_FIELDS),
  };
}

function formOf(element: Element, entry: Inspected['entry']): FormSummary | undefined {
  if (element.matches(SUBMITTERS)) {
    const { form } = element as Submitter;
    return form ? summarise(form, element) : undefined;
  }
  const form = isField(element) ? element.form : closest(element, 'form');
  if (!(form instanceof HTMLFormElement) || entry === 'none') return undefined;
  return summarise(
    form,
    fieldsOf(form).find((field) => field.matches(SUBMITTERS)),
  );
}

function linkOf(element: Element): Inspected['link'] {
  if (!(element instanceof HTMLAnchorElement) || !element.href) return undefined;
  const target = element.target || document.querySelector('base')?.target;
  return {
    url: element.href,
    opensTab: target === '_blank',
    downloads: element.hasAttribute('download'),
  };
}

export function inspect({ handle }: { handle: string }): Inspected | Obstacle {
  const element = resolve(handle);
  if (!element) return { obstacle: 'stale' };
  const described = describe(element);
  // A click on an icon or a label acts on the control that it belongs to.
  const holder = closest(element, ACTIVATED) ?? element;
  const activated = (holder instanceof HTMLLabelElement ? holder.control : null) ?? holder;
  const entry = entryOf(element);
  const labels = [
    described.name,
    nameOf(activated, roleOf(activated)),
    drawnText(activated, 150),
    activated.getAttribute('title'),
  ];
  return {
    ...described,
    entry,
    checked: isChecked(element),
    expanded: element.ariaExpanded === 'true',
    hasListPopup: element.ariaHasPopup === 'listbox',
    labels: [...new Set(labels.flatMap((label) => (label ? [label] : [])))],
    language: closest(element, '[lang]')?.getAttribute('lang') ?? '',
    link: linkOf(activated),
    form: formOf(activated, entry),
  };
}
