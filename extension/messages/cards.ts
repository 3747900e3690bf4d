import type { Level } from '../../bridge/protocol/access.ts';
import type { Permit } from '../../bridge/protocol/unattended-operations.ts';

export type Consequence =
  | 'pay'
  | 'send'
  | 'delete'
  | 'publish'
  | 'signOut'
  | 'access'
  | 'download'
  | 'upload'
  | 'script'
  | 'submit'
  /** Any other input. It is confirmed only on a site where the person has asked for that. */
  | 'change'
  /** The first open or input on another site, after a sensitive one was read. */
  | 'crossing';

/** What is to be done to a card's element. */
export type Verb =
  | 'click'
  | 'clickRepeatedly'
  | 'press'
  | 'select'
  | 'fill'
  | 'drop'
  | 'upload'
  | 'download'
  | 'run'
  | 'open'
  | 'use';

export interface CardBase {
  id: string;
  session: string;
  sessionLabel: string;
  createdAt: number;
}

export interface SiteCard extends CardBase {
  kind: 'site';
  origin: string;
  url: string;
  needs: Level;
  /** The session's tabs that wait for it. "Once" grants these. */
  tabs: string[];
  /** Its one tab is the person's own, and was shared at a lower level. A yes is for that tab alone. */
  isForSharedTab: boolean;
  /** The other sites that the session has read, whose data the URL could carry. */
  afterSites: string[];
  /** The rules that mark some of those as sensitive. A yes covers the crossing too. */
  afterSensitive: string[];
}

export interface ConfirmCard extends CardBase {
  kind: 'confirm';
  origin: string;
  consequence: Consequence;
  verb: Verb;
  /** The key that is to be pressed. */
  key?: string;
  element: { role: string; name: string; row?: string };
  fields: { name: string; value: string }[];
  /** The element in its surroundings, as a data URL. */
  picture?: string;
  afterSensitive?: string[];
  /** The document, element and arguments that a yes holds for. */
  binding: string;
}

/** Several sites at once. */
export interface AccessCard extends CardBase {
  kind: 'access';
  sites: string[];
  needs: Level;
  reason: string;
}

export interface ShareCard extends CardBase {
  kind: 'share';
  reason: string;
}

export interface HandoverCard extends CardBase {
  kind: 'handover';
  origin: string;
  tab: string;
  reason: string;
}

/** For something that the plugin does outside any page. */
export interface PermitCard extends CardBase {
  kind: 'permit';
  permit: Permit;
  details: string;
}

export type Card = PermitCard | SiteCard | ConfirmCard | AccessCard | ShareCard | HandoverCard;

export type Choice = 'once' | 'session' | 'always' | 'deny' | 'block';

export interface CardAnswer {
  card: string;
  choice: Choice;
  level?: Level;
  /** Those of an access card's sites that are ticked. */
  sites?: string[];
  /** The tab that answers a share card. */
  tabId?: number;
}
