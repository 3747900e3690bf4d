import { isSecretLabel } from '../../../bridge/protocol/secrets.ts';
import type { SecretsNotice } from '../../messages/content.ts';
import { sliceOf } from './bisect.ts';
import { selectByMarkup } from './markup-cache.ts';
import { isField } from './roles.ts';
import { shadowRootsMet } from './tree.ts';
import { tellWorker } from './tell-worker.ts';

const SECRET_AUTOCOMPLETE =
  /\b(cc-(number|csc|exp(-month|-year)?)|one-time-code|(current|new)-password)\b/i;

/** A bare expiry date is as likely a coupon's or a token's as a card's. */
const EXPIRY = /\bexp(iry|iration)? ?(date|month|year)\b/i;
const MAX_LABEL_CHARS = 60;
const MAX_FIELDS_JUDGED = 300;

/** "Show password" changes the field's type, but not what it holds. */
const knownSecrets = new WeakSet<Element>();

export function watchForRevealedPasswords(): void {
  const observer = new MutationObserver((records) => {
    for (const { target, oldValue } of records) {
      if (oldValue?.toLowerCase() === 'password') knownSecrets.add(target as Element);
    }
  });
  observer.observe(document, { subtree: true, attributeFilter: ['type'], attributeOldValue: true });
}

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** All that names a field, to a person or to the server. */
function namesOf(field: Field): string[] {
  const labels = [...(field.labels ?? []), ...(field.ariaLabelledByElements ?? [])];
  const beside = field.closest('td, dd')?.previousElementSibling ?? field.previousElementSibling;
  const isUnlabelled = labels.length === 0 && !field.ariaLabel;
  if (isUnlabelled && beside && beside.textContent.trim().length < MAX_LABEL_CHARS) {
    labels.push(beside);
  }
  const attributes = ['name', 'id', 'placeholder', 'aria-label', 'title'];
  // A label that wraps a dropdown holds its options too.
  const texts = labels.map((label) => label.textContent.replace(field.textContent, ''));
  return [...attributes.map((name) => field.getAttribute(name) ?? ''), ...texts];
}

function wordsAround(field: Field): string {
  return namesOf(field)
    .join(' ')
    .replace(/[-_]|(?<=[a-z])(?=[A-Z])/g, ' ');
}

function isBesideCard(field: Field): boolean {
  const others = sliceOf(
    selectByMarkup(field.closest('form') ?? document, 'input'),
    0,
    50,
  ) as HTMLInputElement[];
  return others.some((other) =>
    /\b(card|cc|cv[vc])\b|\bcc-/i.test(`${wordsAround(other)} ${other.autocomplete}`),
  );
}

function looksSecret(field: Field): boolean {
  if (field.type === 'password') return true;
  if (/^(checkbox|radio|submit|button|reset|image|file)$/.test(field.type)) return false;
  if (SECRET_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '')) return true;
  if (EXPIRY.test(wordsAround(field)) && isBesideCard(field)) return true;
  if (field instanceof HTMLSelectElement) return false;
  if (namesOf(field).some(isSecretLabel)) return true;
  return /disc|circle|square/.test(
    getComputedStyle(field).getPropertyValue('-webkit-text-security'),
  );
}

/** A password, a card's details or a one-time code: its value is shown to nobody. */
export function isSecret(element: Element): boolean {
  if (!isField(element)) return false;
  if (!knownSecrets.has(element) && looksSecret(element)) knownSecrets.add(element);
  return knownSecrets.has(element);
}

/** Quick, since every step asks: it looks only at the shadow roots that a view has met. */
export function secretValues(): string[] {
  const filled = 'input:not([type=hidden], [type=checkbox], [type=radio]), textarea';
  return [document, ...shadowRootsMet()]
    .flatMap((root) => [...selectByMarkup(root, filled)] as HTMLInputElement[])
    .filter(({ value }) => value !== '')
    .slice(0, MAX_FIELDS_JUDGED)
    .flatMap((field) => (isSecret(field) ? [field.value] : []));
}

/** A form that changes a password has more than one such field. */
export function asksToSignIn(): boolean {
  const shown = [...document.querySelectorAll('input')].filter((field) => field.checkVisibility());
  const passwords = shown.filter(({ type }) => type === 'password');
  const isFirstStep = shown.some(({ autocomplete }) => /\busername\b/.test(autocomplete));
  return passwords.length === 1 ? passwords[0]?.value === '' : isFirstStep && shown.length <= 2;
}

/** What the person types is gone from the page once it is sent, and must be masked in that request. */
export function reportSecretsAsTheyLeave(): void {
  const report = (event: Event): void => {
    const [target] = event.composedPath();
    const isDue = event.type === 'submit' || (target instanceof Element && isSecret(target));
    const secrets = isDue ? secretValues() : [];
    if (secrets.length > 0) void tellWorker({ secrets } satisfies SecretsNotice);
  };
  for (const type of ['change', 'submit']) addEventListener(type, report, true);
  addEventListener('keydown', (event) => event.key === 'Enter' && report(event), true);
}
