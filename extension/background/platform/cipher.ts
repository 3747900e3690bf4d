// Its key is only in Chrome's memory, so what it has encrypted cannot be read once Chrome has closed.
import type { SessionStorage } from './storage.ts';

const KEY = 'cipherKey';
const ALGORITHM = 'AES-GCM';

export interface Encrypted {
  iv: Uint8Array<ArrayBuffer>;
  data: ArrayBuffer;
}

const randomBytes = (count: number): Uint8Array<ArrayBuffer> =>
  crypto.getRandomValues(new Uint8Array(count));

export class Cipher {
  readonly #storage: SessionStorage;
  #key: Promise<CryptoKey> | undefined;

  constructor(storage: SessionStorage) {
    this.#storage = storage;
  }

  async encrypt(value: object): Promise<Encrypted> {
    const [iv, key] = [randomBytes(12), await (this.#key ??= this.#loadKey())];
    const bytes = new TextEncoder().encode(JSON.stringify(value));
    return { iv, data: await crypto.subtle.encrypt({ name: ALGORITHM, iv }, key, bytes) };
  }

  /** Undefined if its key has gone. */
  async decrypt({ iv, data }: Encrypted): Promise<unknown> {
    const key = await (this.#key ??= this.#loadKey());
    return crypto.subtle.decrypt({ name: ALGORITHM, iv }, key, data).then(
      (bytes): unknown => JSON.parse(new TextDecoder().decode(bytes)),
      () => undefined,
    );
  }

  async #loadKey(): Promise<CryptoKey> {
    const bytes = (await this.#storage.get<number[]>(KEY)) ?? [...randomBytes(32)];
    await this.#storage.set(KEY, bytes);
    return crypto.subtle.importKey('raw', new Uint8Array(bytes), ALGORITHM, false, [
      'encrypt',
      'decrypt',
    ]);
  }
}
