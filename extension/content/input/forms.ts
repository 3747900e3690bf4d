import type { FormSummary, PageField } from '../../messages/content.ts';
import { nameOf } from '../dom/names.ts';
import { isEditingHost, isField } from '../dom/roles.ts';
import { SUBMITTERS } from '../dom/selectors.ts';
import { closest } from '../dom/tree.ts';
import { readFields, revisionOf } from './page-fields.ts';

const SEARCH = 'search, [role=search]';

/** A field named "action" or "elements" shadows the form's own property of that name. */
export function fieldsOf(form: HTMLFormElement): Element[] {
  return [...Reflect.get(HTMLFormElement.prototype, 'elements', form)];
}

/** A window gives its frames by their names, even to another site. For any other name it throws. */
function holdsFrame(parent: Window, name: string): boolean {
  const children = Array.from({ length: parent.length }, (_each, at) => parent[at] as Window);
  try {
    if (children.includes(Reflect.get(parent, name) as Window) || parent.name === name) return true;
  } catch {
    // It has no such frame.
  }
  return children.some((child) => holdsFrame(child, name));
}

/** Whether a link or a form with this `target` shows its page in another tab. */
export function opensTab(target: string | null): boolean {
  const name = target || document.querySelector('base')?.target;
  if (!name || /^_(self|parent|top)$/i.test(name) || name === window.name) return false;
  return !holdsFrame(top ?? window, name);
}

function summarise(form: HTMLFormElement, submitter: Element | undefined): FormSummary {
  const setting = (name: string): string | null =>
    submitter?.getAttribute(`form${name}`) ?? Element.prototype.getAttribute.call(form, name);
  const elements = fieldsOf(form);
  const editors = [...Element.prototype.querySelectorAll.call(form, '[contenteditable]')].filter(
    isEditingHost,
  );
  const submitLabel = submitter ? nameOf(submitter, 'button') : '';
  const name = submitter?.getAttribute('name');
  const sent = [submitter?.getAttribute('value') ?? ''];
  const button: PageField[] = name
    ? [{ label: name, value: sent.join(), type: 'hidden', name, id: '', sent, isChanged: false }]
    : [];
  const typed = elements.filter((field) => field.matches('textarea, input:read-write'));
  return {
    method: (setting('method') ?? 'get').toLowerCase(),
    action: URL.parse(setting('action') || document.URL, document.baseURI)?.href ?? '',
    opensTab: opensTab(setting('target')),
    submitLabel,
    hasAction: /^[^#]/.test(setting('action') ?? ''),
    isSearch:
      typed.length === 1 &&
      typed.every((field) => field.matches('[type=search]') || closest(field, SEARCH)),
    isInvalid: setting('novalidate') === null && Element.prototype.matches.call(form, ':invalid'),
    revision: revisionOf(form, [...elements, ...editors]),
    fields: [...readFields([...elements, ...editors]), ...button],
  };
}

/** The form that a click on the element, or for a field Enter in it, would submit. */
export function formOf(element: Element, isEntry: boolean): FormSummary | undefined {
  if (element.matches(SUBMITTERS)) {
    const { form } = element as HTMLButtonElement | HTMLInputElement;
    return form ? summarise(form, element) : undefined;
  }
  const form = isField(element) ? element.form : closest(element, 'form');
  if (!(form instanceof HTMLFormElement) || !isEntry) return undefined;
  const submitter = fieldsOf(form).find((field) => field.matches(SUBMITTERS));
  return summarise(form, submitter);
}
