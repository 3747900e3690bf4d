import { keepNewest } from '../../bridge/protocol/bounded.ts';
import { isSecretName, maskText, maskUrl, WITHHELD } from '../../bridge/protocol/secrets.ts';

const MIN_SECRET_CHARS = 3;
/** A shorter cookie is as likely a setting, such as a language, which would mask ordinary words. */
const MIN_COOKIE_CHARS = 12;
const MAX_SECRETS = 500;
const MAX_SECRET_CHARS = 4096;

/** A shorter secret is masked only where it stands alone, or it would spoil numbers and words. */
const MIN_EMBEDDED_CHARS = 6;

/** A number under such a name is a count or a time. */
const COUNTED_WORDS = /token|cookie/i;
const SECRET_HEADER = /auth(?!ority)|session/i;

/** Each finds what comes before a value, and then the value. */
const NAMED_VALUES = [
  /((?<![\w%.[\]-])(?<name>[\w%.[\]-]{1,60})=)(?=(?<value>[^&\s;"'<]{1,4096}))/g,
  /(; name="(?<name>[^"]{1,60})"\r?\n\r?\n)(?<value>[^\r\n]+)/g,
  /(name=\\?["'](?<name>[\w.[\]-]{1,60})\\?["'][^<>]{0,200}?(?:content|value)=\\?["'])(?<value>[^"'\\]+)/g,
  /(\\"(?<name>[\w.-]{1,60})\\"\s*:\s*\\")(?<value>[^"\\]+)/g,
  /(\b(?:Bearer|Basic) )(?<value>(?=[\w.~+/=-]*[\d._=-])[\w.~+/=-]{8,})/g,
];
/** In JSON, and in a logged object. */
const KEY = /\b([\w.-]{1,60})"?\s*:\s*(?=["'[{\d])/g;
const PIECE = /"(?:[^"\\]|\\.)*"?|'[^']*'|-?\d[\d.eE+-]*|[^]/gy;

type Cut = [start: number, end: number, replacement: string];

/** Where the value that starts there ends, however deep it is. */
function endOfValue(text: string, start: number): number {
  let depth = 0;
  PIECE.lastIndex = start;
  for (let piece = PIECE.exec(text); piece; piece = PIECE.exec(text)) {
    if (/^[[{]/.test(piece[0])) depth += 1;
    if (/^[\]}]/.test(piece[0])) depth -= 1;
    if (depth <= 0) return PIECE.lastIndex;
  }
  return text.length;
}

function maskNamed(text: string): string {
  const cuts: Cut[] = [];
  for (const { 0: key, 1: name = '', index } of text.matchAll(KEY)) {
    const start = index + key.length;
    const isCount = /\d/.test(text[start] ?? '') && COUNTED_WORDS.test(name);
    const isInside = start < (cuts.at(-1)?.[1] ?? 0);
    if (!isInside && !isCount && isSecretName(name)) {
      cuts.push([start, endOfValue(text, start), `"${WITHHELD}"`]);
    }
  }
  for (const { 1: before = '', index, groups: { name, value = '' } = {} } of NAMED_VALUES.flatMap(
    (pattern) => [...text.matchAll(pattern)],
  )) {
    const start = index + before.length;
    if (name === undefined || isSecretName(name)) {
      cuts.push([start, start + value.length, WITHHELD]);
    }
  }
  let [masked, at] = ['', 0];
  for (const [start, end, replacement] of cuts.sort((a, b) => a[0] - b[0])) {
    if (start >= at) masked += text.slice(at, start) + replacement;
    at = Math.max(at, end);
  }
  return masked + text.slice(at);
}

function maskAlone(text: string, secret: string): string {
  const pieces = text.split(secret);
  return pieces.reduce((masked, piece, index) => {
    const before = pieces[index - 1]?.slice(-2) ?? '';
    if (/[\w.]$/.test(before) || /^(\w|\.\d)/.test(piece)) return masked + secret + piece;
    const isJsonNumber = /^\d+$/.test(secret) && /":$|: $/.test(before) && /^[,}]/.test(piece);
    return masked + (isJsonNumber ? `"${WITHHELD}"` : WITHHELD) + piece;
  });
}

function spellingsOf(secret: string): string[] {
  const inForm = new URLSearchParams({ '': secret }).toString().slice(1);
  const decoded =
    new URLSearchParams(`=${secret.replace(/[+&]/g, encodeURIComponent)}`).get('') ?? secret;
  return [
    secret,
    decoded,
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
    keepNewest(this.#values, MAX_SECRETS);
  }

  /** Returns the header's value as it may be kept. */
  takeHeader(name: string, value: string): string {
    if (!isSecretName(name) && !SECRET_HEADER.test(name)) return maskUrl(value);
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
    for (const spelling of this.#spellings) {
      masked =
        spelling.length < MIN_EMBEDDED_CHARS
          ? maskAlone(masked, spelling)
          : masked.replaceAll(spelling, WITHHELD);
    }
    return maskNamed(maskText(masked));
  }
}
