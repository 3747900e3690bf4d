import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { siteOf } from '../../bridge/protocol/sites.ts';
import { collapse, shorten } from '../../bridge/protocol/text.ts';
import { type CrawledPage, Crawler } from '../crawl/crawler.ts';
import { Reader } from '../crawl/reader.ts';
import { Line } from '../engine/line.ts';
import { openOutput } from '../files/output.ts';
import { policyOf } from '../policy/overlay.ts';
import { profileIdSchema, type Usage } from '../policy/schemas.ts';
import { untrustedText } from '../wording/observation.ts';
import { type ActionContext, defineAction } from './action.ts';
import { address } from './target.ts';

/** Later pages are in the file only. */
const MAX_CHARS_RETURNED = 1_000_000;
const MAX_LISTED = 25;

const argsSchema = z.strictObject({
  startUrls: z.array(address).min(1).max(5),
  maxPages: z.int().min(1).optional(),
  maxDepth: z.int().min(0).optional(),
  sameOrigin: z.boolean().optional(),
  maxCharsPerPage: z.int().min(1000).max(50_000).optional(),
  authProfile: profileIdSchema.optional(),
});
type Args = z.infer<typeof argsSchema>;

const resultSchema = z.object({
  status: z.enum(['complete', 'partial']),
  pages: z.array(
    z.object({
      url: z.string(),
      title: z.string(),
      depth: z.number(),
      status: z.number(),
      text: z.string().optional(),
      observationId: z.string().optional(),
    }),
  ),
  errors: z.array(z.object({ url: z.string(), error: z.string() })),
  stats: z.object({
    attempted: z.number(),
    retries: z.number(),
    disallowed: z.number(),
    leftAlone: z.number(),
  }),
  warnings: z.array(z.string()),
  /** Every page, one JSON object a line. */
  path: z.string(),
});
type Crawl = z.infer<typeof resultSchema>;

function budgetOf(
  { maxPagesPerRun, maxDepth: deepest }: Usage,
  { maxPages = maxPagesPerRun, maxDepth = deepest }: Args,
): { maxPages: number; maxDepth: number } {
  if (maxPages <= maxPagesPerRun && maxDepth <= deepest) return { maxPages, maxDepth };
  throw new BrowserError(
    'LIMIT_EXCEEDED',
    `The usage policy allows ${maxPagesPerRun} pages, to a depth of ${deepest}.`,
    {
      hint: 'Ask for less, or ask the user for more with runtime.set_usage_policy.',
    },
  );
}

async function crawl(args: Args, context: ActionContext): Promise<Crawl> {
  const { startUrls, sameOrigin = true, maxCharsPerPage = 20_000, authProfile } = args;
  const { session, call, signal, deadline, onProgress } = context;
  const { settings, governor, browsers, evidence } = session;
  const usage = policyOf(settings.config).usagePolicy;
  const budget = budgetOf(usage, args);
  await call('session.visit', { urls: startUrls });

  const rules = startUrls.map((url) => ({ site: siteOf(url) ?? '', level: 'read' as const }));
  const source = browsers.helper({ mode: 'read-only', rules, isCrawler: true }, authProfile);
  const readers = Array.from(
    { length: usage.maxConcurrency },
    () =>
      new Reader(new Line({ name: randomUUID(), label: 'Crawl' }, settings, source, governor), {
        signal,
        deadline,
      }),
  );
  const { path, file } = await openOutput(settings.config, 'crawl.jsonl');
  const pages: Crawl['pages'] = [];
  let room = MAX_CHARS_RETURNED;
  let writing = Promise.resolve();
  const onPage = ({ text, ...page }: CrawledPage): Promise<void> => {
    const hasRoom = (room -= text.length) >= 0;
    const { url, title } = page;
    const observationId = hasRoom
      ? evidence.archive.add({
          kind: 'crawl',
          tab: 'tab0',
          document: 0,
          url,
          title,
          origins: [siteOf(url) ?? ''],
          text,
        })
      : undefined;
    pages.push(hasRoom ? { ...page, text, observationId } : page);
    return (writing = writing.then(() =>
      file.appendFile(`${JSON.stringify({ ...page, text })}\n`),
    ));
  };
  const crawler = new Crawler({
    startUrls,
    ...budget,
    maxCharsPerPage,
    sameOrigin,
    retryLimit: usage.retryLimit,
    governor,
    patience: context,
    onPage,
    onProgress: (done) => onProgress?.(done, budget.maxPages),
  });
  // Or it would count as idle while it waits for a site.
  source.busy += 1;
  const failure = await crawler
    .run(readers)
    .finally(() => Promise.all([source.close(), file.close()]));
  if (failure && (failure.code === 'CANCELLED' || crawler.stats.attempted === 0)) {
    throw new BrowserError(
      failure.code,
      `${failure.message}${pages.length > 0 ? ` The ${pages.length} pages so far are in ${path}` : ''}`,
      { hint: failure.details.hint },
    );
  }
  const warnings = [
    failure && `It ended early: ${failure.message}`,
    crawler.hasMore && 'There are more links than maxPages.',
  ].filter((each) => typeof each === 'string');
  return {
    status: failure ? 'partial' : 'complete',
    pages,
    errors: crawler.errors,
    stats: crawler.stats,
    warnings,
    path,
  };
}

function wordCrawl({ pages, errors, stats, warnings, path }: Crawl): string {
  const lines = [
    ...pages
      .slice(0, MAX_LISTED)
      .map(({ url, title, text = '', observationId }) =>
        [observationId, shorten(url, 120), shorten(title, 60), shorten(collapse(text), 80)]
          .filter(Boolean)
          .join(' · '),
      ),
    ...errors.slice(0, 5).map(({ url, error }) => `Failed: ${shorten(url, 120)} · ${error}`),
  ];
  return [
    `Read ${pages.length} pages, with ${errors.length} failures and ${stats.retries} retries. Links not followed: ${stats.disallowed} for robots.txt, ${stats.leftAlone} that might act.`,
    ...(lines.length > 0 ? untrustedText(lines.join('\n')) : []),
    ...warnings,
    `evidence.recall searches their text. All of it is in ${path}`,
  ].join('\n');
}

export const CRAWL_ACTIONS = [
  defineAction({
    name: 'crawl.crawl',
    summary: 'Read a site breadth first, in a separate browser that is signed out.',
    notes:
      'It keeps to the start sites, robots.txt and the usage policy, and follows no link that might act. authProfile signs it in. sameOrigin: false also follows links between the start sites.',
    effect: 'navigate',
    isLong: true,
    args: argsSchema,
    result: resultSchema,
    run: crawl,
    render: wordCrawl,
  }),
];
