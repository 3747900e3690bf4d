// What has been done once, by an agent or by the person, and can become a recipe.
import { z } from 'zod';
import { holdsMaskedUrl, maskText, maskUrl } from '../secrets.ts';
import { locatorSchema } from '../targets.ts';
import { recipeStepSchema } from './schema.ts';

export const MIN_SECRET_CHARS = 4;
/** Stricter than for a typed value, since ids and file names stand all over a page. */
const SHOWN_TOKEN = /[\w-]{20,}/g;

function passesLuhn(digits: string): boolean {
  const sum = [...digits].reverse().reduce((total, digit, at) => {
    const value = Number(digit) * ((at % 2) + 1);
    return total + (value > 9 ? value - 9 : value);
  }, 0);
  return sum % 10 === 0;
}

/** A token, or the number of a card or a person. A barcode is shorter, and a file's name has an ending. */
export function looksSecret(given: string): boolean {
  const text = given.trim();
  const digits = /^(\d[ -]?){13,19}$/.test(text) && text.replace(/\D/g, '');
  if (digits) return digits.length > 14 || passesLuhn(digits);
  const isFileName = /^(([a-z]+|\d+)[-_.])*([a-z]+|\d+)\.[a-z]{2,4}$/i.test(text);
  return /^(?=\S*\d)(?=\S*[a-z])[\w.+/=-]{24,}$/i.test(text) && !isFileName;
}

/** The keys and tokens that stand in a page's text. */
export function tokensIn(text: string): string[] {
  const isToken = (run: string): boolean =>
    /^[\da-f]{32,}$/i.test(run) ||
    (run.length >= 20 && [/[a-z]/, /[A-Z]/, /\d[a-z]/i].every((kind) => kind.test(run)));
  return (text.match(SHOWN_TOKEN) ?? []).filter((word) => word.split(/[_-]/).some(isToken));
}

/** The row of a list that a step's element stood in. */
const entryRowSchema = z.object({
  /** It matches every row of that list. */
  rows: locatorSchema,
  /** The part that tells its rows apart, and what that reads in this one. */
  key: z.object({ css: z.string() }),
  keyText: z.string(),
  /** What each of its parts reads. */
  texts: z.array(z.string()),
  /** The element inside the row, by nothing that is this row's own. */
  target: locatorSchema,
  next: locatorSchema.optional(),
});
export type EntryRow = z.infer<typeof entryRowSchema>;

export const entrySchema = z.object({
  seq: z.int(),
  /** The page that it left the tab on, and the one that it began on. */
  url: z.string().optional(),
  from: z.string().optional(),
  /** Absent for what a recipe cannot do, which `unmapped` names. */
  step: recipeStepSchema.optional(),
  unmapped: z.string().optional(),
  /** The name of its element. */
  field: z.string().optional(),
  /** Why its value was not kept. */
  withheld: z.enum(['secret', 'long']).optional(),
  /** The earlier entry that had the same secret. */
  twinOf: z.int().optional(),
  /** Its value reads like an input, so only as one does it stay what was typed. */
  hasBraces: z.literal(true).optional(),
  /** Its value is not to be kept as an example. */
  isPrivate: z.literal(true).optional(),
  /** An agent has only looked something up. It is a step if the draft gives it a name. */
  isQuery: z.literal(true).optional(),
  row: entryRowSchema.optional(),
  /** Nothing was typed, but this text in it could differ from run to run: a row's key, an option, or an id in an address. */
  choice: z.string().optional(),
  /** It is a check for a text as the page once showed it, with that run's own figures. */
  isPointed: z.literal(true).optional(),
  /** What the person should know of how it will be repeated. */
  caution: z.enum(['byPosition', 'formatting']).optional(),
});
export type JournalEntry = z.infer<typeof entrySchema>;

/** The text in it that can become an input. */
export function valueOf({ step, choice, hasBraces }: JournalEntry): string | undefined {
  const value = step?.type === 'dialog' ? step.text : step?.value;
  return typeof value === 'string' && value !== '' && (hasBraces ?? !value.includes('{{'))
    ? value
    : choice;
}

/** For a step that was done, and not written: there, braces are the text's own. */
export function bracesIn(step: JournalEntry['step']): Pick<JournalEntry, 'hasBraces'> {
  const value = step?.type === 'dialog' ? step.text : step?.value;
  return typeof value === 'string' && value.includes('{{') ? { hasBraces: true } : {};
}

/** Its value says which element it is, and is not what it enters there. */
export const isChoice = (entry: JournalEntry): boolean =>
  entry.choice !== undefined &&
  !entry.withheld &&
  valueOf({ ...entry, choice: undefined }) === undefined;

export const isTyped = ({ step }: JournalEntry): boolean =>
  ['fill', 'type', 'dialog'].includes(step?.type ?? '');

/** How a text can stand in a step's JSON, in lower case: as it is, or in an address. */
export function spellingsOf(text: string): string[] {
  const whole = text.toWellFormed();
  return [
    JSON.stringify(text).slice(1, -1),
    encodeURIComponent(whole),
    encodeURI(whole),
    String(new URLSearchParams({ '': whole })).slice(1),
  ].map((each) => each.toLowerCase());
}

/** The entry as it may be kept, once those secrets have been typed. A check for one is dropped. */
export function withoutSecrets(
  given: Omit<JournalEntry, 'seq'>,
  secrets: string[],
): Omit<JournalEntry, 'seq'>[] {
  const known = secrets.filter(({ length }) => length >= MIN_SECRET_CHARS).flatMap(spellingsOf);
  const holdsAny = (part: unknown): boolean => {
    const text = JSON.stringify(part ?? '');
    return (
      known.some((secret) => text.toLowerCase().includes(secret)) ||
      holdsMaskedUrl(text) ||
      maskText(text) !== text
    );
  };
  const { step, row, choice, field } = given;
  const entry = holdsAny([row && Object.values(row), choice, field])
    ? { ...given, row: undefined, choice: undefined, field: undefined }
    : given;
  const hasSecretUrl = typeof step?.url === 'string' && maskUrl(step.url) !== step.url;
  if (!step || !(hasSecretUrl || holdsAny(Object.values(step)))) return [entry];
  if (!hasSecretUrl && !holdsAny(Object.values({ ...step, value: undefined }))) {
    return [{ ...entry, step: { ...step, value: undefined }, withheld: 'secret' }];
  }
  return ['assert', 'wait'].includes(step.type) ? [] : [{ unmapped: 'a step that names a secret' }];
}
