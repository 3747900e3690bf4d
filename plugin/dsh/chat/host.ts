// What the panel's chat needs of DSH, in no terms of DSH's. `../host/` has an adapter for each kind of host.
import type { AgentQuestion, ItemOf, PersonsAnswer } from '../../../bridge/protocol/chat.ts';
import type { CallRow } from '../web-contract.ts';

/** What has gone with a prompt, as the panel shows it. */
export type Attached = Pick<ItemOf<'prompt'>, 'page' | 'lacksPage' | 'selection'>;

export interface LogMessage {
  /** Present if the person wrote it. */
  prompt?: { id: string; text: string };
  attached?: Attached & { prompt: string };
}

/** What happens in a session. All but the pieces of a later host's stream have a `seq`, which counts up. */
export type LogEntry = { seq?: number } & (
  | { type: 'queue'; name: string; start: number; removed: number; added: LogMessage[] }
  | { type: 'heard'; message: LogMessage }
  /** A `piece` is added to that step's answer, and a `retry` takes its pieces away. */
  | { type: 'piece' | 'answer'; step: string; text: string }
  | { type: 'retry'; step: string }
  | { type: 'call'; id: string; tool: string; args: string }
  | { type: 'result'; id: string; text: string; isError: boolean; code?: string; row?: CallRow }
  | { type: 'turnStart'; turn: number }
  | { type: 'turnEnd'; turn: number; reason?: ItemOf<'end'>['reason']; detail?: string }
  | { type: 'title'; title: string }
);

export interface OpenQuestion {
  id: string;
  questions: AgentQuestion[];
  /** With no answers, it is passed over. */
  answer(answers: PersonsAnswer[] | undefined): Promise<void>;
}

export interface HostListener {
  onEntry(session: string, entry: LogEntry): void;
  /** With no question, the last one is over. */
  onQuestion(session: string, question?: OpenQuestion): void;
}

export interface Prompt {
  id: string;
  text: string;
  timeZone?: string;
  /** The model reads these texts just before the person's words. */
  context?: { texts: string[]; attached: Attached };
}

/** What the model has before it. */
export interface Conversation {
  title(): string | undefined;
  /** The highest ref in it so far. */
  highestRef(): number;
  /** The texts of the results that are still whole. */
  resultsInView: Set<string>;
}

export interface ChatHost {
  list(): Promise<{ id: string; title?: string; updatedAt: number; isRunning: boolean }[]>;
  /** Empty for a session that there is not. It wakes no agent. */
  history(session: string): Promise<LogEntry[]>;
  isRunning(session: string): boolean;
  /** Makes the session, with the browser's tools alone, or wakes it. */
  open(session: string): Promise<Conversation>;
  /** It steers a turn that is running, and resolves once the prompt is on disk. */
  prompt(session: string, prompt: Prompt): Promise<void>;
  /** It also drops the prompts that wait. */
  stop(session: string): void;
  /** True unless the default model is known to lack its key. */
  hasKey(): Promise<boolean>;
  openPath(path: string): Promise<void>;
}
