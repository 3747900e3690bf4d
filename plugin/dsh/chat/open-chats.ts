import pLimit, { type LimitFunction } from 'p-limit';
import type { ChatEdit, ChatEvent, ChatState } from '../../../bridge/protocol/chat.ts';
import type { ChatHost, HostListener, LogEntry, OpenQuestion } from './host.ts';
import { panelChatOf } from './ids.ts';
import { type ToolFacts, Transcript } from './transcript.ts';

const MAX_OPEN = 20;

export interface OpenChat {
  transcript: Transcript;
  /** That of its last event. It starts afresh whenever the chat is read anew, so that a panel sees a gap. */
  seq: number;
  /** One prompt or Stop at a time, in the order in which they came. */
  inTurn: LimitFunction;
  /** The prompts that the host has taken. A host may log one only when the model hears it. */
  taken: Set<string>;
}

interface Kept extends OpenChat {
  loading: Promise<void>;
  /** What has come while its history is being read. */
  early: LogEntry[] | undefined;
  toldState: string;
}

/** The chats that a panel has opened, kept up to date with the host. */
export class OpenChats implements HostListener {
  onHeard: (session: string, message: string) => void = () => undefined;
  readonly #chats = new Map<string, Kept>();
  readonly #questions = new Map<string, OpenQuestion>();
  readonly #toolsOf: (session: string) => ToolFacts;
  readonly #tell: (session: string, event: ChatEvent) => void;

  constructor(
    toolsOf: (session: string) => ToolFacts,
    tell: (session: string, event: ChatEvent) => void,
  ) {
    this.#toolsOf = toolsOf;
    this.#tell = tell;
  }

  async open(host: ChatHost, session: string): Promise<OpenChat> {
    const chat = this.#chats.get(session) ?? this.#load(host, session);
    this.#chats.delete(session);
    this.#chats.set(session, chat);
    for (const [other, { transcript, inTurn }] of this.#chats) {
      if (this.#chats.size <= MAX_OPEN) break;
      if (transcript.turn === undefined && inTurn.activeCount === 0) this.#chats.delete(other);
    }
    await chat.loading;
    return chat;
  }

  questionIn(session: string): OpenQuestion | undefined {
    return this.#questions.get(session);
  }

  stateOf(session: string, { transcript }: OpenChat): ChatState {
    const question = this.#questions.get(session);
    return {
      title: transcript.title,
      isRunning: transcript.turn !== undefined,
      asking: question && { id: question.id, questions: question.questions },
    };
  }

  onEntry(session: string, entry: LogEntry): void {
    if (entry.type === 'heard' && entry.message.prompt) {
      this.onHeard(session, entry.message.prompt.id);
    }
    this.#chats.get(session)?.early?.push(entry);
    this.#edit(session, (transcript) => transcript.add(entry));
  }

  onQuestion(session: string, question?: OpenQuestion): void {
    if (question) this.#questions.set(session, question);
    else this.#questions.delete(session);
    this.#edit(session, () => []);
  }

  onRow(session: string, callId: string): void {
    this.#edit(session, (transcript) => transcript.updateStep(callId));
  }

  #edit(session: string, change: (transcript: Transcript) => ChatEdit[]): void {
    const chat = this.#chats.get(session);
    if (!chat || chat.early) return;
    const edits = change(chat.transcript);
    const state = this.stateOf(session, chat);
    const toldState = JSON.stringify(state);
    if (edits.length === 0 && toldState === chat.toldState) return;
    chat.toldState = toldState;
    const { chat: id = '' } = panelChatOf(session) ?? {};
    this.#tell(session, { type: 'chat.event', chat: id, seq: (chat.seq += 1), edits, state });
  }

  #load(host: ChatHost, session: string): Kept {
    const transcript = new Transcript(this.#toolsOf(session));
    const loading = host.history(session).then(
      (entries) => {
        for (const entry of [...entries, ...(chat.early ?? [])]) transcript.add(entry);
        if (!host.isRunning(session)) transcript.close();
        chat.early = undefined;
      },
      (error: unknown) => {
        this.#chats.delete(session);
        throw error;
      },
    );
    const chat: Kept = {
      transcript,
      loading,
      seq: Date.now() * 1000,
      inTurn: pLimit(1),
      taken: new Set(),
      early: [],
      toldState: '',
    };
    return chat;
  }
}
