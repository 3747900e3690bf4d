import browser from 'webextension-polyfill';
import { type Collection, DEFAULT_MAX_ITEMS } from '../../../bridge/protocol/captures.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import { type Described, isObstacle, type ListLook, type ListRow } from '../../messages/content.ts';
import { printTitle, printUrl } from '../../view/header.ts';
import { layout } from '../../view/layout.ts';
import type { PageNode } from '../../view/nodes.ts';
import { printLine } from '../../view/print.ts';
import { prune } from '../../view/prune.ts';
import { RowMerger, type SeenRow } from '../../view/row-merger.ts';
import { firstPage } from '../observe/pages.ts';
import type { Frame } from '../page/frame.ts';
import { originsOf } from '../page/frames.ts';
import { labelOf, obstacleError } from '../page/obstacles.ts';
import type { ReadablePage } from '../page/page.ts';
import { poll } from '../page/polling.ts';
import { settle } from '../page/settle.ts';
import { insideOf } from '../page/targets.ts';
import { turnWheel } from './wheel.ts';

const DEFAULT_BUDGET_MS = 90_000;
/** Kept back from the call's deadline, so that what was read is returned. */
const RETURN_MS = 5000;
/** A list may fetch its next rows on a timer, which gives no event to wait for. */
const LATE_ROWS_MS = 1500;
const DRAWING_MS = 400;
const MAX_BARREN_STEPS = 3;
const MAX_CHARS = 5_000_000;
/** What the plugin words around the rows, the file's path included. */
const SUMMARY_CHARS = 500;

function linesOf(nodes: PageNode[]): string[] {
  return layout(prune(nodes, false))
    .map((line) => printLine({ ...line, depth: 0 }))
    .filter(Boolean);
}

/** A grid draws a row's pinned columns as a row of their own, with the same index. */
function seenRows(rows: ListRow[]): SeenRow[] {
  const groups = Map.groupBy(rows, (row) => row.index ?? row).values();
  return [...groups].flatMap((parts) => {
    const children = parts.sort((a, b) => a.across - b.across).flatMap(({ nodes }) => nodes);
    const text = linesOf([{ kind: 'block', role: 'table', children }]).join(' · ');
    return text && parts[0] ? [{ ...parts[0], text }] : [];
  });
}

/** One pass along the list that the content script has picked. */
class Pass {
  readonly merger = new RowMerger();
  header: string[] = [];
  total: number | undefined;
  chars = 0;
  #isShifted = false;
  readonly #page: ReadablePage;
  readonly #frame: Frame;

  constructor(page: ReadablePage, frame: Frame) {
    this.#page = page;
    this.#frame = frame;
  }

  get hasAll(): boolean {
    return this.merger.count >= (this.total ?? Infinity);
  }

  /** Rows that are drawn from memory are there within a frame or two, and need no settling. */
  async #look(since: number, mayHurry: boolean): Promise<ListLook> {
    if (mayHurry) {
      await this.#frame.ask('quiet', { capMs: DRAWING_MS, ofContent: true });
      const look = await this.#frame.ask('lookAtList', {});
      const isFetching = [...this.#page.tab.activity.requests.values()].some((at) => at >= since);
      if (!isFetching && !look.mayBeWaiting) return look;
    }
    await settle(this.#page, since, this.#frame.frameId);
    return this.#frame.ask('lookAtList', {});
  }

  /** Whether new rows came of the scrolling that began at `since`. */
  async readOn(since: number): Promise<boolean> {
    const before = this.merger.count;
    const grew = await poll(this.#page, LATE_ROWS_MS, async (tries) => {
      const { header, rows, total, view, isShifted } = await this.#look(since, tries === 0);
      const [look, known] = [seenRows(rows), this.merger.count];
      this.merger.add(look, view);
      const added = look.slice(Math.max(0, look.length - (this.merger.count - known)));
      this.chars += added.reduce((sum, { text }) => sum + text.length, 0);
      this.header = linesOf(header);
      this.total = total;
      this.#isShifted = isShifted;
      return this.merger.count > before || undefined;
    });
    return grew ?? false;
  }

  /** Returns the limit that ended it, if one did. */
  async run(maxItems: number, end: number): Promise<Collection['reason']> {
    await this.readOn(this.#page.receivedAt);
    for (let barren = 0; barren < MAX_BARREN_STEPS && !this.hasAll;) {
      if (this.merger.count > maxItems) return 'maxItems';
      if (this.chars > MAX_CHARS) return 'size';
      if (Date.now() > end) return 'time';
      const since = Date.now();
      const advance = await this.#frame.ask('advanceList', {});
      if (typeof advance === 'object') {
        const outcome = await turnWheel(this.#page, this.#frame, advance);
        if (outcome === 'notGranted' && advance.isExpected) return 'wheel';
      }
      const grew = await this.readOn(since);
      if (!grew && advance !== true && !this.#isShifted) break;
      barren = grew ? 0 : barren + 1;
    }
    return this.merger.count > maxItems ? 'maxItems' : undefined;
  }
}

function noList(page: ReadablePage, canvas: Described | undefined): BrowserError {
  const hint =
    'Give the ref of the list or of its frame, or read the page with sections: ["content"].';
  if (!canvas) return new BrowserError('NOT_FOUND', 'No list of rows was found there.', { hint });
  return new BrowserError(
    'NOT_FOUND',
    `No list of rows was found there: the content is drawn on ${labelOf(page, canvas)}.`,
    {
      hint: 'Read it with observe.screenshot and scroll it by its ref, or look for an export. For another list, give its ref.',
    },
  );
}

export async function collectRows(
  args: OperationArgs<'page.collect'>,
  page: ReadablePage,
): Promise<Collection> {
  const { maxItems = DEFAULT_MAX_ITEMS, fromHere = false } = args;
  const { tab } = page;
  const isUpward = args.direction === 'up';
  const end = Math.min(
    Date.now() + (page.timeoutMs ?? DEFAULT_BUDGET_MS),
    page.deadline.at - RETURN_MS,
  );
  const { frame, handle } = await insideOf(page, args);
  const started = await frame.ask('startList', { handle, isUpward, fromHere });
  if (isObstacle(started)) throw obstacleError(page, 'The list', started);
  if (!started.found) throw noList(page, started.canvas);
  const isMidway = started.toStart && (await turnWheel(page, frame, started.toStart)) === 'midway';

  const pass = new Pass(page, frame);
  const limit = await pass.run(maxItems, end);
  const { merger, header, total } = pass;
  const rows = merger.texts(isUpward).slice(0, maxItems);
  if (isUpward) rows.reverse();
  const lacksRows = isMidway || merger.hasGap || (!fromHere && rows.length < (total ?? 0));
  const reason = limit ?? (lacksRows ? 'gaps' : undefined);

  const { title = '', url = '' } = await browser.tabs.get(tab.id);
  const main = frame.ancestors.at(-1) ?? frame;
  // Throws if the tab has moved on, and the title is another page's.
  await main.ask('layout', {});
  const reading = {
    documentId: main.documentId,
    origins: originsOf([frame, main]),
    header: {
      tab: tab.name,
      url: printUrl(url),
      title: printTitle(title),
      mode: 'full' as const,
      reading: 'rows',
    },
    lines: [...header, ...rows],
  };
  const observation = firstPage(page, reading, { reserved: SUMMARY_CHARS });
  return {
    status: reason ? 'partial' : 'complete',
    reason,
    count: rows.length,
    total,
    header,
    rows,
    observation,
  };
}
