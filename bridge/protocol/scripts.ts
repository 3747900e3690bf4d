import { z } from 'zod';
import { observationSchema } from './results.ts';
import { refSchema } from './targets.ts';

export const MAX_SOURCE_CHARS = 65_536;
export const MAX_SCRIPT_RESULT_CHARS = 8_000_000;

export const frameShape = {
  /** A frame, or any element in one. */
  ref: refSchema.optional(),
  framePath: z.array(z.string().min(1).max(2000)).min(1).max(8).optional(),
};

export const evaluateArgs = z.strictObject({
  source: z.string().min(1).max(MAX_SOURCE_CHARS),
  form: z.enum(['expression', 'body']),
  /** Its header says where it may run. */
  isUserscript: z.boolean().optional(),
  inputs: z.record(z.string(), z.union([z.string(), z.number(), z.boolean()])).optional(),
  ...frameShape,
});

/** Without the semicolon that would end it as a statement. */
export function asExpression(source: string): string {
  return source.trimEnd().replace(/;(\s*\/\/[^\n]*)?$/, '');
}

export const BUILTINS = ['article-clean', 'links', 'jsonld', 'forms', 'records', 'tables'] as const;
export type Builtin = (typeof BUILTINS)[number];

export const scriptOutcomeSchema = z.object({
  tab: z.string(),
  url: z.string(),
  /** Absent when the script returned nothing. */
  json: z.string().optional(),
  /** What evidence knows the result by. */
  observationId: z.string().optional(),
  /** The sites that it may hold something of. */
  origins: z.array(z.string()).optional(),
  observation: observationSchema.optional(),
});
export type ScriptOutcome = z.infer<typeof scriptOutcomeSchema>;

export const emulationSchema = z.object({
  viewport: z
    .strictObject({ width: z.int().min(200).max(7680), height: z.int().min(200).max(4320) })
    .optional(),
  locale: z
    .string()
    .refine((locale) => isTakenByIntl(locale, undefined), 'not a locale; write it like de-DE')
    .optional(),
  timezoneId: z
    .string()
    .refine(
      (zone) => isTakenByIntl(undefined, zone),
      'not a time zone; write it like Asia/Shanghai',
    )
    .optional(),
  userAgent: z
    .string()
    .regex(/^[ -~]{1,512}$/, 'write up to 512 printable ASCII characters')
    .optional(),
});
export type Emulation = z.infer<typeof emulationSchema>;

function isTakenByIntl(locale: string | undefined, timeZone: string | undefined): boolean {
  try {
    new Intl.DateTimeFormat(locale, { timeZone });
    return true;
  } catch {
    return false;
  }
}
