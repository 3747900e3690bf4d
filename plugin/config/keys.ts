import { isAbsolute } from 'node:path';
import { z } from 'zod';
import { CHANNELS } from '../../bridge/launcher/find-browser.ts';
import { modeSchema, type Rule } from '../../bridge/protocol/access.ts';
import { MEBIBYTE } from '../../bridge/protocol/bytes.ts';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { DEFAULT_MAX_DOWNLOAD_BYTES } from '../../bridge/protocol/files.ts';
import { captureLimitsSchema } from '../../bridge/protocol/inspection.ts';
import { parseRule } from '../../bridge/protocol/sites.ts';
import { MAX_WAIT_SECONDS } from '../../bridge/protocol/steps.ts';
import { expandHome } from '../../bridge/state-directory.ts';
import { profileIdSchema, profileSchema, rulePackSchema, usageSchema } from './policy-keys.ts';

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
  .transform(expandHome)
  .refine(isAbsolute, 'write an absolute path, or one that starts with ~');

const count = (usual: number, max: number): z.ZodDefault<z.ZodInt> =>
  z.int().min(1).max(max).default(usual);

const assetLimitsSchema = z.strictObject({
  enabled: z.boolean().default(true),
  directory: folderSchema.optional(),

  modelDevelopmentEnabled: z.boolean().default(true),
  maxDrafts: count(10, 1000),
  maxActiveAssets: count(50, 50),
  maxModelDraftWritesPerSession: count(20, 1000),
  minInputSetsForActivation: count(2, 5),
  retrievalTopK: count(5, 50),
  catalogTokenBudget: count(800, 10_000),
});

const programShape = {
  chromePath: z.string().min(1).optional(),
  channel: z.preprocess((name) => (name === 'edge' ? 'msedge' : name), z.enum(CHANNELS)).optional(),
  noSandbox: z.boolean().default(false),
  args: listOf(z.string()).default([]),
  proxyServer: z
    .string()
    .regex(
      /^((https?|socks[45]):\/\/)?[^\s/@;,=]+\/?$/,
      'write it like http://host:port or socks5://host:port, with no password',
    )
    .transform((url) => url.replace(/\/$/, ''))
    .optional(),
  proxyBypass: z.string().min(1).optional(),
};

export const launchOnlyShape = {
  allow: listOf(ruleText).superRefine(refuseClashes).default([]),
  headless: z.boolean().optional(),
  defaultAuthProfile: profileIdSchema.optional(),
  ...programShape,
};

/** A mistake in one of these could give the agent more than was meant, so none has a fallback. */
const accessShape = {
  browser: z.enum(['own', 'launched']).default('own'),
  automationMode: modeSchema.optional(),
  approvalMode: z.enum(['off', 'mutating', 'always']).default('off'),
  profile: z.string().trim().min(1).max(80).optional(),
  uploadRoot: folderSchema.optional(),
  evidence: z.enum(['disk', 'memory']).default('disk'),
  evidenceMaxBytes: z
    .int()
    .min(10_000)
    .default(100 * MEBIBYTE),
  evidenceMaxDays: z.number().positive().default(7),
  automationAssets: assetLimitsSchema.prefault({}),
  maxSessions: z.int().min(1).max(64).default(8),
  /** How the browsers for crawls and for other plugins start. By default, as a session's own does. */
  helperBrowser: z.strictObject(programShape).optional(),
  authProfiles: z
    .record(profileIdSchema, profileSchema.extend({ storageStatePath: folderSchema }))
    .default({}),
  allowPrivateHosts: z.boolean().default(false),
  rulePacks: z.record(z.string(), rulePackSchema).default({}),
  usagePolicy: usageSchema.default({}),
  browserService: z.boolean().default(false),
  opencliEnabled: z.boolean().default(false),
  ...launchOnlyShape,
};

export const nonSecurityShape = {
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
  contextRetention: z.boolean().default(true),
  contextBudgetTokens: z.int().min(1000).default(16_000),

  viewportMode: z.enum(['window', '720p', '1080p', 'custom']).optional(),
  viewportWidth: z.int().min(200).max(7680).optional(),
  viewportHeight: z.int().min(200).max(4320).optional(),
  /** Each entry is checked by itself, so that one mistake does not cost the rest. */
  prompts: z.record(z.string(), z.unknown()).default({}),
  outputDir: folderSchema.optional(),
  snapshotDir: folderSchema.optional(),
  downloadDir: folderSchema.optional(),
  maxDownloadBytes: z
    .int()
    .min(1)
    .max(10 * 1024 * MEBIBYTE)
    .default(DEFAULT_MAX_DOWNLOAD_BYTES),
};

export const configSchema = z.object({ ...accessShape, ...nonSecurityShape });
export type Config = z.output<typeof configSchema>;
export const CONFIG_KEYS = Object.keys(configSchema.shape) as (keyof Config)[];

/** What other DSH browser plugins call the same keys. */
export const OTHER_NAMES = new Map<string, keyof Config>([
  ['executablePath', 'chromePath'],
  ['downloadMaxBytes', 'maxDownloadBytes'],
]);

export type Surface = Pick<Config, 'toolSurface' | 'toolPrefix'>;
