import type { Level, Mode, Rule } from '../../bridge/protocol/access.ts';
import type { ChatEvent, ChatHostInfo, ChatMethod, Selection } from '../../bridge/protocol/chat.ts';
import type { Pairing } from '../../bridge/protocol/installation.ts';
import type { Inputs } from '../../bridge/protocol/recipes/schema.ts';
import type { LinkEnd } from '../../bridge/protocol/relay-link.ts';
import type { ActivityEntry } from './activity.ts';
import type { Card, CardAnswer } from './cards.ts';
import type { Draft, NewDraft } from './drafts.ts';
import type { ChangeKind, KindRule } from './kinds.ts';
import type { RecipeApproval, RecipeChange } from './recipes.ts';
import type { Pointing, RecordingState } from './recording.ts';
import type { ChosenFile, Run, RunDetails, TablePreview, TableRequest } from './runs.ts';
import type { Schedule, Timing } from './schedules.ts';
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
  recording: RecordingState | null;
  drafts: Draft[];
  schedules: Schedule[];
  /** The run whose notification the person has clicked. */
  wantedRun: string | null;
  /** Each of these three has the newest first. */
  runs: Run[];
  tasks: TaskSummary[];
  decisions: ActivityEntry[];
  chatHosts: LinkedHost[];
  quote: PageQuote | null;
}

export type Topic = keyof Topics;

/** What the person has seen as they give a command: the recipe's content, and the changes that it may send. */
export interface Shown {
  hash: string;
  changes: RecipeChange[];
}

/** Each that makes something names its id, so that it does no harm if it comes twice. */
export type RecipeCommand =
  | ({
      type: 'decideRecipe';
      id: string;
      state: 'active' | 'archived';
      unattended: boolean;
    } & Shown)
  | { type: 'deleteRecipe'; id: string; hash: string }
  | { type: 'forgetRows'; family: string }
  | { type: 'startRecording'; id: string; tabId: number }
  | { type: 'point'; at?: Pointing }
  | { type: 'endRecording'; keeps: boolean; skipsCheck?: boolean }
  /** With a `chat`, the changes are those that its agent has sent. */
  | { type: 'addDraft'; draft: NewDraft; chat?: string }
  | ({ type: 'editDraft' } & Pick<Draft, 'id' | 'name' | 'choices'>)
  | { type: 'deleteDraft'; id: string }
  | ({ type: 'activateDraft'; id: string; name: string } & Shown)
  | { type: 'rehearse'; id: string; draft: string; inputs: Inputs; files: ChosenFile[] }
  | ({ type: 'run'; id: string; family: string; inputs: Inputs; files: ChosenFile[] } & Shown)
  | ({ type: 'runTable'; id: string; table: TableRequest; files: ChosenFile[] } & Shown)
  | ({ type: 'resumeRun'; id: string } & Shown)
  | { type: 'pauseRun' | 'stopRun' | 'deleteRun'; id: string }
  /** The person has looked at the site. `at` is the time of the doubt that they answer. */
  | { type: 'settleRow'; id: string; key: string; at?: string; wasDone: boolean }
  | ({ type: 'setSchedule'; id: string; family: string; inputs: Inputs; timing: Timing } & Shown)
  | { type: 'pauseSchedule' | 'deleteSchedule' | 'runScheduleNow'; id: string }
  | { type: 'dropWantedRun' };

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
  | RecipeCommand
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
  readRun(id: string): Promise<RunDetails>;
  previewTable(table: TableRequest): Promise<TablePreview>;
  subscribe(topic: Topic): void;
}

/** What the worker calls in the panel. */
export interface PanelFunctions {
  publish(topic: Topic, value: Topics[Topic]): void;
  chatEvent(host: string, event: ChatEvent): void;
}
