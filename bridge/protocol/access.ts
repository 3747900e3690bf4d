import { z } from 'zod';

/** What a grant lets the agent do, weakest first. Each level includes those before it. */
export const LEVELS = ['read', 'act', 'script'] as const;
export const levelSchema = z.enum(LEVELS);
export type Level = z.infer<typeof levelSchema>;

/** `ask` grants nothing. It lets a site be sensitive, or stand out from a wider rule. */
export const ruleLevelSchema = z.enum(['ask', ...LEVELS, 'blocked']);
export type RuleLevel = z.infer<typeof ruleLevelSchema>;

/** What a rule can put in the place of the browser's mode, strictest first. */
export const SITE_MODES = [
  'read-only',
  'confirm-all',
  'standard',
  'relaxed',
  'autonomous',
  'never-confirm',
] as const;
export type SiteMode = (typeof SITE_MODES)[number];

export const ruleSchema = z.object({
  site: z.string(),
  level: ruleLevelSchema,
  mode: z.enum(SITE_MODES).optional(),
  /** A session that has read it needs a yes before it goes on to any other site. */
  sensitive: z.boolean().optional(),
});
export type Rule = z.infer<typeof ruleSchema>;

/** What is confirmed each time, whatever it makes the page send. */
export const EXTRAS = ['upload', 'download', 'script'] as const;

/** Whoever launches a browser can have some of those go unasked on a site. */
export const launchRuleSchema = ruleSchema.extend({ unasked: z.array(z.enum(EXTRAS)).optional() });
export type LaunchRule = z.infer<typeof launchRuleSchema>;

/** Strictest first. */
export const MODES = ['read-only', 'standard', 'relaxed', 'autonomous', 'unrestricted'] as const;
export const modeSchema = z.enum(MODES);
export type Mode = z.infer<typeof modeSchema>;

export function covers(held: RuleLevel | undefined, needed: Level): boolean {
  if (held === undefined || held === 'ask' || held === 'blocked') return false;
  return LEVELS.indexOf(held) >= LEVELS.indexOf(needed);
}

export function stricterMode<M extends Mode | SiteMode>(mode: M, other: M | undefined): M {
  const order = [...SITE_MODES, 'unrestricted'];
  return other !== undefined && order.indexOf(other) < order.indexOf(mode) ? other : mode;
}
