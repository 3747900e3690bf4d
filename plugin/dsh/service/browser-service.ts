// The `browser` service, in the shape that dsh-web-search-pro calls.
import { BrowserError, messageOf } from '../../../bridge/protocol/errors.ts';
import { isInDomains } from '../../../bridge/protocol/hosts.ts';
import {
  type SearchSpec,
  searchSpecSchema,
  type Survey,
} from '../../../bridge/protocol/unattended-operations.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { findOpencli, opencliArgsSchema, runOpencli } from '../../actions/opencli/find-opencli.ts';
import { requirePermit } from '../../actions/shared/permits.ts';
import type { ProgramResult } from '../../actions/shared/run-program.ts';
import type { Engine } from '../../engine/engine.ts';
import { saveIn, temporaryFolder } from '../../files/output.ts';
import { type OpenPage, type PageOptions, ServicePages } from './pages.ts';
import { type SearchState, SearchWatch, stateOfStatus } from './search-state.ts';

const MAX_TEXT_CHARS = 200_000;
const POLL_MS = 150;
const SEARCH_TIMEOUT_MS = 12_000;

interface Rule {
  hostname: string;
  contentSelectors: string[];
  removeSelectors?: string[];
}

type RenderOptions = PageOptions & { maxChars?: number };
type SearchOptions = PageOptions & { count?: number };
type Items = NonNullable<Survey['items']>;

interface Rendered {
  title: string;
  text: string;
  html: string;
  usedRule?: string;
}

interface SearchOutcome {
  state: SearchState;
  items: Items;
  tookMs: number;
  status?: number;
  finalUrl?: string;
  detail?: string;
  authProfile?: string;
}

export interface BrowserService {
  render(url: string, rules?: Rule[], options?: RenderOptions): Promise<Rendered>;
  snapshot(
    url: string,
    rules: Rule[],
    options: RenderOptions & { outDir: string; screenshot?: boolean },
  ): Promise<Omit<Rendered, 'html'> & { htmlPath: string; screenshotPath?: string }>;
  searchResults(url: string, spec: SearchSpec, options?: SearchOptions): Promise<Items>;
  searchPage(url: string, spec: SearchSpec, options?: SearchOptions): Promise<SearchOutcome>;
  listTargets(): Promise<{ id: string; url: string }[]>;
  opencli(
    args: string[],
    options?: { timeoutMs?: number; signal?: AbortSignal },
  ): Promise<ProgramResult>;
  close(): Promise<void>;
}

async function render(
  { call }: OpenPage,
  url: string,
  rules: Rule[],
  { maxChars = MAX_TEXT_CHARS }: RenderOptions,
): Promise<Rendered> {
  const { hostname, contentSelectors, removeSelectors } =
    rules.find((rule) => isInDomains([rule.hostname.toLowerCase()], url)) ?? {};
  const {
    title,
    text,
    html = '',
    isByRule,
  } = await call('page.survey', { maxChars, contentSelectors, removeSelectors, withHtml: true });
  return { title, text, html, usedRule: isByRule ? hostname : undefined };
}

const firstOf = (items: Items = [], count = 8): Items =>
  items.slice(0, Math.min(20, Math.max(1, count)));

/** An empty selector is how a caller leaves one out. */
const checked = (spec: SearchSpec): SearchSpec =>
  searchSpecSchema.parse(Object.fromEntries(Object.entries(spec).filter(([, value]) => value)));

async function watchSearch(
  { call, status, signal }: OpenPage,
  search: SearchSpec,
  { count, timeoutMs = SEARCH_TIMEOUT_MS }: SearchOptions,
): Promise<Omit<SearchOutcome, 'tookMs'>> {
  const watch = new SearchWatch(status);
  for (const end = Date.now() + timeoutMs; ; await sleep(POLL_MS, signal)) {
    const page = await call('page.survey', { maxChars: 5000, search, withLinks: true });
    const state = watch.judge(page) ?? (Date.now() > end ? watch.stateAtTimeout : undefined);
    if (state) return { state, items: firstOf(page.items, count), status, finalUrl: page.url };
  }
}

function failedSearch(thrown: unknown): Omit<SearchOutcome, 'tookMs'> {
  const { code, message: detail, details } = BrowserError.from(thrown);
  const status = details.httpStatus;
  const states: Partial<Record<typeof code, SearchState>> = {
    NAVIGATION_FAILED: 'network',
    DEADLINE: 'timeout',
    LIMIT_EXCEEDED: 'rate_limited',
  };
  const state = stateOfStatus(status ?? 0) ?? states[code];
  if (!state) throw thrown;
  return { state, items: [], status, detail };
}

export function browserService(engine: Engine): BrowserService {
  const pages = new ServicePages(engine);
  return {
    render: (url, rules = [], options = {}) =>
      pages.use(url, options, (page) => render(page, url, rules, options)),

    snapshot: (url, rules, options) =>
      pages.use(url, options, async (page) => {
        const { html, ...rendered } = await render(page, url, rules, options);
        const save = (name: string, content: string | Buffer): Promise<string> =>
          saveIn(options.outDir ?? temporaryFolder(), name, content);
        const { images: [image] = [] } =
          options.screenshot === false
            ? {}
            : await page.call('page.screenshot', { fullPage: true, format: 'png' });
        return {
          ...rendered,
          htmlPath: await save('page.html', html),
          screenshotPath: image && (await save('page.png', Buffer.from(image.data, 'base64'))),
        };
      }),

    searchResults: (url, spec, options = {}) =>
      pages.use(url, options, async ({ call }) => {
        await call('page.act', { steps: [{ type: 'scroll', direction: 'down' }] });
        return firstOf(
          (await call('page.survey', { maxChars: 0, search: checked(spec) })).items,
          options.count,
        );
      }),

    async searchPage(url, spec, options = {}) {
      const [startedAt, search] = [Date.now(), checked(spec)];
      // Starting the browser and loading the page get as long again.
      const limits = {
        ...options,
        timeoutMs: (options.timeoutMs ?? SEARCH_TIMEOUT_MS) + SEARCH_TIMEOUT_MS * 2,
      };
      const outcome = await pages
        .use(url, limits, (page) => watchSearch(page, search, options))
        .catch(failedSearch);
      return { ...outcome, tookMs: Date.now() - startedAt, authProfile: options.authProfile };
    },

    listTargets: () => Promise.resolve([...pages.open].map(([id, url]) => ({ id, url }))),

    async opencli(args, { timeoutMs, signal = new AbortController().signal } = {}) {
      try {
        const [entry, line] = [findOpencli(engine.settings.config), opencliArgsSchema.parse(args)];
        const session = engine.session({ name: `service:${process.pid}`, label: 'Another plugin' });
        const limits = { signal, deadline: Date.now() + engine.settings.config.toolTimeoutMs };
        await requirePermit('opencli', JSON.stringify(line), {
          session,
          call: (operation, given) => session.send(operation, given, limits),
        });
        return await runOpencli(entry, line, timeoutMs, signal);
      } catch (error) {
        return { code: -1, stdout: '', stderr: messageOf(error), timedOut: false };
      }
    },

    close: () => pages.close(),
  };
}
