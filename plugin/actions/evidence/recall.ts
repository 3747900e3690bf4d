import { z } from 'zod';
import { shorten } from '../../../bridge/protocol/text.ts';
import type { Entry, Head } from '../../evidence/archive.ts';
import type { Evidence } from '../../evidence/evidence.ts';
import { type Fact, factSchema, recordsOf, wordSetAside } from '../../evidence/facts.ts';
import type { Ledger } from '../../evidence/ledger.ts';
import { ranked } from '../../evidence/search.ts';
import { MAX_SPAN_CHARS, spansOf } from '../../evidence/source-refs.ts';
import { saveValue, savingShape } from '../script/results.ts';
import type { ActionContext } from '../shared/action.ts';

const DEFAULT_ITEMS = 20;
const MAX_ITEMS = 30;
/** With its header, this stays under what DSH never prunes. */
const DEFAULT_CHARS = 7500;
const ROWS_PER_PAGE = 10;
const MAX_MATCHES = 8;

export const recallArgs = z.strictObject({
  query: z.string().trim().min(1).max(1200).optional(),
  observationId: z.string().min(1).max(80).optional(),
  mode: z.enum(['facts', 'records', 'bundles']).optional(),
  bundleId: z.string().min(1).max(80).optional(),
  includeHistory: z.boolean().optional(),
  offset: z.int().nonnegative().optional(),
  limit: z.int().min(1).max(MAX_SPAN_CHARS).optional(),
  recordOffset: z.int().nonnegative().optional(),
  ...savingShape,
});
type Args = z.infer<typeof recallArgs>;

const placeSchema = z.object({
  observationId: z.string(),
  url: z.string(),
  title: z.string(),
  at: z.string(),
});

export const recallSchema = z.object({
  /** Items, or for one observation its characters. */
  total: z.number(),
  nextOffset: z.number().optional(),
  facts: z.array(factSchema.omit({ origins: true })).optional(),
  records: z
    .array(z.object({ recordId: z.string(), fields: z.record(z.string(), z.unknown()) }))
    .optional(),
  bundles: z
    .array(
      placeSchema
        .omit({ observationId: true })
        .extend({ bundleId: z.string(), observationIds: z.array(z.string()) }),
    )
    .optional(),
  /** Observations, each with the line that fits the query best. */
  matches: z.array(placeSchema.extend({ line: z.string() })).optional(),
  source: placeSchema.optional(),
  text: z.string().optional(),
  /** The text is a script's result or a crawled page, and not a view. */
  isData: z.boolean().optional(),
  sourceSpans: z
    .array(z.object({ start: z.number(), end: z.number(), context: z.string() }))
    .optional(),
  sourceRecords: z.array(z.object({ recordId: z.string(), value: z.unknown() })).optional(),
  images: z.array(z.object({ attachment: z.unknown().optional() })).optional(),
  paths: z.array(z.string()).optional(),
  /** Stored files that could not be read, so that this answer may lack something. */
  problems: z.array(z.string()).optional(),
});
export type Recall = z.infer<typeof recallSchema>;

function pageOf<T>(items: T[], { offset = 0, limit = DEFAULT_ITEMS }: Args): [T[], Recall] {
  const end = offset + Math.min(limit, MAX_ITEMS);
  return [
    items.slice(offset, end),
    { total: items.length, nextOffset: end < items.length ? end : undefined },
  ];
}

async function reopen(entry: Entry, args: Args, { showImages }: ActionContext): Promise<Recall> {
  const { query, offset = 0, limit = DEFAULT_CHARS, recordOffset } = args;
  const { text, images, kind } = entry;
  const found = { source: placeSchema.parse(entry), total: text.length };
  if (images) return { ...found, images: (await showImages?.(images)) ?? [] };
  if (query !== undefined) return { ...found, sourceSpans: spansOf(text, query) };
  const rows: unknown =
    kind === 'data' && recordOffset !== undefined ? JSON.parse(text) : undefined;
  if (Array.isArray(rows)) {
    const records = rows.map((value: unknown, index) => ({ recordId: String(index), value }));
    const [sourceRecords, extent] = pageOf(records, { offset: recordOffset, limit: ROWS_PER_PAGE });
    return { ...found, ...extent, sourceRecords };
  }
  const end = offset + limit;
  return {
    ...found,
    isData: kind === 'data' || kind === 'crawl',
    text: text.slice(offset, end).toWellFormed(),
    nextOffset: end < text.length ? end : undefined,
  };
}

/** Of each visit, the observation that fits best. */
async function search(
  { archive, index }: Evidence,
  { bundleId }: Args,
  query: string,
): Promise<Recall['matches']> {
  const found = (await index.search(query)).filter(
    (head) => !bundleId || head.bundleId === bundleId,
  );
  const best = new Map<string, Head>();
  for (const head of found) if (!best.has(head.bundleId)) best.set(head.bundleId, head);
  const matches: Recall['matches'] = [];
  for (const head of [...best.values()].slice(0, MAX_MATCHES)) {
    const { text = '' } = (await archive.find(head.observationId)) ?? {};
    const lines = text.split(head.kind === 'data' ? /(?<=\},)/ : '\n');
    const [line] = ranked([...lines, head.title, head.url], query, String);
    if (line) matches.push({ ...placeSchema.parse(head), line: shorten(line, 300) });
  }
  return matches;
}

function bundlesOf(heads: Head[]): NonNullable<Recall['bundles']> {
  const bundles = new Map<string, NonNullable<Recall['bundles']>[number]>();
  for (const { bundleId, observationId, url, title, at } of heads) {
    const bundle = bundles.get(bundleId) ?? { bundleId, url, title, at, observationIds: [] };
    bundle.observationIds.push(observationId);
    bundles.set(bundleId, bundle);
  }
  return [...bundles.values()].reverse();
}

function factsFor(ledger: Ledger, { includeHistory, query }: Args): Fact[] {
  const facts = includeHistory ? ledger.history : ledger.facts;
  return query
    ? ranked(facts, query, ({ recordId, name, quote }) => `${recordId} ${name} ${quote}`)
    : facts;
}

async function find(args: Args, context: ActionContext): Promise<Recall> {
  const { session } = context;
  const { archive, ledger } = await session.evidence.open();
  const { observationId, bundleId, query, mode = bundleId ? 'bundles' : 'facts' } = args;
  if (observationId) return reopen(await archive.get(observationId), args, context);
  const heads = archive.heads.filter((head) => !bundleId || head.bundleId === bundleId);
  if (mode === 'bundles' && query) {
    const matches = await search(session.evidence, args, query);
    return { total: matches?.length ?? 0, matches };
  }
  if (mode === 'bundles') {
    const [bundles, extent] = pageOf(bundlesOf(heads), args);
    return { ...extent, bundles };
  }

  await ledger.refresh();
  const all = factsFor(ledger, args);
  const shown = all.map((fact) => factSchema.omit({ origins: true }).parse(fact));
  if (args.saveAs ?? args.filename) {
    const saving = { ...args, filename: args.filename ?? 'records' };
    return { total: all.length, paths: await saveValue(session, shown, saving) };
  }
  if (mode === 'records') {
    const wanted = new Set(all.map(({ recordId }) => recordId));
    const whole = [...recordsOf(factsFor(ledger, { ...args, query: undefined }))].filter(
      ([recordId]) => wanted.has(recordId),
    );
    const [page, extent] = pageOf(whole, args);
    const records = page.map(([recordId, fields]) => ({
      recordId,
      fields: Object.fromEntries([...fields].map(([name, { value }]) => [name, value])),
    }));
    return { ...extent, records };
  }
  const [facts, extent] = pageOf(shown, args);
  return {
    ...extent,
    facts,
    matches: query ? await search(session.evidence, args, query) : undefined,
  };
}

export async function recall(args: Args, context: ActionContext): Promise<Recall> {
  const found = await find(args, context);
  const { archive, ledger } = context.session.evidence;
  const problems = [...archive.problems, ...wordSetAside(ledger.coverage())];
  return problems.length > 0 && !args.observationId ? { ...found, problems } : found;
}
