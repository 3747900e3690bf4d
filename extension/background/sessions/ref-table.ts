import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import { instanceOf } from '../../messages/content.ts';
import type { Handle } from '../../view/nodes.ts';
import type { SessionStorage } from '../platform/storage.ts';

/** Past this many, the oldest refs of a tab go stale. */
const MAX_REFS = 50_000;
const MAX_DOCUMENTS = 200;

interface Saved {
  refs: [Handle, number][];
  documents: [string, string][];
}

/** The refs of one tab. Numbers come from the session's counter, so none gets a second meaning. */
export class RefTable {
  readonly #key: string;
  readonly #counter: { lastRef: number };
  readonly #storage: SessionStorage;
  #refs = new Map<Handle, number>();
  #handles = new Map<number, Handle>();
  /** The document that each content-script instance lives in. */
  #documents = new Map<string, string>();
  #isSaved = true;

  constructor(tabId: number, counter: { lastRef: number }, storage: SessionStorage) {
    this.#storage = storage;
    this.#key = `refs:${tabId}`;
    this.#counter = counter;
  }

  readonly refOf = (handle: Handle): number => {
    const known = this.#refs.get(handle);
    if (known !== undefined) return known;

    const ref = (this.#counter.lastRef += 1);
    this.#refs.set(handle, ref);
    this.#handles.set(ref, handle);
    keepNewest(this.#refs, MAX_REFS);
    keepNewest(this.#handles, MAX_REFS);
    this.#isSaved = false;
    return ref;
  };

  /** Gives the ref of a page that is gone to an element that has none. Returns whether it could. */
  carry(ref: number, handle: Handle): boolean {
    if (this.#handles.has(ref) || this.#refs.has(handle)) return false;
    this.#refs.set(handle, ref);
    this.#handles.set(ref, handle);
    this.#isSaved = false;
    return true;
  }

  /** Undefined for an element that no view has given a ref. */
  knownRefOf(handle: Handle): number | undefined {
    return this.#refs.get(handle);
  }

  find(ref: number): { handle: Handle; documentId: string } | undefined {
    const handle = this.#handles.get(ref);
    const documentId = handle && this.#documents.get(instanceOf(handle));
    return handle && documentId ? { handle, documentId } : undefined;
  }

  handles(): Record<string, Handle> {
    return Object.fromEntries(this.#handles);
  }

  noteInstance(instance: string, documentId: string): void {
    this.#documents.delete(instance);
    keepNewest(this.#documents.set(instance, documentId), MAX_DOCUMENTS);
  }

  /** For a new page in the tab, whose first refs may have been given before it was observed. */
  keepOnly(documentIds: string[]): void {
    for (const [ref, handle] of this.#handles) {
      if (documentIds.includes(this.#documents.get(instanceOf(handle)) ?? '')) continue;
      this.#handles.delete(ref);
      this.#refs.delete(handle);
    }
    this.#isSaved = false;
  }

  async load(): Promise<void> {
    const saved = await this.#storage.get<Saved>(this.#key);
    this.#refs = new Map(saved?.refs);
    this.#handles = new Map(saved?.refs.map(([handle, ref]) => [ref, handle]));
    this.#documents = new Map(saved?.documents);
  }

  /** If storage is full, the refs only go stale when the worker stops. */
  async save(): Promise<void> {
    if (this.#isSaved) return;
    this.#isSaved = true;
    const saved: Saved = { refs: [...this.#refs], documents: [...this.#documents] };
    await this.#storage.set(this.#key, saved).catch(() => undefined);
  }

  async dispose(): Promise<void> {
    this.#isSaved = true;
    await this.#storage.remove(this.#key);
  }
}
