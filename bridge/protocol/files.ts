import { z } from 'zod';
import { MEBIBYTE } from './bytes.ts';
import { errorCodeSchema } from './error-codes.ts';

export const MAX_UPLOAD_FILES = 20;
export const MAX_UPLOAD_BYTES = 512 * MEBIBYTE;
export const DEFAULT_MAX_DOWNLOAD_BYTES = 100 * MEBIBYTE;
/** A file travels in pieces of this size, so that no message holds up the others for long. */
export const PIECE_BYTES = 3 * MEBIBYTE;
export const MAX_DOWNLOADS_KEPT = 50;

/** A piece of a file that a later step uploads. */
export const pieceSchema = z.strictObject({
  id: z.uuid(),
  name: z.string().min(1).max(255),
  mediaType: z.string().max(200),
  offset: z.int().nonnegative(),
  data: z.base64().max((PIECE_BYTES / 3) * 4),
});
export type Piece = z.infer<typeof pieceSchema>;

/** The extension gives the `path` at which Chrome saved it. The plugin moves it, and hashes it. */
export const downloadSchema = z.object({
  id: z.string(),
  /** The tab that began it. */
  tab: z.string(),
  /** `unconfirmed` waits for the person's yes, and until then nothing else of it is told. */
  state: z.enum(['unconfirmed', 'in_progress', 'complete', 'failed']),
  url: z.string().optional(),
  finalUrl: z.string().optional(),
  suggestedFilename: z.string().optional(),
  mediaType: z.string().optional(),
  bytes: z.number().optional(),
  path: z.string().optional(),
  filename: z.string().optional(),
  sha256: z.string().optional(),
  /** Why it failed, or what it waits for. */
  problem: z.string().optional(),
  code: errorCodeSchema.optional(),
});
export type Download = z.infer<typeof downloadSchema>;

export const downloadListSchema = z.object({ downloads: z.array(downloadSchema) });
