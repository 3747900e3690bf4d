import { distance } from 'fastest-levenshtein';
import { homedir } from 'node:os';
import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { modeSchema } from '../../bridge/protocol/access.ts';
import type { Rule } from '../../bridge/protocol/access.ts';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { parseRule } from '../../bridge/protocol/sites.ts';
import { MAX_WAIT_SECONDS } from '../../bridge/protocol/steps.ts';
import { DEFAULT_MAX_DOWNLOAD_BYTES, MEBIBYTE } from '../../bridge/protocol/files.ts';
import { captureLimitsSchema } from '../../bridge/protocol/inspection.ts';

const ruleText = z.string().transform((text, context) => {
  try {
    return parseRule(text);
  } catch (error) {
    const { message, details } = BrowserError.from(error);
    context.addIssue(`${message} ${details.hint ?? ''}`.trim());
    return z.NEVER;
  }
});

function refuseClashes(rules: Rule[], context: z.RefinementCtx): void {
  const clash = rules.find(({ site, level }) =>
    rules.some((other) => other.site === site && other.level !== level),
  );
  if (clash) context.addIssue(`${clash.site} is given two levels. Keep one.`);
}

function listOf<T extends z.ZodType>(item: T): z.ZodType<z.output<T>[]> {
  return z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(item));
}

/** A relative path would mean another folder each time that DSH starts somewhere else. */
const folderSchema = z
  .string()
  .trim()
  .transform((path) => path.replace(/^~(?=$|[\\/])/, () => homedir()))
  .refine(isAbsolute, 'write an absolute path, or one that starts with ~');

const launchOnlyShape = {
  allow: listOf(ruleText).superRefine(refuseClashes).default([]),
  headless: z.boolean().optional(),
  chromePath: z.string().min(1).optional(),
  noSandbox: z.boolean().default(false),
  args: listOf(z.string()).default([]),
};

/** A mistake in one of these could give the agent more than was meant, so none has a fallback. */
const accessShape = {
  browser: z.enum(['own', 'launched']).default('own'),
  automationMode: modeSchema.optional(),
  approvalMode: z.enum(['off', 'mutating', 'always']).default('off'),
  profile: z.string().trim().min(1).max(80).optional(),
  uploadRoot: folderSchema.optional(),
  ...launchOnlyShape,
};

const comfortShape = {
  toolSurface: z.enum(['core', 'indexed', 'flat']).default('core'),
  toolPrefix: z
    .string()
    .regex(/^[a-z][\w-]{0,23}$/i, 'write up to 24 letters, digits, "_" or "-"')
    .transform((prefix) => prefix.replace(/_+$/, ''))
    .default('browser'),
  toolTimeoutMs: z.int().min(1000).max(3_000_000).default(120_000),
  maxWaitSeconds: z.number().min(0).max(MAX_WAIT_SECONDS).default(MAX_WAIT_SECONDS),
  maxContextDeltas: z.int().min(0).default(8),
  scriptMaxLines: z.int().min(1).default(100),
  scriptMaxBytes: z.int().min(200).max(40_000).default(8192),
  ...captureLimitsSchema.shape,
  outputDir: folderSchema.optional(),
  downloadDir: folderSchema.optional(),
  maxDownloadBytes: z
    .int()
    .min(1)
    .max(10 * 1024 * MEBIBYTE)
    .default(DEFAULT_MAX_DOWNLOAD_BYTES),
};

const configSchema = z.object({ ...accessShape, ...comfortShape });
export type Config = z.output<typeof configSchema>;
export const CONFIG_KEYS = Object.keys(configSchema.shape) as (keyof Config)[];

export interface Settings {
  config: Config;
  /** Mistakes that only cost a default. */
  warnings: string[];
  /** Mistakes that bear on access. While there is one, no browser is driven. */
  faults: string[];
}

const MAX_TYPO_EDITS = 2;

function intendedKey(key: string): string | undefined {
  const plain = (text: string): string => text.toLowerCase().replace(/[-_ ]/g, '');
  return CONFIG_KEYS.find((known) => distance(plain(key), plain(known)) <= MAX_TYPO_EDITS);
}

function problemWith(key: string, value: unknown): string | undefined {
  if (!Object.hasOwn(configSchema.shape, key)) {
    const intended = intendedKey(key);
    return `${JSON.stringify(key)} is not a config key.${intended ? ` Did you mean ${intended}?` : ''}`;
  }
  const issue = configSchema.shape[key as keyof Config].safeParse(value).error?.issues[0];
  return issue && `${key}: ${issue.message}`;
}

function launchOnlyFaults(given: Record<string, unknown>): string[] {
  if (given.browser === 'launched') {
    return 'profile' in given
      ? ['profile names one of your own, and does not go with "browser: launched".']
      : [];
  }
  const settings = Object.keys(launchOnlyShape).filter((key) => key in given);
  if (given.automationMode === 'unrestricted') settings.push('automationMode: unrestricted');
  return settings.map((setting) => `${setting} is only for "browser: launched".`);
}

/** Never throws, because a plugin that fails to load stops the whole host. */
export function readSettings(raw: unknown): Settings {
  const given: Record<string, unknown> = {};
  const warnings: string[] = [];
  const faults: string[] = [];
  const entries = z.record(z.string(), z.unknown()).safeParse(raw ?? {}).data;
  if (!entries) faults.push('The config must be a map of keys to values.');

  for (const [key, value] of Object.entries(entries ?? {})) {
    if (value === undefined || value === null) continue;
    const problem = problemWith(key, value);
    // An unknown key may have been meant to restrict, unless it is plainly a harmless one misspelt.
    const isHarmless = Object.hasOwn(comfortShape, intendedKey(key) ?? '');
    if (problem) (isHarmless ? warnings : faults).push(problem);
    else given[key] = value;
  }
  faults.push(...launchOnlyFaults(given));
  return { config: configSchema.parse(given), warnings, faults };
}

/** For keys that stand beside `config:` in our row, where DSH passes over them. */
export function strayKeyFaults(row: object): string[] {
  return CONFIG_KEYS.filter((key) => key in row).map(
    (key) => `${key} stands beside "config:". Indent it under that line.`,
  );
}

export function configFault({ faults }: Settings): BrowserError | undefined {
  if (faults.length === 0) return undefined;
  return new BrowserError(
    'POLICY_DENIED',
    `No browser is driven while the plugin's config has a mistake. ${faults.join(' ')}`,
    { hint: 'Ask the user to correct the config of the row "chrome-agent" in cordis.patch.yml.' },
  );
}
