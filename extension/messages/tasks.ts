// The receipt of a task. All of it is what the extension saw, and none of it the model's account.
import { z } from 'zod';
import { changeReportSchema } from '../../bridge/protocol/changes.ts';
import { entrySchema } from './activity.ts';
import { RISKS } from './changes.ts';

/** Why a change was let go. `waiver` is for one that came with an upload or a script that needed no card. */
const allowedBySchema = z.enum([
  'card',
  'host',
  'kindForSession',
  'kindAlways',
  'relaxed',
  'autonomous',
  'never-confirm',
  'unrestricted',
  'recipe',
  'waiver',
  'harmless',
]);
export type AllowedBy = z.infer<typeof allowedBySchema>;

/** Why a change was not sent. */
const withheldBySchema = z.enum(['person', 'rule', 'stop', 'nobodyToAsk', 'page', 'rehearsal']);
export type WithheldBy = z.infer<typeof withheldBySchema>;

const taskChangeSchema = changeReportSchema
  .pick({ method: true, operation: true, state: true, status: true })
  .extend({
    id: z.string(),
    at: z.number(),
    site: z.string(),
    /** Absent for a sensitive site, as the operation and the control are. */
    path: z.string().optional(),
    /** The name of what the agent clicked or typed in. */
    control: z.string().optional(),
    grade: z.enum(['harmless', 'ordinary', ...RISKS]),
    allowedBy: allowedBySchema.optional(),
    withheldBy: withheldBySchema.optional(),
  });
export type TaskChange = z.infer<typeof taskChangeSchema>;

const taskFileSchema = z.object({
  at: z.number(),
  site: z.string().optional(),
  name: z.string().optional(),
  bytes: z.number(),
});
export type TaskFile = z.infer<typeof taskFileSchema>;

export const TASK_LISTS = ['sites', 'changes', 'files', 'steps'] as const;
export type TaskList = (typeof TASK_LISTS)[number];

export const taskSchema = z.object({
  format: z.literal(1),
  id: z.string(),
  /** Its session's name and label. */
  session: z.string(),
  label: z.string(),
  chat: z.string().optional(),
  /** The message of that chat that set it going. */
  message: z.string().optional(),
  startedAt: z.number(),
  lastAt: z.number(),
  isEnded: z.boolean(),
  /** It comes from a release that logged steps alone, so it cannot say what was sent. */
  hasStepsOnly: z.boolean().optional(),
  sites: z.array(z.string()),
  changes: z.array(taskChangeSchema),
  files: z.array(taskFileSchema),
  steps: z.array(entrySchema),
  /** How many of the oldest in each list have made way. */
  dropped: z.partialRecord(z.enum(TASK_LISTS), z.number()),
});
export type Task = z.infer<typeof taskSchema>;

export interface TaskSummary extends Pick<
  Task,
  'id' | 'label' | 'chat' | 'message' | 'startedAt' | 'lastAt' | 'hasStepsOnly'
> {
  counts: Record<TaskList, number>;
  firstSite: string | undefined;
  /** A change has failed, or its fate is not known. */
  hasTrouble: boolean;
}

export function isSent({ state }: TaskChange): boolean {
  return state !== 'held' && state !== 'withheld';
}

/** It counts the changes that were sent. */
export function summaryOfTask(task: Task): TaskSummary {
  const { id, label, chat, message, startedAt, lastAt, hasStepsOnly, sites, changes, dropped } =
    task;
  const count = (list: TaskList, kept = task[list].length): number => kept + (dropped[list] ?? 0);
  return {
    id,
    label,
    chat,
    message,
    startedAt,
    lastAt,
    hasStepsOnly,
    firstSite: sites[0],
    counts: {
      sites: count('sites'),
      changes: count('changes', changes.filter(isSent).length),
      files: count('files'),
      steps: count('steps'),
    },
    hasTrouble: changes.some(({ state }) => state === 'failed' || state === 'unknown'),
  };
}
