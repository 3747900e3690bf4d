import type { Level, Mode, Rule, RuleLevel } from '../../bridge/protocol/access.ts';
import type { LinkEnd } from '../../bridge/protocol/relay-link.ts';

export const PANEL_PAGE = 'extension/panel/index.html';

export type Consequence =
  'pay' | 'send' | 'delete' | 'publish' | 'signOut' | 'download' | 'upload' | 'submit';

/** What is to be done to a card's element. */
export type Verb =
  'click' | 'clickRepeatedly' | 'press' | 'select' | 'drop' | 'upload' | 'download';

interface CardBase {
  id: string;
  session: string;
  sessionLabel: string;
  origin: string;
  createdAt: number;
}

export interface SiteCard extends CardBase {
  kind: 'site';
  url: string;
  needs: Level;
  /** The session's tabs that wait for it. "Once" grants these. */
  tabs: string[];
}

export interface ConfirmCard extends CardBase {
  kind: 'confirm';
  consequence: Consequence;
  verb: Verb;
  /** The key that is to be pressed. */
  key?: string;
  element: { role: string; name: string; row?: string };
  fields: { name: string; value: string }[];
  /** The document, element and arguments that a yes holds for. */
  binding: string;
}

export type Card = SiteCard | ConfirmCard;
export type Choice = 'once' | 'session' | 'always' | 'deny' | 'block';

export type ConnectionState = 'connected' | 'connecting' | 'unpaired' | 'mismatch' | LinkEnd;

export interface SessionSummary {
  name: string;
  label: string;
  tabs: number;
  stopped: boolean;
  grants: { origin: string; level: Level; once: boolean }[];
}

export interface PanelState {
  connection: ConnectionState;
  cards: Card[];
  rules: Rule[];
  sessions: SessionSummary[];
  mode: Mode;
  launched: boolean;
  /** Stored rules could not be read, and were set aside. */
  damaged: boolean;
}

export type PanelCommand =
  | { type: 'answer'; card: string; choice: Choice; level?: Level }
  | { type: 'setRule'; site: string; level: RuleLevel }
  | { type: 'removeRule'; site: string }
  | { type: 'revokeGrant'; session: string; origin: string }
  | { type: 'setStopped'; session: string; stopped: boolean }
  | { type: 'setMode'; mode: Mode };
