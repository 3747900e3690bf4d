import { expect, test } from 'vitest';
import { thisTest } from '../support/scope.ts';
import { configuredAgent, rudeRequests, serveTree } from '../support/unattended.ts';

test.each([200, 2000])(
  'a crawl of %i pages, of which every 40th answers 429, stays within its limits',
  async (maxPages) => {
    const site = await serveTree(thisTest, 40);
    const usagePolicy = { minDelayMs: 20, maxPagesPerRun: maxPages, maxDepth: 5 };
    const agent = await configuredAgent(thisTest, [site], {
      usagePolicy,
      toolTimeoutMs: 1_500_000,
    });
    const text = await agent.tool(
      'browser_call',
      { action: 'crawl.crawl', args: { startUrls: [`${site.origin}/0`] } },
      { timeout: 1_700_000 },
    );
    expect(text).toMatch(`Read ${maxPages} pages, with 0 failures`);
    expect(site.log.filter(({ isBusy }) => !isBusy)).toHaveLength(maxPages);
    expect(rudeRequests(site.log)).toEqual([]);
    console.log(
      `${maxPages} pages: ${Math.round((site.log.at(-1).at - site.log[0].at) / maxPages)} ms a page`,
    );
  },
);
