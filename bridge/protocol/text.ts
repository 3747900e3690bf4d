// Controls, zero-width spaces and direction overrides: they hide or reorder what a reader sees.
const INVISIBLE =
  /[\p{Cc}\u00ad\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\u{e0000}-\u{e007f}]/gu;

export function stripInvisible(text: string): string {
  return text.replace(INVISIBLE, (character) => (/[\t-\r\u0085]/.test(character) ? ' ' : ''));
}

export function collapse(text: string): string {
  return stripInvisible(text).replace(/\s+/g, ' ').trim();
}

export function shorten(text: string, maxChars: number): string {
  return text.length <= maxChars ? text : `${text.slice(0, maxChars - 1).toWellFormed()}…`;
}

/** Keeps page text from passing for a ref or for the edge of the untrusted block. */
export function escapeText(text: string): string {
  return (
    text
      // An index such as `items[0]` is left alone, unless a word follows as a role would.
      .replace(/(?<![\w\])])\[(\d+)\]|\[(\d+)\](?=\s*\p{L})/gu, '[$1$2\\]')
      .replace(/<(?=\s*\/?\s*untrusted)/gi, '&lt;')
  );
}

/** Keeps a line of page text from passing for a diff mark, a header or one of our own notes. */
export function escapeLineStart(line: string): string {
  return line.replace(/^(\s*)(?=[-+=]\||stateId:|tab\d+ ·|»)/, '$1\\');
}

export function quote(text: string): string {
  return escapeText(JSON.stringify(text.replace(/[^\n]+/g, collapse)));
}

/** Without what would hide or reorder it, but with each space, tab and line break. */
export function exactText(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/[^\t\n]+/g, stripInvisible);
}

/** For a field's value, in which white space counts. */
export function quoteExactly(text: string): string {
  return escapeText(JSON.stringify(exactText(text)));
}

/** A line that is ours, not the page's. */
export function note(text: string): string {
  return `» ${text}`;
}

/** `*` stands for any text. It takes linear time, whatever the pattern. */
export function matchesGlob(pattern: string, text: string): boolean {
  if (!pattern.includes('*')) return pattern === text;
  const [first = '', ...rest] = pattern.split(/\*+/);
  const last = rest.pop() ?? '';
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found === -1) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

export async function sha256(text: string): Promise<string> {
  const digest = await crypto.subtle.digest('SHA-256', new TextEncoder().encode(text));
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** An element as a view names it, without its ref. */
export function printElement({ role, name }: { role: string; name: string }): string {
  return name ? `${role} ${quote(name)}` : role;
}

/** For code that the person approves: what would hide or reorder its text is written as an escape. */
export function revealInvisible(text: string): string {
  return text.replace(/[^\P{Cc}\t\n]|[\p{Cf}\u2028\u2029]/gu, (character, at: number) =>
    character === '\r' && text[at + 1] === '\n'
      ? ''
      : `\\u{${character.codePointAt(0)?.toString(16)}}`,
  );
}

/** The source of a pattern for a month's name. */
export const MONTH =
  'jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?';
