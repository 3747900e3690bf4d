import { z } from 'zod';
import type { OperationActivity } from '../../bridge/protocol/operation.ts';
import type { StepType } from '../../bridge/protocol/steps.ts';

export const ACTIVITY_KEY = 'activity';

/** What an agent did, or what the person decided. */
export type ActivityKind =
  | StepType
  | OperationActivity
  | 'allowed'
  | 'denied'
  | 'rule'
  | 'unrule'
  | 'kind'
  | 'unkind'
  | 'relax'
  | 'mode'
  | 'siteMode'
  | 'sensitive'
  | 'insensitive'
  | 'hostAnswers'
  | 'noHostAnswers'
  | 'recipe'
  | 'interrupt'
  | 'share'
  | 'stop'
  | 'pause'
  | 'takeOver'
  | 'resume'
  | 'active'
  | 'archived'
  | 'unattended'
  | 'scheduled';

/** It holds nothing that was typed, and no part of a URL after its path. */
export const entrySchema = z.object({
  at: z.number(),
  /** Its session's label and name. Only the log of an earlier release has them. */
  session: z.string().optional(),
  sessionName: z.string().optional(),
  deed: z.custom<ActivityKind>((value) => typeof value === 'string'),
  /** An element, or what a decision was about. */
  subject: z.string().optional(),
  place: z.string().optional(),
  /** The code of a failure. */
  error: z.string().optional(),
});
export type ActivityEntry = z.infer<typeof entrySchema>;

export const activitySchema = z.object({ format: z.literal(1), entries: z.array(entrySchema) });
