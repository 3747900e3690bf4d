import { keepNewest } from '../../bridge/protocol/bounded.ts';
import type { Screenshot } from '../../bridge/protocol/captures.ts';
import type { MarkedSites } from '../../bridge/protocol/messages.ts';
import type { OperationArgs, OperationName } from '../../bridge/protocol/operations.ts';
import type { Observation, StepReport } from '../../bridge/protocol/results.ts';
import type { ScriptOutcome } from '../../bridge/protocol/scripts.ts';
import { siteOf } from '../../bridge/protocol/sites.ts';
import { collapse } from '../../bridge/protocol/text.ts';
import { Archive } from './archive.ts';
import { Ledger } from './ledger.ts';
import { PageIndex } from './page-index.ts';
import { isFrom } from './purge.ts';
import type { SessionFolder } from './session-folder.ts';

/** Anything shorter is as likely to be on the page by itself. */
const MIN_TYPED_CHARS = 20;
const MAX_TYPED_LINES = 200;

/** One session's observations and facts. */
export class Evidence {
  readonly archive: Archive;
  readonly index: PageIndex;
  readonly ledger: Ledger;
  /** The sites that it has read, and that the person has marked as sensitive. */
  readonly sensitiveOrigins = new Set<string>();
  readonly #files: SessionFolder;
  readonly #typed = new Set<string>();
  #loading: Promise<unknown> | undefined;

  constructor(files: SessionFolder) {
    const isSensitive = (origins: string[]): boolean =>
      origins.some((origin) => this.sensitiveOrigins.has(origin));
    this.#files = files;
    this.archive = new Archive(files, isSensitive);
    this.index = new PageIndex(this.archive);
    this.ledger = new Ledger(files, isSensitive);
  }

  /** Before any use. */
  async open(): Promise<this> {
    await (this.#loading ??= this.archive.load());
    return this;
  }

  /** Before what the steps have led to is kept. */
  noteSteps({ steps }: OperationArgs<'page.act'>, reports: StepReport[] = []): void {
    for (const [index, step] of steps.entries()) {
      if ((step.type !== 'fill' && step.type !== 'type') || !reports[index]?.isInEditor) continue;
      for (const line of step.value.split('\n').map(collapse)) {
        if (line.length >= MIN_TYPED_CHARS) keepNewest(this.#typed.add(line), MAX_TYPED_LINES);
      }
    }
  }

  /** Archives what an operation's result shows, and gives each part its id. */
  archiveResult(
    operation: OperationName,
    result: { observation?: Observation; observationId?: string },
  ): void {
    const { observation } = result;
    if (observation) {
      const { header = [], rows } = result as { header?: string[]; rows?: string[] };
      this.keep(observation, rows && [...header, ...rows]);
    }
    if (operation === 'page.screenshot') {
      const { tab, images, origins } = result as Screenshot;
      result.observationId = this.archive.add({ kind: 'shot', tab, text: '', images, origins });
    } else if (operation === 'page.evaluate' || operation === 'page.extract') {
      const { tab, url, json = 'null', origins = [] } = result as ScriptOutcome;
      result.observationId = this.archive.add({
        kind: 'data',
        tab,
        url,
        origins: [siteOf(url) ?? url, ...origins],
        text: json,
        isScripted: operation === 'page.evaluate' || undefined,
      });
    }
  }

  /** What a blocked site showed is forgotten, and what a sensitive one showed leaves the disk. */
  async purge({ blocked, sensitive }: MarkedSites): Promise<void> {
    await this.open();
    const [isBlocked, isSensitive] = [isFrom(blocked), isFrom(sensitive)];
    this.archive.remove((head) => isBlocked(head) || (isSensitive(head) && !head.isPrivate));
    await this.ledger.remove(isBlocked);
    await this.ledger.makePrivate(isSensitive);
    await this.flush();
  }

  async clear(): Promise<void> {
    await this.open();
    this.archive.remove(() => true);
    await this.ledger.clear();
    await this.flush();
  }

  flush(): Promise<void> {
    return this.#files.flush();
  }

  keep(observation: Observation, rows?: string[]): void {
    const { tab, url, title, stateId, mode, lines, source } = observation;
    delete observation.source;
    if (mode === 'nochange') return;
    const text = (rows ?? source?.lines ?? lines).join('\n');
    const typed = [...this.#typed].filter((line) => text.includes(line));
    observation.observationId = this.archive.add({
      kind: stateId ? 'screen' : 'read',
      observationId: stateId,
      tab,
      url,
      title,
      document: source?.document,
      origins: [siteOf(url) ?? url, ...(source?.origins ?? [])],
      text,
      typed: typed.length > 0 ? typed : undefined,
    });
  }
}
