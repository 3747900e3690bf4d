import { randomUUID } from 'node:crypto';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { Prompt } from '../../../bridge/host-prompts.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { profileIdSchema, type Usage } from '../../config/policy-keys.ts';
import { BrowserChannel } from '../../engine/browser-channel.ts';
import { createFile, exportFolder } from '../../files/output.ts';
import { soundPolicyOf } from '../../policy/overrides.ts';
import type { ActionContext } from '../shared/action.ts';
import { address } from '../shared/address.ts';
import { type CrawledPage, Crawler } from './crawler.ts';
import { Reader } from './reader.ts';

/** Later pages are in the file only. */
const MAX_CHARS_RETURNED = 1_000_000;
export const crawlArgs = z.strictObject({
  startUrls: z.array(address).min(1).max(5),
  maxPages: z.int().min(1).optional(),
  maxDepth: z.int().min(0).optional(),
  sameOrigin: z.boolean().optional(),
  maxCharsPerPage: z.int().min(1000).max(50_000).optional(),
  authProfile: profileIdSchema.optional(),
});
type Args = z.infer<typeof crawlArgs>;

export const crawlSchema = z.object({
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
export type Crawl = z.infer<typeof crawlSchema>;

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

export async function crawl(args: Args, context: ActionContext): Promise<Crawl> {
  const { startUrls, sameOrigin = true, maxCharsPerPage = 20_000, authProfile } = args;
  const { session, call, signal, onProgress } = context;
  const { settings, rateLimiter, browsers, evidence } = session;
  const usage = soundPolicyOf(settings.config).usagePolicy;
  const budget = budgetOf(usage, args);
  await call('session.visit', { urls: startUrls });
  const { deadline } = context;

  const rules = [
    ...startUrls.map((url) => ({ site: siteOf(url) ?? '', level: 'read' as const })),
    ...browsers.blockedRules,
  ];
  const source = browsers.helper({ mode: 'read-only', rules, isCrawler: true }, authProfile);
  const newReader = (prompt?: Prompt): Reader =>
    new Reader(
      new BrowserChannel({ name: randomUUID(), label: 'Crawl' }, settings, source, rateLimiter),
      { signal, deadline, prompt },
    );
  const readers = Array.from({ length: usage.maxConcurrency }, () => newReader());
  // Whoever launches a browser grants its sites. This one is only sent where the crawler has checked.
  const robotsReader = newReader(() => Promise.resolve('yes'));
  const { path, file } = await createFile(exportFolder(session, 'crawl.jsonl'), 'crawl.jsonl');
  const pages: Crawl['pages'] = [];
  let room = MAX_CHARS_RETURNED;
  const inTurn = pLimit(1);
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
    return inTurn(() => file.appendFile(`${JSON.stringify({ ...page, text })}\n`));
  };
  const crawler = new Crawler({
    startUrls,
    ...budget,
    maxCharsPerPage,
    sameOrigin,
    retryLimit: usage.retryLimit,
    allowPrivateHosts: settings.config.allowPrivateHosts,
    rateLimiter,
    patience: context,
    onPage,
    onProgress: (done) => onProgress?.(done, budget.maxPages),
  });
  // Or it would count as idle while it waits for a site.
  source.busy += 1;
  const failure = await crawler
    .run(readers, robotsReader)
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
