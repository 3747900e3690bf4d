import { z } from 'zod';

/** What a grant lets the agent do, weakest first. Each level includes those before it. */
export const LEVELS = ['read', 'act', 'script'] as const;
export const levelSchema = z.enum(LEVELS);
export type Level = z.infer<typeof levelSchema>;

export const ruleLevelSchema = z.enum([...LEVELS, 'blocked']);
export type RuleLevel = z.infer<typeof ruleLevelSchema>;

export const ruleSchema = z.object({ site: z.string(), level: ruleLevelSchema });
export type Rule = z.infer<typeof ruleSchema>;

/** Strictest first. */
export const MODES = ['read-only', 'standard', 'autonomous', 'unrestricted'] as const;
export const modeSchema = z.enum(MODES);
export type Mode = z.infer<typeof modeSchema>;

export function covers(held: RuleLevel | undefined, needed: Level): boolean {
  if (held === undefined || held === 'blocked') return false;
  return LEVELS.indexOf(held) >= LEVELS.indexOf(needed);
}

export function stricterMode(mode: Mode, other: Mode | undefined): Mode {
  if (other === undefined) return mode;
  return MODES.indexOf(other) < MODES.indexOf(mode) ? other : mode;
}
