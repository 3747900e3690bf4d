import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import type { Format } from '../../bridge/protocol/formats.ts';
import { DAY_MS } from './limits.ts';
import { namesIn, type SessionFolder } from './session-folder.ts';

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
  /** It is what a script of the agent's returned, which need not be on the page. */
  isScripted: z.boolean().optional(),
});
export type Head = z.infer<typeof headSchema>;

const entrySchema = headSchema.extend({
  /** The lines, or a script's result as JSON. */
  text: z.string(),
  /** The lines in it that the agent had typed, which an editor shows as the page's own text. */
  typed: z.array(z.string()).optional(),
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
export const ENTRY_FORMAT: Format<Entry> = { schema: entrySchema };

/** `name` is that of its file. */
type Kept = Head & { name: string; bytes: number; isPrivate: boolean };

/** What it leaves out is as in the tab's last entry. */
export type NewEntry = Pick<Entry, 'kind' | 'tab' | 'text' | 'typed' | 'images' | 'isScripted'> &
  Partial<Pick<Entry, 'observationId' | 'document' | 'url' | 'title' | 'origins'>>;

/** All that one session has been shown of pages, within the limits of size and age. */
export class Archive {
  /** The files that could not be read. */
  readonly problems: string[] = [];
  readonly #files: SessionFolder;
  readonly #isSensitive: (origins: string[]) => boolean;
  /** Keeps its files apart from those of another process on the same session. */
  readonly #writer = randomUUID().slice(0, 8);
  /** The oldest first. */
  readonly #heads = new Map<string, Kept>();
  readonly #latestInTab = new Map<string, Head>();
  #bytes = 0;
  #lastNumber = 0;

  constructor(files: SessionFolder, isSensitive: (origins: string[]) => boolean) {
    this.#files = files;
    this.#isSensitive = isSensitive;
  }

  async load(): Promise<void> {
    for (const name of await namesIn(this.#files.folder)) {
      this.#lastNumber = parseInt(name);
      const entry = await this.#files.get(name, ENTRY_FORMAT).catch((error: unknown) => {
        this.problems.push(messageOf(error));
      });
      if (!entry) continue;
      // Two processes that ran at once may have given out the same id.
      if (this.#heads.has(entry.observationId)) entry.observationId += `~${name}`;
      this.#note(entry, {
        name,
        bytes: Buffer.byteLength(JSON.stringify(entry)),
        isPrivate: false,
      });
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
  add(sighting: NewEntry): string {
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
    const [name, isPrivate] = [`${number}-${this.#writer}`, this.#isSensitive(entry.origins)];
    this.#note(entry, { name, bytes: this.#files.put(name, entry, isPrivate), isPrivate });
    this.#trim();
    return entry.observationId;
  }

  async find(observationId: string): Promise<Entry | undefined> {
    this.#trim();
    const head = this.#heads.get(observationId.trim());
    const entry = head && (await this.#files.get(head.name, ENTRY_FORMAT));
    return entry && { ...entry, observationId: head.observationId };
  }

  async get(observationId: string): Promise<Entry> {
    const entry = await this.find(observationId);
    if (entry) return entry;
    throw new BrowserError(
      'NOT_FOUND',
      [
        `This session keeps no observation ${JSON.stringify(observationId)}.`,
        ...this.problems.slice(0, 3),
      ].join('\n'),
      {
        hint: 'evidence.recall with mode "bundles" lists those that are kept. Open the page again if it is not among them.',
      },
    );
  }

  remove(isUnwanted: (head: Kept) => boolean): void {
    for (const head of this.#heads.values()) if (isUnwanted(head)) this.#drop(head);
  }

  #note(entry: Entry, place: Omit<Kept, keyof Head>): void {
    const head = { ...headSchema.parse(entry), ...place };
    const twin = this.#heads.get(head.observationId);
    if (twin) this.#drop(twin);
    this.#heads.set(head.observationId, head);
    this.#latestInTab.set(head.tab, head);
    this.#bytes += head.bytes;
  }

  #drop({ observationId, name, bytes }: Kept): void {
    this.#heads.delete(observationId);
    this.#bytes -= bytes;
    this.#files.remove(name);
  }

  #trim(): void {
    const { evidenceMaxBytes, evidenceMaxDays } = this.#files.settings.config;
    for (const head of this.#heads.values()) {
      const isFresh = Date.now() - Date.parse(head.at) <= evidenceMaxDays * DAY_MS;
      if (isFresh && this.#bytes <= evidenceMaxBytes) return;
      this.#drop(head);
    }
  }
}
