const SECRET_AUTOCOMPLETE =
  /\b(cc-(number|csc|exp(-month|-year)?)|one-time-code|(current|new)-password)\b/i;
const SECRET_WORDS =
  /pass(word|wd|code|phrase)|\b(pwd|pin|t?otp|2fa|mfa|cvv2?|cvc2?|csc)\b|(card|cc) ?(number|num|no)\b|(security|verification|one time|authentication|recovery) code|密码|验证码|卡号|安全码/i;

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

function looksSecret(field: HTMLInputElement | HTMLTextAreaElement): boolean {
  if (field.type === 'password') return true;
  if (/^(checkbox|radio|submit|button|reset|image|file)$/.test(field.type)) return false;
  if (SECRET_AUTOCOMPLETE.test(field.getAttribute('autocomplete') ?? '')) return true;
  const labels = [...(field.labels ?? [])].map((label) => label.textContent);
  const words = [field.name, field.id, field.placeholder, field.ariaLabel, ...labels].join(' ');
  if (SECRET_WORDS.test(words.replace(/[-_]|(?<=[a-z])(?=[A-Z])/g, ' '))) return true;
  return /disc|circle|square/.test(
    getComputedStyle(field).getPropertyValue('-webkit-text-security'),
  );
}

/** A password, a card's details or a one-time code: its value never leaves this script. */
export function isSecret(element: Element): boolean {
  if (!(element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)) {
    return false;
  }
  if (!knownSecrets.has(element) && looksSecret(element)) knownSecrets.add(element);
  return knownSecrets.has(element);
}
