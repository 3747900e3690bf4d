// A later step may look for what an earlier one has typed. It must then follow the input.
import type { Locator } from '../targets.ts';
import { collapse, MONTH } from '../text.ts';
import { type EntryRow, spellingsOf } from './entries.ts';
import type { RecipeStep } from './schema.ts';

/** A shorter value would turn up in other texts by chance. */
const MIN_ECHO_CHARS = 3;

/** An input, which stays; or else a date's month, or a figure with the letters of its id. */
const PASSING_PART = new RegExp(
  String.raw`(\{\{.*?\}\})|(?:\b(?:${MONTH})\.? )?[#$€£¥]?[a-z]*\d[a-z\d.,:/-]*(?: (?:${MONTH}|[ap]m)\b)?`,
  'gi',
);

/** An input, with what it was in the run that is drafted. */
export interface Given {
  name: string;
  value: string;
}

/** Where the text holds the value, as whole words and in any case. */
function echoIn(text: string, value: string): RegExp | undefined {
  const escaped = value.trim().replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');
  const edge = '(?:(?<![a-z\\d])|(?![a-z\\d]))';
  const pattern = new RegExp(`(?<!\\{\\{)${edge}${escaped}${edge}`, 'i');
  return escaped && pattern.test(text) ? pattern : undefined;
}

const isLong = (value: string): boolean => value.length >= MIN_ECHO_CHARS;
/** A short value or a number may be a price or a count. */
const isTelling = (value: string): boolean => isLong(value) && !/^[\d.,]+$/.test(value);
/** Two adults and two rooms are not one value. */
export const isDistinctive = (value: string): boolean =>
  isLong(value) && !/^[\d.,]{1,4}$/.test(value);
const isSame = (a: string, b: string): boolean =>
  collapse(a).toLowerCase() === collapse(b).toLowerCase();

function textWithEchoes(text: string, inputs: Given[], isRow: boolean): string {
  let result = text;
  for (const { name, value } of inputs.toSorted((a, b) => b.value.length - a.value.length)) {
    const echo = echoIn(result, value);
    if (!echo || !(isRow ? isTelling(value) || text.search(echo) === 0 : isLong(value))) continue;
    // The rest of a row's text is that row's own, and would match no other.
    if (isRow) return `{{${name}}}`;
    result = result.replace(echo, () => `{{${name}}}`);
  }
  return result;
}

export function withEchoes<T extends object>(part: T, inputs: Given[], isRow = false): T {
  // An input must never choose which button is pressed.
  const isButton = 'role' in part && part.role === 'button';
  const fields = Object.entries(part).map(([key, field]: [string, unknown]) => {
    if (typeof field === 'string' && ['text', 'name'].includes(key) && !isButton) {
      return [key, textWithEchoes(field, inputs, isRow && !('exact' in part))];
    }
    const whole =
      key === 'has' &&
      inputs.find(({ value }) => isTelling(value) && isSame(value, field as string));
    if (whole) return [key, `{{${whole.name}}}`];
    const isPart = typeof field === 'object' && field !== null && !Array.isArray(field);
    return [key, isPart ? withEchoes(field, inputs, key === 'within') : field];
  });
  return Object.fromEntries(fields) as T;
}

/** The same locator, looked for inside the container. */
export function inside(locator: Locator, container: number | Locator): Locator {
  const { within } = locator;
  return { ...locator, within: typeof within === 'object' ? inside(within, container) : container };
}

/** The element in the row that has this text: as its name, as another of its parts, or among its words. */
export function inRowWith(
  { rows, key, target }: Pick<EntryRow, 'rows' | 'key' | 'target'>,
  has: string,
  as: 'key' | 'part' | 'words' = 'key',
): Locator {
  const row = {
    ...rows,
    has,
    ...(as === 'key' && { hasIn: key.css }),
    ...(as !== 'words' && { exact: true }),
  };
  return target.css === ':scope' ? row : inside(target, row);
}

/** Undefined if no input names the row. */
export function followingRow(row: EntryRow, inputs: Given[]): Locator | undefined {
  const telling = inputs.filter(({ value }) => isTelling(value));
  const key = inputs.findLast(({ value }) => isSame(value, row.keyText));
  const part = telling.find(({ value }) => row.texts.some((text) => isSame(value, text)));
  const input =
    key ?? part ?? telling.find(({ value }) => row.texts.some((text) => echoIn(text, value)));
  return input && inRowWith(row, `{{${input.name}}}`, key ? 'key' : part ? 'part' : 'words');
}

/** As "Refund Alice" does. Such a step would act on the recorded row whatever the value. */
export function stillNames({ locator }: RecipeStep, value: string): boolean {
  const { name = '', css = '', testId = '' } = (locator ?? {}) as Locator;
  const fixed = [name, css, testId].join(' ').replace(/\{\{.*?\}\}/g, '');
  return isLong(value) && echoIn(fixed, value) !== undefined;
}

/** Its target or its address holds that text, as whole words. */
export function aimsAt({ locator, url }: RecipeStep, text: string): boolean {
  const aim = JSON.stringify(locator ?? url ?? '');
  return spellingsOf(text).some((each) => echoIn(aim, each));
}

/**
 * "Ticket 31 was saved" would fail the next run after its change, so each figure becomes a gap. The
 * zero of "0 failed" is what the message says. Of the words around a row's name, the longer side is kept.
 */
export function lastingPartOf(text: string, passing = ''): string {
  const echo = passing && echoIn(text, passing);
  const parts = (echo ? text.split(echo) : [text]).map((part) =>
    part
      .replace(PASSING_PART, (all, input?: string) => input ?? (/[1-9]/.test(all) ? '…' : all))
      .replace(/[“"'‘(]?…([\s”"'’).,:]*…)*[”"'’)]?/g, '…')
      .replace(/^[\s…”"'’).,:]+|[\s…“"'‘(.,:]+$/g, ''),
  );
  const [lasting = ''] = parts.sort((a, b) => b.length - a.length);
  return /\p{L}{2}|\{\{/u.test(lasting) ? lasting : text;
}
