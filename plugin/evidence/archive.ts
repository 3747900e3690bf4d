import { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import type { Config } from '../engine/config.ts';
import type { Shelf } from './shelf.ts';

export const DAY_MS = 24 * 60 * 60_000;

const headSchema = z.object({
  format: z.literal(1),
  number: z.number(),
  observationId: z.string(),
  /** One visit: a tab's stay on one document at one URL. */
  bundleId: z.string(),
  kind: z.enum(['screen', 'read', 'data', 'shot', 'crawl']),
  tab: z.string(),
  document: z.number(),
  url: z.string(),
  title: z.string(),
  /** The sites of the page and of its frames. */
  origins: z.array(z.string()),
  at: z.iso.datetime(),
});
export type Head = z.infer<typeof headSchema>;

const entrySchema = headSchema.extend({
  /** The lines, or a script's result as JSON. */
  text: z.string(),
  images: z
    .array(
      z.object({
        data: z.string(),
        mediaType: z.enum(['image/png', 'image/jpeg']),
        width: z.number(),
        height: z.number(),
      }),
    )
    .optional(),
});
export type Entry = z.infer<typeof entrySchema>;

/** What it leaves out is as in the tab's last entry. */
export type Sighting = Pick<Entry, 'kind' | 'tab' | 'text' | 'images'> &
  Partial<Pick<Entry, 'observationId' | 'document' | 'url' | 'title' | 'origins'>>;

/** All that one session has been shown of pages, within the limits of size and age. */
export class Archive {
  readonly #shelf: Shelf;
  readonly #config: Config;
  /** The oldest first. */
  readonly #heads = new Map<string, Head & { bytes: number }>();
  readonly #latestInTab = new Map<string, Head>();
  #bytes = 0;
  #lastNumber = 0;

  constructor(shelf: Shelf, config: Config) {
    this.#shelf = shelf;
    this.#config = config;
  }

  async load(): Promise<void> {
    const numbers = (await this.#shelf.writtenNames()).map(Number).filter(Number.isInteger);
    for (const number of numbers.sort((a, b) => a - b)) {
      const entry = await this.#shelf.get(String(number), entrySchema);
      if (entry) this.#note(entry, Buffer.byteLength(JSON.stringify(entry)));
      this.#lastNumber = number;
    }
  }

  get heads(): Head[] {
    this.#trim();
    return [...this.#heads.values()];
  }

  get highestTab(): number {
    return Math.max(
      0,
      ...[...this.#latestInTab.keys()].map((tab) => Number(tab.slice('tab'.length))),
    );
  }

  /** Returns its id. */
  add(sighting: Sighting): string {
    const { kind, tab } = sighting;
    const last = this.#latestInTab.get(tab);
    const number = (this.#lastNumber += 1);
    const { url = last?.url ?? '', document = last?.document ?? 0 } = sighting;
    const isSameVisit = last?.url === url && last.document === document;
    const inherited = sighting.document === undefined ? (last?.origins ?? []) : [];
    const entry: Entry = {
      ...sighting,
      format: 1,
      number,
      observationId: sighting.observationId ?? `${tab}-${kind}${number}`,
      bundleId: isSameVisit ? last.bundleId : `${tab}-visit${number}`,
      url,
      document,
      title: sighting.title ?? (isSameVisit ? last.title : ''),
      origins: [...new Set([...(sighting.origins ?? []), ...inherited])],
      at: new Date().toISOString(),
    };
    this.#note(entry, this.#shelf.put(String(number), entry));
    this.#trim();
    return entry.observationId;
  }

  async find(observationId: string): Promise<Entry | undefined> {
    this.#trim();
    const head = this.#heads.get(observationId.trim());
    return head && this.#shelf.get(String(head.number), entrySchema);
  }

  async get(observationId: string): Promise<Entry> {
    const entry = await this.find(observationId);
    if (entry) return entry;
    throw new BrowserError(
      'NOT_FOUND',
      `This session keeps no observation ${JSON.stringify(observationId)}.`,
      {
        hint: 'evidence.recall with mode "bundles" lists those that are kept. Open the page again if it is not among them.',
      },
    );
  }

  remove(isUnwanted: (head: Head) => boolean): void {
    for (const head of this.#heads.values()) if (isUnwanted(head)) this.#drop(head);
  }

  #note(entry: Entry, bytes: number): void {
    const head = { ...headSchema.parse(entry), bytes };
    const twin = this.#heads.get(head.observationId);
    if (twin) this.#drop(twin);
    this.#heads.set(head.observationId, head);
    this.#latestInTab.set(head.tab, head);
    this.#bytes += bytes;
  }

  #drop({ observationId, number, bytes }: Head & { bytes: number }): void {
    this.#heads.delete(observationId);
    this.#bytes -= bytes;
    this.#shelf.remove(String(number));
  }

  #trim(): void {
    const { evidenceMaxBytes, evidenceMaxDays } = this.#config;
    for (const head of this.#heads.values()) {
      const isFresh = Date.now() - Date.parse(head.at) <= evidenceMaxDays * DAY_MS;
      if (isFresh && this.#bytes <= evidenceMaxBytes) return;
      this.#drop(head);
    }
  }
}
