import type { Level, Mode, Rule } from '../../bridge/protocol/access.ts';
import type { ChatEvent, ChatHostInfo, ChatMethod, Selection } from '../../bridge/protocol/chat.ts';
import type { Pairing } from '../../bridge/protocol/installation.ts';
import type { LinkEnd } from '../../bridge/protocol/relay-link.ts';
import type { ActivityEntry } from './activity.ts';
import type { Card, CardAnswer } from './cards.ts';
import type { ChangeKind, KindRule } from './kinds.ts';
import type { RecipeApproval, RecipeChange } from './recipes.ts';
import type { Task, TaskSummary } from './tasks.ts';

export const PANEL_PAGE = 'extension/panel/index.html';

export type ConnectionState =
  'connected' | 'connecting' | 'unpaired' | 'mismatch' | 'unknown-extension' | LinkEnd;

/** Who has the session's tabs: the agent while it is `running`, and otherwise nobody or the person. */
export type Control = 'running' | 'paused' | 'takenOver' | 'stopped';

export interface SessionSummary {
  name: string;
  label: string;
  control: Control;
  chat?: string;
  /** It is paused because the person has clicked or typed in their tab. */
  isInterrupted?: boolean;
  /** A call or a turn of its is under way. */
  isAtWork: boolean;
  /** Its last turn has ended. */
  isResting: boolean;
  tabs: { id: number; name: string; isCurrent: boolean; isShared: boolean }[];
  /** The tabs that an earlier run of it has left. One that has crashed may still hold them. */
  leftTabs: number[];
  grants: { origin: string; level: Level; once: boolean }[];
  /** The kinds of change, and the uploads, downloads and scripts, that are allowed for this session. */
  kinds: ChangeKind[];
  waivers: { origin: string; consequence: string }[];
  /** The step that is under way. */
  doing?: Pick<ActivityEntry, 'deed' | 'subject'>;
  /** Its last few, the newest first. */
  steps: ActivityEntry[];
}

export interface PanelStatus {
  connection: ConnectionState;
  profileName: string;
  isPairedByCode: boolean;
  port: number | undefined;
  /** No agent has done anything here yet. */
  isNew: boolean;
  /** The storage keys of all that was set aside. */
  setAside: string[];
  /** Why the last write to storage failed. */
  storageProblem?: string;
}

export interface PanelAccess {
  rules: Rule[];
  kinds: KindRule[];
  /** DSH's pages and the relay, which no agent may have. */
  ownOrigins: string[];
  mode: Mode;
  answersInHost: boolean;
  launched: boolean;
  /** Stored rules could not be read, and were set aside. */
  damaged: boolean;
}

export interface LinkedHost extends ChatHostInfo {
  link: string;
  /** New whenever events from it may have been lost. */
  greeting: string;
}

/** From "Ask about this". With no text, it is about the whole page. */
export interface PageQuote extends Selection {
  id: string;
  windowId: number | undefined;
}

/** The tab that goes with a message, and the address that its chip showed. */
export interface SentTab {
  tabId: number;
  url: string;
}

export interface ChatCall {
  host: string;
  method: ChatMethod;
  args: unknown;
  tab?: SentTab;
}

/** If it `isCutOff`, the host may have had the request or not. */
export interface ChatReply {
  result?: unknown;
  problem?: string;
  isCutOff?: boolean;
}

/** What a panel can subscribe to. It is sent a topic's value at once, and again whenever that changes. */
export interface Topics {
  status: PanelStatus;
  access: PanelAccess;
  cards: Card[];
  /** `offeredTab` is one that the person has shared, and that no session has taken yet. */
  sessions: { sessions: SessionSummary[]; offeredTab?: number };
  recipes: RecipeApproval[];
  /** Each of these two has the newest first. */
  tasks: TaskSummary[];
  decisions: ActivityEntry[];
  chatHosts: LinkedHost[];
  quote: PageQuote | null;
}

export type Topic = keyof Topics;

export type PanelCommand =
  | ({ type: 'answer' } & CardAnswer)
  | { type: 'setRules'; rules: Rule[] }
  | { type: 'removeRule' | 'restoreRule'; site: string }
  /** With no answer, the kind is forgotten. Either way, no session keeps an answer of its own to it. */
  | { type: 'setKind'; kind: ChangeKind; answer?: KindRule['answer'] }
  | { type: 'revokeWaiver'; session: string; origin: string; consequence: string }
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
      /** Those that the panel showed. */
      changes: RecipeChange[];
    }
  | { type: 'deleteSetAside'; key: string }
  | { type: 'deleteTasks'; ids: string[] }
  | { type: 'clearDecisions' }
  | { type: 'dropQuote' };

/** What the panel calls in the worker. */
export interface WorkerFunctions {
  /** `problem` says why it failed. */
  decide(command: PanelCommand): Promise<{ problem?: string }>;
  chat(call: ChatCall): Promise<ChatReply>;
  readTask(id: string): Promise<Task | undefined>;
  subscribe(topic: Topic): void;
}

/** What the worker calls in the panel. */
export interface PanelFunctions {
  publish(topic: Topic, value: Topics[Topic]): void;
  chatEvent(host: string, event: ChatEvent): void;
}
