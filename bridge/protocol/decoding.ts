import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-browser.js';

/** A byte order mark outranks `encoding`. Throws for bytes that are no text in it. */
export function decodeText(bytes: Uint8Array, encoding = 'utf-8'): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal: true }).decode(bytes);
}
