import { z } from 'zod';

const FORBIDDEN = /[<>:"/\\|?*\p{Cc}\p{Cf}]/gu;
const DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;
const MAX_BYTES = 200;

/** A name that is safe on any system, and as close to the given one as that allows. */
export function cleanFileName(name: string): string {
  const plain = name
    .toWellFormed()
    .replace(FORBIDDEN, '_')
    .replace(/^[.\s]+/, '');
  const extension = /\.\w{1,10}$/.exec(plain)?.[0] ?? '';
  const stem = plain.slice(0, plain.length - extension.length);
  const { read } = new TextEncoder().encodeInto(stem, new Uint8Array(MAX_BYTES - extension.length));
  const cut = (stem.slice(0, read) + extension).replace(/(?<![.\s])[.\s]+$/, '') || 'file';
  return DEVICE.test(cut) ? cleanFileName(`_${cut}`) : cut;
}

/** A caller's own name is refused and not cleaned, so that the file is where they expect it. */
export const fileNameSchema = z
  .string()
  .refine(
    (name) => name === cleanFileName(name),
    'not a plain file name; give one with no folder, no leading dot and none of <>:"/\\|?*',
  );
