import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { MAX_UPLOAD_BYTES, type Piece } from '../../../bridge/protocol/files.ts';
import { fromBase64, toBase64 } from '../../view/base64.ts';

/** For files whose step never came. */
const KEPT_MS = 10 * 60_000;

export interface StagedFile {
  name: string;
  mediaType: string;
  content: Blob;
  /** Ties the person's yes to these very bytes. */
  digest: string;
}

function lost(): BrowserError {
  return new BrowserError(
    'ACTION_FAILED',
    'A file did not reach Chrome whole. Nothing was uploaded.',
    { hint: 'Repeat the upload.' },
  );
}

/** The files that a session has sent ahead of the steps that upload them. */
export class StagedFiles {
  readonly #files = new Map<string, StagedFile>();

  async add({ id, name, mediaType, offset, data }: Piece): Promise<void> {
    const earlier = this.#files.get(id);
    const size = earlier?.content.size ?? 0;
    // A piece comes again when its answer was lost.
    if (offset < size) return;
    if (offset > size) throw lost();
    if (!earlier) setTimeout(() => this.#files.delete(id), KEPT_MS);
    const bytes = fromBase64(data);
    const hash = await toBase64(new Blob([await crypto.subtle.digest('SHA-256', bytes)]));
    const content = new Blob(earlier ? [earlier.content, bytes] : [bytes]);
    this.#files.set(id, { name, mediaType, content, digest: (earlier?.digest ?? '') + hash });
    for (const oldest of this.#files.keys()) {
      if (this.#bytes <= MAX_UPLOAD_BYTES) break;
      this.#files.delete(oldest);
    }
  }

  /** For a file that the person has chosen in the panel. Returns its id. */
  put(name: string, content: Blob): string {
    const id = crypto.randomUUID();
    this.#files.set(id, { name, mediaType: content.type, content, digest: id });
    return id;
  }

  get(id: string): StagedFile {
    const file = this.#files.get(id);
    if (!file) throw lost();
    return file;
  }

  drop(ids: string[]): void {
    for (const id of ids) this.#files.delete(id);
  }

  get #bytes(): number {
    return this.#files.values().reduce((sum, { content }) => sum + content.size, 0);
  }
}
