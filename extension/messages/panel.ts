import type { Level, Mode, Rule } from '../../bridge/protocol/access.ts';
import type { Pairing } from '../../bridge/protocol/installation.ts';
import type { LinkEnd } from '../../bridge/protocol/relay-link.ts';
import type { ActivityEntry } from './activity.ts';
import type { Card, CardAnswer } from './cards.ts';
import type { RecipeApproval } from './recipes.ts';

export const PANEL_PAGE = 'extension/panel/index.html';

export type ConnectionState = 'connected' | 'connecting' | 'unpaired' | 'mismatch' | LinkEnd;

/** Who has the session's tabs: the agent while it is `running`, and otherwise nobody or the person. */
export type Control = 'running' | 'paused' | 'takenOver' | 'stopped';

export interface SessionSummary {
  name: string;
  label: string;
  control: Control;
  tabs: { id: number; name: string; isCurrent: boolean; isShared: boolean }[];
  grants: { origin: string; level: Level; once: boolean }[];
  /** The step that is under way. */
  doing?: Pick<ActivityEntry, 'deed' | 'subject'>;
  /** Its last few, the newest first. */
  steps: ActivityEntry[];
}

export interface PanelState {
  connection: ConnectionState;
  cards: Card[];
  rules: Rule[];
  /** DSH's pages and the relay, which no agent may have. */
  ownOrigins: string[];
  sessions: SessionSummary[];
  recipes: RecipeApproval[];
  /** A tab that the person has shared, and that no session has taken yet. */
  offeredTab?: number;
  /** The latest entries, the newest first. */
  activity: ActivityEntry[];
  mode: Mode;
  answersInHost: boolean;
  profileName: string;
  isPairedByCode: boolean;
  launched: boolean;
  /** Stored rules could not be read, and were set aside. */
  damaged: boolean;
  /** The storage keys of all that was set aside. */
  setAside: string[];
  /** Why the last write to storage failed. */
  storageProblem?: string;
}

export type PanelCommand =
  | ({ type: 'answer' } & CardAnswer)
  | { type: 'setRules'; rules: Rule[] }
  | { type: 'removeRule'; site: string }
  | { type: 'revokeGrant'; session: string; origin: string }
  | { type: 'setControl'; session: string; control: Control }
  | { type: 'showTab'; session: string; tab?: string }
  | { type: 'takeBack'; session: string; tab: string }
  | { type: 'shareTab'; tabId: number; session?: string }
  | { type: 'withdrawOffer' }
  | { type: 'setMode'; mode: Mode }
  | { type: 'setAnswersInHost'; isOn: boolean }
  | { type: 'setProfileName'; name: string }
  | { type: 'setPairing'; pairing?: Pairing }
  | {
      type: 'decideRecipe';
      id: string;
      hash: string;
      state: 'active' | 'archived';
      unattended: boolean;
    }
  | { type: 'deleteSetAside'; key: string }
  | { type: 'clearActivity' };

export interface PanelReply {
  problem?: string;
}
