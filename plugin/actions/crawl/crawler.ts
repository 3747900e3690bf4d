import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isRateLimited } from '../../../bridge/protocol/messages.ts';
import { siteOf, withoutFragment } from '../../../bridge/protocol/sites.ts';
import type { SurveyArgs } from '../../../bridge/protocol/unattended-operations.ts';
import type { Patience, RateLimiter } from '../../policy/rate-limiter.ts';
import type { Loaded, Reader } from './reader.ts';
import { MAX_ROBOTS_CHARS, readRobots, type Robots } from './robots.ts';

const NOT_A_PAGE =
  /\.(zip|gz|tgz|bz2|xz|7z|rar|exe|msi|dmg|iso|apk|png|jpe?g|gif|webp|svg|ico|mp[34]|webm|pdf|docx?|xlsx?|pptx?|css|js)$/i;

export interface CrawledPage {
  url: string;
  title: string;
  text: string;
  depth: number;
  status: number;
}

export interface CrawlJob {
  startUrls: string[];
  maxPages: number;
  maxDepth: number;
  maxCharsPerPage: number;
  sameOrigin: boolean;
  retryLimit: number;
  rateLimiter: RateLimiter;
  patience: Patience;
  onPage(page: CrawledPage): Promise<void>;
  onProgress(done: number): void;
}

/** Breadth first. A page that fails uses up the budget too. */
export class Crawler {
  readonly errors: { url: string; error: string }[] = [];
  readonly stats = { attempted: 0, retries: 0, disallowed: 0, leftAlone: 0 };
  readonly #job: CrawlJob;
  readonly #robots = new Map<string | undefined, Robots>();
  readonly #seen = new Set<string>();
  #next: string[] = [];
  #queued = 0;
  #done = 0;
  #failure: BrowserError | undefined;
  /** Links were found that the budget had no room for. */
  hasMore = false;

  constructor(job: CrawlJob) {
    this.#job = job;
  }

  /** Returns what ended it early, if anything did. */
  async run(readers: Reader[]): Promise<BrowserError | undefined> {
    const { startUrls, maxDepth } = this.#job;
    try {
      for (const origin of new Set(startUrls.map((url) => siteOf(url) ?? ''))) {
        const survey = { maxChars: MAX_ROBOTS_CHARS };
        this.#robots.set(
          origin,
          await readRobots(origin, (url) => this.#load(readers[0] as Reader, url, survey)),
        );
      }
    } catch (error) {
      return BrowserError.from(error);
    }
    for (const url of startUrls) {
      if (!this.#robots.get(siteOf(url))?.allows(url)) {
        this.errors.push({ url, error: 'robots.txt disallows it, or could not be read' });
      }
      this.#enqueue(url);
    }
    for (let depth = 0; depth <= maxDepth && !this.#failure; depth += 1) {
      const level = this.#next.values();
      this.#next = [];
      await Promise.all(
        readers.map(async (reader) => {
          for (const url of level) if (!this.#failure) await this.#visit(reader, url, depth);
        }),
      );
    }
    return this.#failure;
  }

  #enqueue(address: string): void {
    const url = withoutFragment(address);
    if (this.#seen.has(url)) return;
    const isAllowed = this.#robots.get(siteOf(url))?.allows(url);
    if (isAllowed && this.#queued >= this.#job.maxPages) return void (this.hasMore = true);
    this.#seen.add(url);
    if (!isAllowed) return void (this.stats.disallowed += 1);
    this.#queued += 1;
    this.#next.push(url);
  }

  #follow(from: string, links: NonNullable<Loaded['links']>): void {
    const isInReach = (url: string): boolean =>
      this.#job.sameOrigin ? siteOf(url) === siteOf(from) : this.#robots.has(siteOf(url));
    const near = links.filter(
      ({ url }) => isInReach(url) && !NOT_A_PAGE.test(new URL(url).pathname),
    );
    // One that had a secret in it has been masked, and is likely a link that acts.
    for (const { url } of near.filter(
      (link) => link.isConsequential || link.url.includes('=***'),
    )) {
      if (!this.#seen.has(withoutFragment(url))) this.stats.leftAlone += 1;
      this.#seen.add(withoutFragment(url));
    }
    for (const { url } of near) this.#enqueue(url);
  }

  async #load(reader: Reader, url: string, survey: SurveyArgs): Promise<Loaded> {
    const { rateLimiter, patience, retryLimit } = this.#job;
    for (let retries = 0; ; retries += 1) {
      const page = await rateLimiter.paced(
        url,
        patience,
        () => reader.load(url, survey),
        this.#robots.get(siteOf(url))?.delayMs,
      );
      if (!isRateLimited(page.status) || retries >= retryLimit) return page;
      this.stats.retries += 1;
    }
  }

  async #visit(reader: Reader, asked: string, depth: number): Promise<void> {
    const job = this.#job;
    this.stats.attempted += 1;
    try {
      const {
        url = asked,
        title = '',
        text = '',
        status,
        links = [],
      } = await this.#load(reader, asked, {
        maxChars: job.maxCharsPerPage,
        withLinks: depth < job.maxDepth,
      });
      const landed = withoutFragment(url);
      if (status >= 400) throw new Error(`HTTP ${status}`);
      if (!this.#robots.get(siteOf(landed))?.allows(landed)) {
        throw new Error('It leads off the start sites, or to what robots.txt disallows.');
      }
      if (landed === asked || !this.#seen.has(landed)) {
        this.#seen.add(landed);
        this.#follow(landed, links);
        await job.onPage({ url: landed, title, text, depth, status });
      }
    } catch (thrown) {
      const error = BrowserError.from(thrown);
      const isOver = job.patience.signal.aborted || Date.now() >= job.patience.deadline;
      if (
        isOver ||
        ['LIMIT_EXCEEDED', 'NOT_CONNECTED', 'CAPABILITY_UNAVAILABLE'].includes(error.code)
      ) {
        this.#failure ??= error;
      } else {
        this.errors.push({
          url: asked,
          error:
            error.code === 'APPROVAL_UNAVAILABLE' ? 'It leads off the start sites.' : error.message,
        });
      }
    }
    job.onProgress((this.#done += 1));
  }
}
