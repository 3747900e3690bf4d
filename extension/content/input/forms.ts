import { shorten } from '../../../bridge/protocol/text.ts';
import type { FormSummary } from '../../messages/content.ts';
import { nameOf } from '../dom/names.ts';
import { isField, isNativeToggle, roleOf } from '../dom/roles.ts';
import { isSecret } from '../dom/secrets.ts';
import { SUBMITTERS } from '../dom/selectors.ts';
import { closest } from '../dom/tree.ts';
import { rawValueOf } from '../snapshot/controls.ts';

const MAX_FIELDS = 30;
/** Hidden fields that a page renews by itself, and that say nothing about what is sent. */
const RENEWED = /captcha|token|nonce|csrf|timestamp/i;

const revisions = new WeakMap<HTMLFormElement, { data: string; revision: number }>();

/** A field named "action" or "elements" shadows the form's own property of that name. */
function fieldsOf(form: HTMLFormElement): Element[] {
  return [...Reflect.get(HTMLFormElement.prototype, 'elements', form)];
}

function revisionOf(form: HTMLFormElement): number {
  const data = JSON.stringify(
    fieldsOf(form)
      .filter(isField)
      .filter(({ type, name }) => type !== 'hidden' || !RENEWED.test(name))
      .map((field) => [field.name, field.value, field.matches(':checked'), rawValueOf(field)]),
  );
  const known = revisions.get(form) ?? { data, revision: 0 };
  const revision = known.data === data ? known.revision : known.revision + 1;
  revisions.set(form, { data, revision });
  return revision;
}

/** Whether a link or a form with this `target` shows its page in another tab. */
export function opensTab(target: string | null): boolean {
  const name = target || document.querySelector('base')?.target;
  if (!name || /^_(self|parent|top)$/i.test(name) || name === window.name) return false;
  return !document.querySelector(`:is(iframe, frame, object)[name="${CSS.escape(name)}"]`);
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
    opensTab: opensTab(setting('target')),
    submitLabel: submitter ? nameOf(submitter, 'button') : '',
    choices: fieldsOf(form)
      .filter((field) => field instanceof HTMLSelectElement && !isSecret(field))
      .map(rawValueOf),
    revision: revisionOf(form),
    fields: fields.slice(0, MAX_FIELDS),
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
