import { z } from 'zod';
import { levelSchema, modeSchema } from './access.ts';
import {
  collectArgs,
  collectionSchema,
  htmlCopySchema,
  matchesSchema,
  queryArgs,
  screenshotArgs,
  screenshotSchema,
} from './captures.ts';
import { downloadListSchema, downloadSchema, pieceSchema } from './files.ts';
import { consoleArgs, messageListSchema, requestListSchema, requestsArgs } from './inspection.ts';
import { operation, type PageArgs, pageShape, tabSchema } from './operation.ts';
import { pageToolListSchema } from './page-tools.ts';
import { RECIPE_OPERATIONS } from './recipes/operations.ts';
import {
  batchResultSchema,
  pageResultSchema,
  restorationSchema,
  tabListSchema,
} from './results.ts';
import {
  BUILTINS,
  emulationSchema,
  evaluateArgs,
  frameShape,
  scriptOutcomeSchema,
} from './scripts.ts';
import { expectSchema, sentStepSchema, timeoutSchema } from './steps.ts';
import { refSchema } from './targets.ts';
import { UNATTENDED_OPERATIONS } from './unattended-operations.ts';

/** With its header, a page of this size stays under the 8,192 characters that DSH never prunes. */
export const DEFAULT_MAX_CHARS = 8000;
/** DSH cuts a result above 50,000 bytes. */
export const MAX_RESULT_BYTES = 48_000;

const SECTIONS = ['page', 'content', 'outline', 'controls', 'links', 'tables'] as const;
export type Section = (typeof SECTIONS)[number];

export { type PageArgs, pageShape };

/** An agent's batch is shorter. A rule pack of 25 scrolls, each repeated 20 times with a wait, is this long. */
const MAX_SENT_STEPS = 1000;

const reason = z.string().trim().min(1).max(500);

const findSchema = z.string().trim().min(1).max(2000).optional();

/** All that an agent can ask of the extension. */
export const OPERATIONS = {
  'tab.open': operation({
    activity: 'open',
    changing: true,
    args: z.strictObject({
      url: z.string().min(1).max(32_000),
      newTab: z.boolean().optional(),
      find: findSchema,
      ...emulationSchema.shape,
      ...pageShape,
    }),
    result: pageResultSchema,
  }),
  'tab.history': operation({
    activity: 'open',
    changing: true,
    args: z.strictObject({ delta: z.literal([-1, 1]), ...pageShape }),
    result: pageResultSchema,
  }),
  'tab.reload': operation({
    activity: 'open',
    changing: true,
    args: z.strictObject(pageShape),
    result: pageResultSchema,
  }),
  'tab.select': operation({
    page: 'read',
    activity: 'read',
    changing: false,
    args: z.strictObject({ ...pageShape, tab: tabSchema }),
    result: pageResultSchema,
  }),
  'tab.restore': operation({
    // The page that is left is only read. The handler asks for `act` on the one that it fills.
    page: 'read',
    activity: 'restore',
    changing: true,
    args: z.strictObject({ stateId: z.string().min(1).max(80), ...pageShape }),
    result: restorationSchema,
  }),
  'tab.list': operation({
    changing: false,
    args: z.strictObject({}),
    result: tabListSchema,
  }),
  'tab.close': operation({
    activity: 'close',
    changing: true,
    args: z.strictObject({ tabs: z.array(tabSchema).min(1).max(100).optional() }),
    result: tabListSchema.extend({ closed: z.array(z.string()) }),
  }),
  'tab.request': operation({
    activity: 'ask',
    changing: true,
    args: z.strictObject({ reason }),
    result: pageResultSchema,
  }),
  'tab.accept': operation({
    // It takes only what the person has just sent with that message, so it is safe to repeat.
    changing: false,
    args: z.strictObject({ message: z.uuid(), isMidTurn: z.boolean().optional() }),
    result: z.object({
      page: z.object({ tab: z.string(), url: z.string(), title: z.string() }).optional(),
      /** The tab is on such a site, which takes a card. */
      isSensitive: z.boolean().optional(),
    }),
  }),
  'tab.handover': operation({
    // The person may be on any site meanwhile. The gate is passed when the page is seen afterwards.
    activity: 'ask',
    changing: true,
    args: z.strictObject({ reason, ...pageShape }),
    result: pageResultSchema,
  }),
  'page.read': operation({
    page: 'read',
    activity: 'read',
    changing: false,
    args: z.strictObject({
      sections: z.array(z.enum(SECTIONS)).min(1).max(SECTIONS.length).optional(),
      find: findSchema,
      ref: refSchema.optional(),
      cursor: z.string().min(1).max(80).optional(),
      full: z.boolean().optional(),
      maxChars: z.int().min(500).optional(),
      ...pageShape,
    }),
    result: pageResultSchema,
  }),
  'page.screenshot': operation({
    page: 'read',
    activity: 'screenshot',
    changing: false,
    args: screenshotArgs.safeExtend({ maxPixels: z.int().positive().optional(), ...pageShape }),
    result: screenshotSchema,
  }),
  'page.collect': operation({
    page: 'read',
    activity: 'read',
    changing: true,
    args: collectArgs.safeExtend(pageShape),
    result: collectionSchema,
  }),
  'page.html': operation({
    page: 'read',
    activity: 'read',
    changing: false,
    args: z.strictObject({ ref: refSchema.optional(), ...pageShape }),
    result: htmlCopySchema,
  }),
  'page.query': operation({
    page: 'read',
    activity: 'read',
    changing: false,
    args: queryArgs.safeExtend(pageShape),
    result: matchesSchema,
  }),
  'page.tools': operation({
    page: 'read',
    activity: 'read',
    changing: false,
    args: z.strictObject({ tab: pageShape.tab }),
    result: pageToolListSchema,
  }),
  'page.act': operation({
    changing: true,
    args: z.strictObject({
      steps: z.array(sentStepSchema).min(1).max(MAX_SENT_STEPS),
      expect: expectSchema.optional(),
      find: findSchema,
      ...pageShape,
    }),
    result: batchResultSchema,
  }),
  'page.requests': operation({
    page: 'read',
    activity: 'inspect',
    changing: false,
    args: requestsArgs.extend({ tab: pageShape.tab }),
    result: requestListSchema,
  }),
  'page.console': operation({
    page: 'read',
    activity: 'inspect',
    changing: false,
    args: consoleArgs.extend({ tab: pageShape.tab }),
    result: messageListSchema,
  }),
  'page.evaluate': operation({
    page: 'script',
    activity: 'script',
    changing: true,
    args: evaluateArgs.extend(pageShape),
    result: scriptOutcomeSchema,
  }),
  'page.extract': operation({
    page: 'read',
    activity: 'read',
    changing: false,
    args: z.strictObject({ scriptId: z.enum(BUILTINS), ...frameShape, ...pageShape }),
    result: scriptOutcomeSchema,
  }),
  'page.tape': operation({
    page: 'read',
    activity: 'read',
    changing: false,
    args: z.strictObject(pageShape),
    result: z.object({ frame: z.unknown(), lines: z.array(z.string()), collectMs: z.number() }),
  }),
  ...RECIPE_OPERATIONS,
  ...UNATTENDED_OPERATIONS,
  'file.stage': operation({
    changing: false,
    args: pieceSchema,
    result: z.object({}),
  }),
  'file.download': operation({
    activity: 'download',
    changing: true,
    args: z.strictObject({
      url: z.string().min(1).max(32_000),
      timeoutMs: timeoutSchema.optional(),
    }),
    result: downloadSchema,
  }),
  'file.pdf': operation({
    page: 'act',
    activity: 'download',
    changing: true,
    args: z.strictObject({ tab: pageShape.tab, timeoutMs: timeoutSchema.optional() }),
    result: downloadSchema,
  }),
  'file.list': operation({
    changing: true,
    args: z.strictObject({ timeoutMs: timeoutSchema.optional() }),
    result: downloadListSchema,
  }),
  'session.request': operation({
    activity: 'ask',
    changing: true,
    args: z.strictObject({
      sites: z.array(z.string().min(1).max(2000)).min(1).max(20),
      level: levelSchema.optional(),
      reason,
    }),
    result: z.object({
      status: z.enum(['complete', 'partial']),
      sites: z.array(
        z.object({
          site: z.string(),
          level: levelSchema,
          granted: z.boolean(),
          /** Why the person was not asked about it. */
          refusal: z.string().optional(),
        }),
      ),
    }),
  }),
  'session.status': operation({
    changing: false,
    args: z.strictObject({}),
    result: tabListSchema.extend({
      mode: modeSchema,
      stopped: z.boolean(),
      hold: z.enum(['paused', 'takenOver']).optional(),
      waitingCards: z.number(),
    }),
  }),
  'session.halt': operation({
    changing: false,
    args: z.strictObject({}),
    result: z.object({}),
  }),
  'session.end': operation({
    changing: false,
    args: z.strictObject({}),
    result: z.object({}),
  }),
};

export type OperationName = keyof typeof OPERATIONS;
export type OperationArgs<N extends OperationName> = z.infer<(typeof OPERATIONS)[N]['args']>;
export type OperationResult<N extends OperationName> = z.infer<(typeof OPERATIONS)[N]['result']>;

export function isOperationName(name: string): name is OperationName {
  return Object.hasOwn(OPERATIONS, name);
}

/** These answer while another call of the session waits, and while the person has paused it. */
export const UNQUEUED_OPERATIONS = new Set<string>(['session.status', 'tab.list', 'tab.accept']);
