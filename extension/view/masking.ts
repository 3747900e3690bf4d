import { maskUrl } from './urls.ts';

const WITHHELD = '***';
const MIN_SECRET_CHARS = 3;
/** A shorter cookie is as likely a setting, such as a language, which would mask ordinary words. */
const MIN_COOKIE_CHARS = 12;
const MAX_SECRETS = 500;
const MAX_SECRET_CHARS = 4096;

const SECRET_NAME =
  /^(pin|pass|passcode|sid|auth|jwt)$|token|secret|passw|pwd|api[-_]?key|signature|sess(ion)?[-_]?(id|key)|csrf|xsrf|otp$|cv[vc]|card[-_]?n(umber|o)|credential|authorization|cookie/i;
const SECRET_HEADER = /auth(?!ority)|session/i;

/** Each finds a name, and then its value: in JSON, in a logged object, in a form and in a multipart form. */
const NAMED_VALUES = [
  /("([\w.-]{1,60})"\s*:\s*")((?:[^"\\]|\\.)*)/g,
  /(\b([\w-]{1,60})"?\s*:\s*)(\d+|'[^']*'|"[^"]*")/g,
  /((?<![\w%.[\]-])([\w%.[\]-]{1,60})=)([^&\s;"'<]+)/g,
  /(; name="([^"]{1,60})"\r?\n\r?\n)([^\r\n]+)/g,
];

function spellingsOf(secret: string): string[] {
  const inForm = new URLSearchParams({ '': secret }).toString().slice(1);
  return [
    secret,
    inForm,
    encodeURIComponent(secret.toWellFormed()),
    JSON.stringify(secret).slice(1, -1),
  ];
}

/** Takes credentials out of requests and console messages, by their names and by the values met so far. */
export class Secrets {
  readonly #values = new Set<string>();
  #spellings: string[] | undefined;

  add(value: string): void {
    if (value.length < MIN_SECRET_CHARS || value.length > MAX_SECRET_CHARS) return;
    if (!this.#values.delete(value)) this.#spellings = undefined;
    this.#values.add(value);
    const [oldest = ''] = this.#values;
    if (this.#values.size > MAX_SECRETS) this.#values.delete(oldest);
  }

  /** Returns the header's value as it may be kept. */
  takeHeader(name: string, value: string): string {
    if (!SECRET_NAME.test(name) && !SECRET_HEADER.test(name)) return maskUrl(value);
    if (/^access-control-/i.test(name)) return value;
    const isCookie = /cookie$/i.test(name);
    const parts = isCookie ? value.split(/^set-/i.test(name) ? /;.*\n?|\n/ : ';') : [value];
    for (const part of parts) {
      const secret = isCookie ? part.slice(part.indexOf('=') + 1) : part.replace(/^\w+ /, '');
      const isNamed = /sess|sid|token|auth/i.test(part.split('=')[0] ?? '');
      if (secret.length >= (isNamed ? MIN_COOKIE_CHARS / 2 : MIN_COOKIE_CHARS)) this.add(secret);
    }
    return WITHHELD;
  }

  mask(text: string): string {
    this.#spellings ??= [...new Set([...this.#values].flatMap(spellingsOf))].sort(
      (a, b) => b.length - a.length,
    );
    let masked = text;
    for (const spelling of this.#spellings) masked = masked.replaceAll(spelling, WITHHELD);
    for (const pattern of NAMED_VALUES) {
      masked = masked.replace(pattern, (whole, start: string, name: string) => {
        if (!SECRET_NAME.test(name)) return whole;
        return /:\s*$/.test(start) ? `${start}"${WITHHELD}"` : start + WITHHELD;
      });
    }
    return masked;
  }
}
