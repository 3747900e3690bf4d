// Arguments and results of what takes a copy of a page: pictures, rows and HTML.
import { z } from 'zod';
import { observationSchema } from './results.ts';
import {
  AT_MOST_ONE_TARGET,
  countTargets,
  hasAtMostOneTarget,
  refSchema,
  targetShape,
} from './targets.ts';

/** DSH takes no larger image. */
export const MAX_IMAGE_SIDE = 2000;
export const MAX_IMAGE_BYTES = 3.5 * 1024 * 1024;
/** From 0.1.7, DSH shrinks a picture of over 1.62 megapixels, and a point read off it would miss. */
export const MAX_SHOWN_PIXELS = 1_500_000;
const MAX_IMAGES = 8;
export const DEFAULT_MAX_ITEMS = 10_000;
export const MAX_HTML_CHARS = 4_000_000;

const side = z.number().min(1).max(100_000);
const offset = z.number().min(0).max(10_000_000);

export const screenshotArgs = z
  .strictObject({
    ...targetShape,
    refs: z.array(refSchema).min(1).max(MAX_IMAGES).optional(),
    fullPage: z.boolean().optional(),
    clip: z.strictObject({ x: offset, y: offset, width: side, height: side }).optional(),
    annotate: z.boolean().optional(),
    format: z.enum(['png', 'jpeg']).optional(),
    quality: z.int().min(1).max(100).optional(),
  })
  .refine(
    (args) =>
      countTargets(args) + Number(!!args.refs) + Number(!!args.clip || !!args.fullPage) <= 1,
    'give a target, or refs, or clip and fullPage, not several of these',
  );

export const imageSchema = z.object({
  mediaType: z.enum(['image/png', 'image/jpeg']),
  width: z.number(),
  height: z.number(),
  /** Its pixels for each CSS pixel, if it had to shrink. */
  scale: z.number().optional(),
  /** The element that it shows. */
  ref: z.number().optional(),
  /** In base64. */
  data: z.string(),
});
export type Image = z.infer<typeof imageSchema>;

export const screenshotSchema = z.object({
  tab: z.string(),
  status: z.enum(['complete', 'partial']),
  images: z.array(imageSchema),
  observationId: z.string().optional(),
  origins: z.array(z.string()).optional(),
  /** Refs that are gone, or that show nothing. */
  missingRefs: z.array(z.number()).optional(),
  /** Pixels of the page below the last image. */
  uncaptured: z.number().optional(),
  /** The page's content scrolls in a pane, so a full page is no more than the screen. */
  scrollsInPane: z.boolean().optional(),
  /** With `annotate`, what the drawn refs stand for. */
  observation: observationSchema.optional(),
});
export type Screenshot = z.infer<typeof screenshotSchema>;

export const collectArgs = z
  .strictObject({
    ...targetShape,
    maxItems: z.int().min(1).max(100_000).optional(),
    direction: z.enum(['down', 'up']).optional(),
    fromHere: z.boolean().optional(),
  })
  .refine(hasAtMostOneTarget, AT_MOST_ONE_TARGET);

export const collectionSchema = z.object({
  status: z.enum(['complete', 'partial']),
  /** Why it is partial. `gaps`: the list skipped some rows, or says that it has more. `wheel`: it needs the wheel, and so a grant to act. */
  reason: z.enum(['maxItems', 'size', 'time', 'gaps', 'wheel']).optional(),
  count: z.number(),
  /** How many rows the list says it has. */
  total: z.number().optional(),
  header: z.array(z.string()),
  rows: z.array(z.string()),
  /** The header and the rows as a reading, of which this is the first page. */
  observation: observationSchema,
});
export type Collection = z.infer<typeof collectionSchema>;

export const htmlCopySchema = z.object({
  tab: z.string(),
  url: z.string(),
  revision: z.number(),
  chars: z.number(),
  truncated: z.boolean(),
});
export type HtmlCopy = z.infer<typeof htmlCopySchema>;

export const queryArgs = z
  .strictObject({
    selector: z.string().trim().min(1).max(2000),
    source: z.enum(['live', 'cache']).optional(),
    mode: z.enum(['text', 'html', 'outer', 'attr', 'count']).optional(),
    attribute: z.string().trim().min(1).max(200).optional(),
    revision: z.int().positive().optional(),
    ref: refSchema.optional(),
    offset: z.int().nonnegative().optional(),
    limit: z.int().min(1).max(10_000).optional(),
    maxChars: z.int().min(500).optional(),
  })
  .refine(
    ({ mode, attribute }) => ((mode ?? (attribute && 'attr')) === 'attr' ? attribute : !attribute),
    'mode "attr" and attribute go together',
  )
  .refine(
    ({ source, revision }) => source !== 'live' || !revision,
    'revision goes with source "cache"',
  )
  .refine(
    ({ source, revision, ref }) => !ref || (source !== 'cache' && !revision),
    'ref goes with source "live"',
  );

export const matchesSchema = z.object({
  url: z.string(),
  /** The copy that was read. Absent for the live page. */
  revision: z.number().optional(),
  count: z.number(),
  /** Null where an element lacks the attribute. */
  matches: z.array(z.string().nullable()),
  /** The `offset` that gives the rest. */
  nextOffset: z.number().optional(),
  /** The last match was too long, and is cut short. */
  isCut: z.boolean().optional(),
  /** The copy holds only the start of the page. */
  truncated: z.boolean().optional(),
});
export type Matches = z.infer<typeof matchesSchema>;
