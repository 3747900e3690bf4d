import { collapse } from '../../../bridge/protocol/text.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import type { Inspected, Obstacle } from '../../messages/content.ts';
import { editorKindOf } from '../dom/editors.ts';
import { describe, resolve } from '../dom/handles.ts';
import { drawnText, nameOf } from '../dom/names.ts';
import { isEditingHost, isField, isNativeToggle, PRESET_INPUTS, roleOf } from '../dom/roles.ts';
import { isSecret, secretValues } from '../dom/secrets.ts';
import { DIALOGS } from '../dom/selectors.ts';
import { closest } from '../dom/tree.ts';
import { durableLocator } from '../locate/durable-locator.ts';
import { isChecked } from '../snapshot/controls.ts';
import { formOf, opensTab } from './forms.ts';
import { commonNameOf, headingOf, purposeOf } from './surroundings.ts';

const ACTIVATED = 'a[href], button, [role=button], [role=menuitem], [role=link], input, label';

const SCRIPTED_LINKS =
  '[role=button], [onclick], [data-method], [data-turbo-method], [hx-post], [hx-delete], [href=""]';
const MAX_QUESTION_CHARS = 300;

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
  // A click on an icon or a label acts on the control that it belongs to.
  const holder = closest(element, ACTIVATED) ?? element;
  const activated = (holder instanceof HTMLLabelElement ? holder.control : null) ?? holder;
  const inputKind = inputKindOf(element);
  const editor = editorKindOf(element);
  const form = skipsForm ? undefined : formOf(activated, inputKind !== 'none');
  const dialog = closest(element, DIALOGS);
  const labels = [
    described.name,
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
    isOneLine: element instanceof HTMLInputElement,
    isEmpty: !editor && isField(element) && element.value === '',
    isSecret: isSecret(element),
    secrets: secretValues(),
    editor,
    actsOnChange: !form?.submitLabel || element.hasAttribute('onchange'),
    labels: [...new Set(labels.flatMap((label) => (label ? [label] : [])))],
    question: dialog && collapse(dialog.textContent).slice(0, MAX_QUESTION_CHARS),
    isInForm: closest(activated, 'form') !== undefined,
    heading: skipsForm && inputKind === 'text' ? undefined : headingOf(activated),
    purpose: purposeOf(activated),
    commonName: commonNameOf(element, described),
    fieldName: activated.getAttribute('name') ?? activated.id,
    link: linkOf(activated),
    locator: durableLocator(element),
    form,
  };
}
