import { z } from 'zod';
import { modeSchema } from './access.ts';
import { changeReportSchema } from './changes.ts';
import { failureSchema } from './errors.ts';
import { captureLimitsSchema } from './inspection.ts';
import { rowMarkSchema } from './recipes/schema.ts';
import { emulationSchema } from './scripts.ts';

/** Raised when a call or a reply changes so that the other end would misread it. */
export const PROTOCOL_VERSION = 5;

export const MAX_LABEL_CHARS = 40;
export const MAX_HOST_ORIGINS = 50;
export const MAX_MESSAGE_BYTES = 32 * 1024 * 1024;
/** Room for the relay's envelope. */
const ENVELOPE_BYTES = 1024;
/** Chrome stops a worker after 30 s without a message. */
export const HEARTBEAT_MS = 10_000;
/** How long one call may wait for the person beyond its own time, where its host lets it. */
export const MAX_PERSON_MS = 60 * 60_000;
/** How long one call may take, such as the run of a recipe with a long loop. */
export const MAX_CALL_MS = 60 * 60_000;
/** A session that makes no call for this long is ended. */
export const IDLE_LIMIT_MS = 30 * 60_000;

const id = z.string().min(1).max(200);

const versioned = { id, protocol: z.int(), version: z.string().max(80) };

const browserPeerSchema = z.object({
  ...versioned,
  role: z.literal('browser'),
  name: z.string().max(80),
  /** Changes when Chrome or the extension restarts, which forgets the ids of past calls. */
  boot: id,
  /** When the extension was first run in this profile. The oldest is the default. */
  installedAt: z.number(),
});
export type BrowserPeer = z.infer<typeof browserPeerSchema>;

const agentPeerSchema = z.object({
  ...versioned,
  role: z.literal('agent'),
  /** Where its host shows approval prompts. No agent may drive these. */
  hostOrigins: z.array(z.url()).max(MAX_HOST_ORIGINS),
});
export type AgentPeer = z.infer<typeof agentPeerSchema>;

export const peerSchema = z.discriminatedUnion('role', [browserPeerSchema, agentPeerSchema]);
export type Peer = z.infer<typeof peerSchema>;

/** The relay reads no further than these envelopes, so any release of it serves any other. */
export const toRelaySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ping') }),
  z.object({ type: z.literal('send'), to: id, body: z.unknown() }),
]);
export type ToRelay = z.infer<typeof toRelaySchema>;

/** Why the relay has turned a browser away. */
const turnedAwaySchema = z.enum(['wrong-secret', 'unknown-extension']);
export type TurnedAway = z.infer<typeof turnedAwaySchema>;

export const fromRelaySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('turnedAway'), reason: turnedAwaySchema }),
  z.object({ type: z.literal('pong') }),
  /** The peers of the other role. `link` is new each time a peer connects. */
  z.object({ type: z.literal('peers'), peers: z.array(z.object({ link: id, peer: peerSchema })) }),
  z.object({ type: z.literal('message'), from: id, body: z.unknown() }),
]);
export type FromRelay = z.infer<typeof fromRelaySchema>;
export type LinkedPeer = Extract<FromRelay, { type: 'peers' }>['peers'][number];

export const MAX_HEARD = 5;

const sessionInfoSchema = z.object({
  name: id,
  /** Shown to the person on cards and on the tab group. */
  label: z.string().max(MAX_LABEL_CHARS),
  /** Can only tighten the browser's own mode. */
  mode: modeSchema.optional(),
  /** The states whose lines the caller still holds, at most one for each tab. */
  heldStates: z.array(z.string().max(80)).max(100),
  /** The highest ref that the caller has seen, perhaps from a browser that is gone. */
  highestRef: z.int().nonnegative().max(1e12),
  /** The same for the numbers in tab names, which state ids are made of. */
  highestTab: z.int().nonnegative().max(1e9).optional(),
  /** For each new tab. */
  viewport: emulationSchema.shape.viewport,
  maxContextDeltas: z.int().nonnegative(),
  maxDownloadBytes: z.int().positive().optional(),
  capture: captureLimitsSchema.optional(),
  /** Where its host cuts a result sooner than DSH does. */
  maxResultBytes: z.int().min(8000).optional(),
  /** Its host can put a question to the person during this call. */
  canAsk: z.boolean().optional(),
  /** How long its host lets this call wait for the person, beyond its deadline. */
  personMs: z.number().min(0).max(MAX_PERSON_MS).optional(),
  /** Where its host has turns. It changes as each ends, so the next call makes up for a lost notice. */
  turn: id.optional(),
  /** The side panel's chat that it works for. */
  chat: z.uuid().optional(),
  /** The last messages of that chat that the model had heard when it made this call. */
  heard: z.array(id).max(MAX_HEARD).optional(),
});
export type SessionInfo = z.infer<typeof sessionInfoSchema>;

const callSchema = z.object({
  type: z.literal('call'),
  id,
  protocol: z.int(),
  operation: z.string().max(80),
  args: z.unknown(),
  session: sessionInfoSchema,
  /** Random, and the same in each call of a session. Optional, so that protocol 1 gets its refusal. */
  token: id.optional(),
  /** A span, not a time: the two ends may not share a clock. */
  deadlineMs: z.number().positive().max(MAX_CALL_MS),
});
export type CallMessage = z.infer<typeof callSchema>;

/** What came of a card in the host's own prompt. The extension decides whether that counts. */
const hostAnswerSchema = z.object({
  type: z.literal('answer'),
  id,
  card: id,
  answer: z.enum(['yes', 'no', 'unavailable']),
});
export type HostAnswerMessage = z.infer<typeof hostAnswerSchema>;

export const toBrowserSchema = z.discriminatedUnion('type', [
  callSchema,
  z.object({ type: z.literal('cancel'), id }),
  hostAnswerSchema,
]);
export type ToBrowser = z.infer<typeof toBrowserSchema>;

export function isRateLimited(httpStatus: number | undefined): boolean {
  return httpStatus === 429 || httpStatus === 503;
}

/** A site has answered a page's request with such a status. */
const rateLimitSchema = z.object({ url: z.string(), retryAfter: z.string() });
export type RateLimitNotice = z.infer<typeof rateLimitSchema>;

const newsShape = {
  rateLimit: rateLimitSchema.optional(),
  currentTab: z.string().optional(),
  /** What has become of the session's changes since the last reply. */
  changes: z.array(changeReportSchema).optional(),
  /** Those of the sites that the session has read which the person has marked as sensitive. */
  sensitive: z.array(z.string()).optional(),
};

export type News = z.infer<z.ZodObject<typeof newsShape>>;

const replySchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('result'), id, result: z.unknown(), ...newsShape }),
  z.object({ type: z.literal('failure'), id, failure: failureSchema, ...newsShape }),
]);
export type Reply = z.infer<typeof replySchema>;

/** A card that the host may show as its own prompt. With no `text`, it has been taken down. */
const questionSchema = z.object({
  type: z.literal('question'),
  id,
  card: id,
  text: z.string().optional(),
});
export type Question = z.infer<typeof questionSchema>;

/** Sent at once, so that other tabs hold back. The reply repeats it, in case this is lost. */
const rateLimitMessageSchema = z.object({
  type: z.literal('rateLimit'),
  id,
  rateLimit: rateLimitSchema,
});

/** What a call waits on the person for: a kind of card, or their hold on the session. */
const waitSchema = z.object({
  kind: z.enum(['site', 'access', 'confirm', 'share', 'handover', 'permit', 'paused', 'takenOver']),
  site: z.string().optional(),
});
export type Wait = z.infer<typeof waitSchema>;

/** With no `wait`, the call goes on. */
const waitMessageSchema = z.object({ type: z.literal('wait'), id, wait: waitSchema.optional() });

/** Sent at once, since a launched browser keeps nothing of the rows that a loop has done. */
const rowMarkMessageSchema = z.object({ type: z.literal('rowMark'), id, mark: rowMarkSchema });

/** Sent to every agent, so that it can purge what it has kept of those sites, and show the mode. */
export const markedSitesSchema = z.object({
  type: z.literal('marked'),
  blocked: z.array(z.string()),
  sensitive: z.array(z.string()),
  mode: modeSchema.optional(),
});
export type MarkedSites = Omit<z.infer<typeof markedSitesSchema>, 'type'>;

export const fromBrowserSchema = z.union([
  replySchema,
  questionSchema,
  rateLimitMessageSchema,
  waitMessageSchema,
  rowMarkMessageSchema,
]);
export type FromBrowser = z.infer<typeof fromBrowserSchema>;

/** The relay would drop the link of whoever sent more. */
export function isTooLarge(message: unknown): boolean {
  const text = JSON.stringify(message);
  const room = MAX_MESSAGE_BYTES - ENVELOPE_BYTES;
  return text.length * 3 > room && new TextEncoder().encode(text).length > room;
}

/** Undefined for anything but JSON of the given shape. */
export function decode<T>(schema: { parse(value: unknown): T }, text: unknown): T | undefined {
  try {
    return typeof text === 'string' ? schema.parse(JSON.parse(text)) : undefined;
  } catch {
    return undefined;
  }
}
