import { z } from 'zod';
import { downloadSchema } from './files.ts';
import { OUTSIDE_KINDS } from './outside.ts';
import { locatorSchema } from './targets.ts';

/** Names the block that page text stands in. */
export const UNTRUSTED_TAG = 'untrusted-page';

const dialogSchema = z.object({ type: z.string(), message: z.string() });

/** `detail` is an address, a permission's name or a copied text. It is not escaped. */
const outsideNoteSchema = z.object({
  kind: z.enum(OUTSIDE_KINDS),
  tab: z.string(),
  detail: z.string().optional(),
});
export type OutsideNote = z.infer<typeof outsideNoteSchema>;

/** What the agent sees of a tab. `title` and `lines` come from the page, already escaped. */
export const observationSchema = z.object({
  tab: z.string(),
  url: z.string(),
  title: z.string(),
  /** Absent for a reading, which is no baseline for diffs. */
  stateId: z.string().optional(),
  /** What evidence knows it by. For a screen that is its `stateId`. */
  observationId: z.string().optional(),
  mode: z.enum(['full', 'incremental', 'nochange']),
  /** What was read, when it is not the screen: `content`, `find` and so on. */
  reading: z.string().optional(),
  /** `seen` lists the screens shown so far, such as `1-3,7`. */
  screen: z
    .object({ index: z.number(), count: z.number(), seen: z.string().optional() })
    .optional(),
  lines: z.array(z.string()),
  /** The tab has moved on from a view that the caller holds. It is taken out before the result leaves. */
  mayFold: z.boolean().optional(),
  /** What a model is shown in the place of `lines`: less what the views in `restsOn` have shown it. */
  folded: z.object({ lines: z.array(z.string()), restsOn: z.array(z.string()) }).optional(),
  more: z.object({ cursor: z.string(), lines: z.number() }).optional(),
  httpStatus: z.number().optional(),
  /** No earlier view was of this document. */
  isNewPage: z.boolean().optional(),
  /** The highest ref that the session has given out. A later browser counts on from it. */
  highestRef: z.number().optional(),
  dialog: dialogSchema.optional(),
  /** The page was still loading or fetching when the wait for it ended. */
  busy: z.boolean().optional(),
  /** The tab went to another page between calls. */
  navigatedMeanwhile: z.boolean().optional(),
  openedTabs: z.array(z.string()).optional(),
  /** The popup that was the current tab has closed, and this tab had opened it. */
  closedPopup: z.string().optional(),
  /** What the session's pages have asked of Chrome since the last view. */
  outside: z.array(outsideNoteSchema).optional(),
  /** Tabs of their own that the person has given to the session. */
  sharedTabs: z.array(z.string()).optional(),
  /** A site that the page tried to go to between calls, and that the gate kept it from. */
  keptFrom: z.string().optional(),
  /** Alerts and errors that the page has shown since the last view, and that this one lacks. Already escaped. */
  messages: z.array(z.object({ text: z.string(), isGone: z.boolean() })).optional(),
  /** A sentence for each value that an earlier call has set, and that the page has taken back since. */
  losses: z.array(z.string()).optional(),
  /** What went wrong in the page during the call. */
  problems: z.object({ errors: z.number(), failedRequests: z.number() }).optional(),
  /** The downloads that this tab began, and that have not been reported as ended. */
  downloads: z.array(downloadSchema).optional(),
  /** The page looks like one that keeps the agent out. */
  wall: z.enum(['sign-in', 'captcha', 'blocked']).optional(),
  /** The ids of the site's active recipes, when the session first opens it. */
  recipes: z.array(z.string()).optional(),
  /** For the plugin's own use. It is taken out before the result leaves. */
  source: z
    .object({
      /** The sites that it shows. */
      origins: z.array(z.string()),
      document: z.number(),
      /** The whole view, of which `lines` is a diff. */
      lines: z.array(z.string()).optional(),
      /** The refs of the fields that hold some text. */
      filledFields: z.array(z.number()).optional(),
      hasEmptyPassword: z.boolean().optional(),
    })
    .optional(),
});
export type Observation = z.infer<typeof observationSchema>;

/** One step that ran. `verified` means that its effect was read back, not that the task is done. */
export const stepReportSchema = z.object({
  type: z.string(),
  /** The element as a view shows it. `element` has the same in parts. */
  target: z.string().optional(),
  element: z.object({ ref: z.number(), role: z.string(), name: z.string() }).optional(),
  /** The page that a `goto` arrived at. */
  url: z.string().optional(),
  verified: z.boolean().optional(),
  detail: z.string().optional(),
  /** What a page's tool has answered. It is not escaped. */
  answer: z.string().optional(),
  /** The id of a tool's call, for as long as that has not answered. */
  awaited: z.string().optional(),
  /** Chrome allowed no real input, so a script imitated it. A page can tell, and may ignore it. */
  untrusted: z.literal(true).optional(),
  /** It ran in an earlier call, which this one has rejoined. */
  isRejoined: z.literal(true).optional(),
  /** What would find its element in a later run. */
  locator: locatorSchema.optional(),
  /** Its element holds a password or the like. */
  isSecret: z.literal(true).optional(),
  /** What it wrote now reads as the page's own text. */
  isInEditor: z.boolean().optional(),
});
export type StepReport = z.infer<typeof stepReportSchema>;

export const batchResultSchema = z.object({
  steps: z.array(stepReportSchema),
  expectation: z.object({ met: z.literal(true), textWasThereBefore: z.boolean() }).optional(),
  /** Absent when the page closed its own tab, and no open tab had opened that. */
  observation: observationSchema.optional(),
});
export type BatchResult = z.infer<typeof batchResultSchema>;

export const pageResultSchema = z.object({ observation: observationSchema });
export type PageResult = z.infer<typeof pageResultSchema>;

export const restorationSchema = z.object({
  status: z.enum(['complete', 'partial']),
  /** How many fields, `details` and scroll positions were checked to be as they were. */
  restored: z.number(),
  /** `what` comes from the page, already escaped. The list is cut short; the count is not. */
  unrestored: z.array(z.object({ what: z.string(), why: z.string() })),
  unrestoredCount: z.number(),
  observation: observationSchema,
});
export type Restoration = z.infer<typeof restorationSchema>;

/** `url` and `title` are given only while the tab's site is granted. */
const tabInfoSchema = z.object({
  id: z.string(),
  active: z.boolean(),
  /** It is the person's own. Closing it only hands it back. */
  shared: z.boolean().optional(),
  url: z.string().optional(),
  title: z.string().optional(),
});
export type TabInfo = z.infer<typeof tabInfoSchema>;

export const tabListSchema = z.object({
  tabs: z.array(tabInfoSchema),
  /** Tabs that the session had before it last ended. They are still open. */
  leftTabs: z.array(z.string()).optional(),
});
export type TabList = z.infer<typeof tabListSchema>;

export function wordLeftTabs(tabs: string[]): string {
  return `An earlier run of this session left ${tabs.join(', ')} open, with anything typed there. This run cannot use what it left.`;
}

export const LEFT_TABS_HINT =
  'To go on there, ask the user to share it with target.request_tab. Opening its URL gives a new page.';

export const candidateSchema = z.object({
  ref: z.number(),
  role: z.string(),
  name: z.string(),
  /** The text of the row that it stands in. */
  text: z.string().optional(),
  /** Where on the page it is, when others match too. Already escaped. */
  place: z.string().optional(),
  /** Where a link leads. */
  url: z.string().optional(),
});
export type Candidate = z.infer<typeof candidateSchema>;
