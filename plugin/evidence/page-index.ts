import type { Archive, Head } from './archive.ts';
import { newIndex } from './search.ts';

/** The words of a session's archived pages. A page is read from disk once, at the first search that covers it. */
export class PageIndex {
  readonly #archive: Archive;
  readonly #index = newIndex<Head>();
  readonly #indexed = new Set<Head>();

  constructor(archive: Archive) {
    this.#archive = archive;
  }

  /** The best first. */
  async search(query: string): Promise<Head[]> {
    const heads = new Set(this.#archive.heads);
    for (const head of this.#indexed) {
      if (!heads.has(head) && this.#indexed.delete(head)) this.#index.discard(head);
    }
    for (const head of heads) {
      if (this.#indexed.has(head)) continue;
      const { text = '' } = (await this.#archive.find(head.observationId)) ?? {};
      // Another search may have added it meanwhile.
      if (!this.#indexed.has(head)) {
        this.#index.add({ id: head, text: [text, head.title, head.url].join('\n') });
      }
      this.#indexed.add(head);
    }
    return this.#index
      .search(query)
      .sort((a, b) => b.score - a.score || (b.id as Head).number - (a.id as Head).number)
      .map(({ id }) => id as Head);
  }
}
