// Arguments and results of looking at a tab's requests and console.
import { z } from 'zod';

export const captureLimitsSchema = z.object({
  maxNetworkEntries: z.int().min(1).max(10_000).default(1000),
  maxConsoleEntries: z.int().min(1).max(10_000).default(1000),
  maxBodyChars: z.int().min(100).max(2_000_000).default(20_000),
});

const text = z.string().trim().min(1).max(2000);
const limit = z.int().min(1).max(10_000);

export const requestsArgs = z.strictObject({
  urlContains: text.optional(),
  type: text.optional(),
  method: text.optional(),
  status: z
    .union([
      z.int().min(100).max(599),
      z.string().regex(/^[1-5](xx|\d\d)$/i, 'write it like 404 or "5xx"'),
    ])
    .optional(),
  failed: z.boolean().optional(),
  limit: limit.optional(),
  id: z.int().positive().optional(),
  waitTimeoutMs: z.int().min(1).max(110_000).optional(),
  bodies: z.boolean().optional(),
  har: z.boolean().optional(),
  clear: z.boolean().optional(),
});

const bodySchema = z.object({
  text: z.string().optional(),
  /** Why all of it, or its end, is missing. */
  omitted: z.string().optional(),
});
export type Body = z.infer<typeof bodySchema>;

const headersSchema = z.record(z.string(), z.string());

export const requestSchema = z.object({
  id: z.number(),
  method: z.string(),
  url: z.string(),
  type: z.string(),
  startedAt: z.number(),
  /** Absent while it is under way. */
  durationMs: z.number().optional(),
  status: z.number().optional(),
  mediaType: z.string().optional(),
  bytes: z.number().optional(),
  error: z.string().optional(),
  requestHeaders: headersSchema.optional(),
  responseHeaders: headersSchema.optional(),
  requestBody: bodySchema.optional(),
  responseBody: bodySchema.optional(),
});
export type CapturedRequest = z.infer<typeof requestSchema>;

const extent = {
  /** How many match, listed or not. */
  total: z.number(),
  /** Older ones that the ring had no room for. */
  dropped: z.number(),
};

export const requestListSchema = z.object({ requests: z.array(requestSchema), ...extent });
export type RequestList = z.infer<typeof requestListSchema>;

/** The least severe first. */
export const CONSOLE_LEVELS = ['debug', 'log', 'info', 'warning', 'error'] as const;

export const consoleArgs = z.strictObject({
  level: z.enum([...CONSOLE_LEVELS, 'warn']).optional(),
  text: text.optional(),
  onlyNew: z.boolean().optional(),
  limit: limit.optional(),
  clear: z.boolean().optional(),
});

const messageSchema = z.object({
  level: z.enum(CONSOLE_LEVELS),
  /** Its arguments, or the uncaught error. */
  text: z.string(),
  /** As `url:line:column`. */
  source: z.string().optional(),
  at: z.number(),
});
export type ConsoleMessage = z.infer<typeof messageSchema>;

export const messageListSchema = z.object({ messages: z.array(messageSchema), ...extent });
export type MessageList = z.infer<typeof messageListSchema>;
