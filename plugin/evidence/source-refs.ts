// The model points at a source, and the value is read from there, so that it cannot invent one.
import { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { countGiven } from '../../bridge/protocol/targets.ts';
import { quote, shorten } from '../../bridge/protocol/text.ts';
import type { Entry } from './archive.ts';

export const MAX_SPAN_CHARS = 12_000;
const MAX_SPANS = 10;
const CONTEXT_CHARS = 80;

export const sourceRefSchema = z
  .strictObject({
    observationId: z.string().min(1).max(80),
    query: z.string().min(1).max(1200).optional(),
    start: z.int().nonnegative().optional(),
    end: z.int().positive().optional(),
    recordId: z
      .union([
        z.string().regex(/^\d+$/, 'write the number of a row, from 0'),
        z.int().nonnegative(),
      ])
      .optional(),
    field: z.string().max(500).optional(),
  })
  .refine(
    ({ query, start, end, field, recordId }) =>
      countGiven(query, start, field ?? recordId) === 1 &&
      (start === undefined) === (end === undefined),
    'give one of query, start with end, or field',
  );
export type SourceRef = z.infer<typeof sourceRefSchema>;

export interface Span {
  start: number;
  end: number;
  /** With some of the line around it. */
  context: string;
}

export interface Resolved {
  value: string | number | boolean | null;
  quote: string;
}

function spanAt(text: string, start: number, end: number): Span {
  const before = text
    .slice(Math.max(0, start - CONTEXT_CHARS), start)
    .split('\n')
    .at(-1);
  const [after] = text.slice(end, end + CONTEXT_CHARS).split('\n');
  return { start, end, context: `${before}${text.slice(start, end)}${after}`.toWellFormed() };
}

export function spansOf(text: string, query: string): Span[] {
  const spans: Span[] = [];
  for (
    let at = text.indexOf(query);
    at >= 0 && spans.length < MAX_SPANS;
    at = text.indexOf(query, at + 1)
  ) {
    spans.push(spanAt(text, at, at + query.length));
  }
  return spans;
}

function byQuery({ text, observationId }: Entry, query: string): Resolved {
  const [span, ...others] = spansOf(text, query);
  if (!span) {
    throw new BrowserError(
      'NOT_FOUND',
      `${observationId} does not hold the text ${quote(query)}.`,
      {
        hint: 'Copy the text exactly as that observation shows it. evidence.recall with its observationId shows it again.',
      },
    );
  }
  if (others.length === 0) return { value: query, quote: span.context };
  const places = [span, ...others].map(
    ({ start, end, context }) => `start ${start}, end ${end} in ${quote(shorten(context, 200))}`,
  );
  throw new BrowserError(
    'INVALID_ARGS',
    `${quote(query)} is in ${observationId} more than once: ${places.join('; ')}.`,
    {
      hint: 'Give the start and end of the one that you mean, in place of query.',
    },
  );
}

function bySpan({ text, observationId }: Entry, start: number, end: number): Resolved {
  if (start >= end || end > text.length || end - start > MAX_SPAN_CHARS) {
    throw new BrowserError(
      'INVALID_ARGS',
      `${start} to ${end} is no span of up to ${MAX_SPAN_CHARS} in the ${text.length} characters of ${observationId}.`,
    );
  }
  return { value: text.slice(start, end).toWellFormed(), quote: spanAt(text, start, end).context };
}

function byField(
  { text, kind, observationId }: Entry,
  { recordId, field = '' }: SourceRef,
): Resolved {
  const keys = field.startsWith('/')
    ? field
        .split('/')
        .slice(1)
        .map((key) => key.replaceAll('~1', '/').replaceAll('~0', '~'))
    : [field].filter(Boolean);
  const path = recordId === undefined ? keys : [String(recordId), ...keys];
  let value: unknown = kind === 'data' ? JSON.parse(text) : undefined;
  for (const key of path) {
    const isThere = typeof value === 'object' && value !== null && Object.hasOwn(value, key);
    value = isThere ? (value as Record<string, unknown>)[key] : undefined;
  }
  const pointer = `/${path.join('/')}`;
  if (value === undefined || (typeof value === 'object' && value !== null)) {
    throw new BrowserError(
      'NOT_FOUND',
      `${observationId} has no single value at ${quote(pointer)}.`,
      {
        hint: "field points into a script's result, such as /0/price. For a page's text, give query.",
      },
    );
  }
  if (JSON.stringify(value).length > MAX_SPAN_CHARS) {
    throw new BrowserError(
      'LIMIT_EXCEEDED',
      `The value at ${quote(pointer)} is over ${MAX_SPAN_CHARS} characters.`,
    );
  }
  return { value: value as Resolved['value'], quote: `${pointer}: ${JSON.stringify(value)}` };
}

export function resolveSource(entry: Entry, ref: SourceRef): Resolved {
  if (ref.query !== undefined) return byQuery(entry, ref.query);
  return ref.start === undefined ? byField(entry, ref) : bySpan(entry, ref.start, ref.end ?? 0);
}
