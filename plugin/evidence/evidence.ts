import type { Screenshot } from '../../bridge/protocol/captures.ts';
import type { OperationName } from '../../bridge/protocol/operations.ts';
import type { Observation } from '../../bridge/protocol/results.ts';
import type { ScriptOutcome } from '../../bridge/protocol/scripts.ts';
import { siteMatches, siteOf } from '../../bridge/protocol/sites.ts';
import type { Settings } from '../engine/config.ts';
import { Archive, DAY_MS } from './archive.ts';
import { Ledger } from './ledger.ts';
import { Shelf } from './shelf.ts';

/** One session's observations and facts. */
export class Evidence {
  readonly archive: Archive;
  readonly ledger: Ledger;
  readonly #shelf: Shelf;
  readonly #settings: Settings;
  #loading: Promise<unknown> | undefined;

  constructor(folder: string, settings: Settings) {
    this.#settings = settings;
    this.#shelf = new Shelf(folder, settings);
    this.archive = new Archive(this.#shelf, settings.config);
    this.ledger = new Ledger(this.#shelf);
  }

  /** Before any use. */
  async open(): Promise<this> {
    await (this.#loading ??= Promise.all([this.archive.load(), this.ledger.load()]));
    const oldest = Date.now() - this.#settings.config.evidenceMaxDays * DAY_MS;
    this.ledger.remove(({ at }) => Date.parse(at) < oldest);
    return this;
  }

  /** Archives what an operation's result shows, and gives each part its id. */
  witness(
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
      });
    }
  }

  async purge(sites: string[]): Promise<void> {
    const isBlocked = ({ origins }: { origins: string[] }): boolean =>
      origins.some(
        (origin) => URL.canParse(origin) && sites.some((site) => siteMatches(site, origin)),
      );
    await this.open();
    this.archive.remove(isBlocked);
    this.ledger.remove(isBlocked);
    await this.flush();
  }

  async clear(): Promise<void> {
    await this.open();
    this.archive.remove(() => true);
    this.ledger.clear();
    await this.flush();
  }

  flush(): Promise<void> {
    return this.#shelf.flush();
  }

  keep(observation: Observation, rows?: string[]): void {
    const { tab, url, title, stateId, mode, lines, source } = observation;
    delete observation.source;
    if (mode === 'nochange') return;
    observation.observationId = this.archive.add({
      kind: stateId ? 'screen' : 'read',
      observationId: stateId,
      tab,
      url,
      title,
      document: source?.document,
      origins: [siteOf(url) ?? url, ...(source?.origins ?? [])],
      text: (rows ?? source?.lines ?? lines).join('\n'),
    });
  }
}
