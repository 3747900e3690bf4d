import { parse as parseHost } from 'tldts';
import { z } from 'zod';
import { isLinkLocal, isPrivateHost } from '../../bridge/protocol/hosts.ts';

const LIMITS = {
  minDelayMs: z.int().min(0).max(60_000),
  maxConcurrency: z.int().min(1).max(8),
  burst: z.int().min(1).max(20),
  maxPagesPerRun: z.int().min(1).max(5000),
  maxDepth: z.int().min(0).max(5),
  retryLimit: z.int().min(0).max(5),
  backoffBaseMs: z.int().min(1).max(60_000),
  cooldownMs: z.int().min(1).max(3_600_000),
};
export const usageSchema = z.strictObject(LIMITS).partial();
export type Usage = Required<z.infer<typeof usageSchema>>;

export const DEFAULT_USAGE: Usage = {
  minDelayMs: 750,
  maxConcurrency: 2,
  burst: 3,
  maxPagesPerRun: 20,
  maxDepth: 2,
  retryLimit: 2,
  backoffBaseMs: 1000,
  cooldownMs: 30_000,
};

export const profileIdSchema = z
  .string()
  .regex(/^[a-z\d][\w-]{0,39}$/i, 'write up to 40 letters, digits, "_" or "-"')
  .refine((id) => !(id in Object.prototype), 'that name is reserved');

const domainSchema = z.string().transform((text, context) => {
  const written = text.trim().replace(/^\*?\.|\.$/g, '');
  const host = /^([^\s/:@?#*\\]+|\[[\da-f:]+\])$/i.test(written)
    ? URL.parse(`http://${written}`)?.hostname
    : undefined;
  const { domain, isIp } = parseHost(host ?? '', { allowPrivateDomains: true });
  const isSuffix = !isIp && !domain && host !== 'localhost';
  if (host && !isLinkLocal(host) && !isSuffix && (!isIp || isPrivateHost(host))) return host;
  context.addIssue(
    `${JSON.stringify(text)} is no domain of one owner. Write it like example.com, with no scheme, port or path`,
  );
  return z.NEVER;
});

export const profileShape = {
  storageStatePath: z.string().trim().min(1).max(1000),
  allowedDomains: z
    .array(domainSchema)
    .min(1)
    .max(50)
    .refine((all) => new Set(all).size === all.length, 'name each domain once'),
  persistState: z.boolean().optional(),
};
export const profileSchema = z.strictObject(profileShape);
export type AuthProfile = z.infer<typeof profileSchema>;

const selector = z.string().min(1).max(2000);
const optional = {
  timeoutMs: z.int().min(1).max(30_000).optional(),
  optional: z.boolean().optional(),
};
const waitMs = z.int().min(0).max(10_000);

export const rulePackSchema = z.strictObject({
  matches: z
    .array(
      z
        .string()
        .trim()
        .toLowerCase()
        .transform((host) => host.replace(/^\*?\./, '')),
    )
    .min(1)
    .max(50),
  steps: z
    .array(
      z.discriminatedUnion('type', [
        z.strictObject({ type: z.enum(['waitFor', 'click']), selector, ...optional }),
        z.strictObject({
          type: z.literal('scroll'),
          deltaY: z.number().optional(),
          repeat: z.int().min(1).max(20).optional(),
          waitMs: waitMs.optional(),
        }),
        z.strictObject({ type: z.literal('wait'), waitMs }),
      ]),
    )
    .max(25)
    .default([]),
});
export type RulePack = z.infer<typeof rulePackSchema>;
