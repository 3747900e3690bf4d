// What is stored of a session and its tabs.

import { z } from 'zod';
import { levelSchema } from '../../../bridge/protocol/access.ts';
import { emulationSchema } from '../../../bridge/protocol/scripts.ts';
import { kindSchema } from '../../messages/kinds.ts';

export const SESSION_KEY_PREFIX = 'session:';
const tabRecordSchema = z.object({
  name: z.string(),
  id: z.number(),
  groupId: z.number(),
  /** The last document observed, with the two counters of its state id. */
  documentId: z.string().optional(),
  documentCount: z.number(),
  revision: z.number(),
  probeEvent: z.string().optional(),
  /** The number of the last HTML copy. */
  htmlRevision: z.number().optional(),
  /** The agent has put something into this document that the person may not want to lose. */
  hasInput: z.boolean().optional(),
  /** It is the person's own, and is never moved or closed. */
  isShared: z.boolean().optional(),
  /** The most that may be done in a shared tab, whatever its site's rule. Only a card for the tab raises it. */
  ceiling: levelSchema.optional(),
  /** An agent's script has run in this document. One that is `lingering` returned, and may have left work behind. */
  script: z.enum(['waiting', 'lingering', 'returned']).optional(),
  /** The site on which it was shared, or to which the agent has since taken it. */
  sharedSite: z.string().optional(),
  /** It was shared, and the agent has not been told. */
  isNewlyShared: z.boolean().optional(),
  /** The tab whose page opened this one. */
  openerName: z.string().optional(),
  /** It became the current tab when this popup of its own closed, and the agent has not seen it since. */
  closedPopup: z.string().optional(),
  /** It shows a blank page in the stead of a warning, which is the entry before it in its history. */
  hasLeftWarning: z.boolean().optional(),
  emulation: emulationSchema.optional(),
});
export type TabRecord = z.infer<typeof tabRecordSchema>;

export const sessionRecordSchema = z.object({
  format: z.literal(1),
  name: z.string(),
  /** The name that its agent uses, where another session had that one already. */
  askedName: z.string().optional(),
  /** Absent for an agent on the relay. */
  caller: z.enum(['panel', 'schedule']).optional(),
  /** Only calls with this token are the session's. */
  token: z.string().optional(),
  label: z.string(),
  /** The side panel's chat that it works for. */
  chat: z.string().optional(),
  /** The id that its host has last given for its turn. */
  turn: z.string().optional(),
  /** It has made a call in a turn that has not ended yet. */
  isInTurn: z.boolean().optional(),
  /** Where its last card was answered. */
  answeredIn: z.enum(['card', 'host']).optional(),
  lastUsed: z.number(),
  /** An ended session keeps its counters, so that no ref or tab name is ever used twice. */
  ended: z.boolean(),
  stopped: z.boolean(),
  hold: z.enum(['paused', 'takenOver']).optional(),
  /** It is paused because the person has clicked or typed in a tab that they shared. */
  isInterrupted: z.boolean().optional(),
  /** The process that last used it, by its id on the relay. */
  owner: z.string().optional(),
  /** When the person last gave it back after Stop or Take over. */
  blindUntil: z.number().optional(),
  lastRef: z.number(),
  lastTab: z.number(),
  currentTab: z.string().optional(),
  tabs: z.array(tabRecordSchema),
  /** Its tabs from before it last ended, which are still open and are the person's now. */
  leftTabs: z.array(z.object({ name: z.string(), id: z.number() })).default([]),
  /** One with a `tab` was given "once": it lasts while that tab stays on the site. */
  grants: z.array(z.object({ origin: z.string(), level: levelSchema, tab: z.string().optional() })),
  waivers: z.array(z.object({ origin: z.string(), consequence: z.string() })),
  /** The kinds of change that are allowed for this session. */
  kinds: z.array(kindSchema).default([]),
  sitesRead: z.array(z.string()).default([]),
  /** The sites that the person has let it use after reading a sensitive one. */
  crossings: z.array(z.object({ from: z.string(), to: z.string() })).default([]),
});
export type SessionRecord = z.infer<typeof sessionRecordSchema>;

export function newRecord(name: string, label: string): SessionRecord {
  return {
    format: 1,
    name,
    label,
    ended: false,
    stopped: false,
    lastUsed: 0,
    lastRef: 0,
    lastTab: 0,
    tabs: [],
    leftTabs: [],
    grants: [],
    waivers: [],
    kinds: [],
    sitesRead: [],
    crossings: [],
  };
}

export function withdrawApprovals(record: SessionRecord): void {
  Object.assign(record, { grants: [], waivers: [], kinds: [], crossings: [] });
  lowerCeilings(record);
}

/** What a card has granted for a shared tab goes down with it. */
export function lowerCeilings(record: SessionRecord): void {
  for (const tab of record.tabs.filter(({ isShared }) => isShared)) {
    tab.ceiling = 'read';
    const origins = new Set(
      record.grants.filter((grant) => grant.tab === tab.name).map(({ origin }) => origin),
    );
    record.grants = record.grants.filter((grant) => grant.tab !== tab.name);
    for (const origin of origins) record.grants.push({ origin, level: 'read', tab: tab.name });
  }
}
