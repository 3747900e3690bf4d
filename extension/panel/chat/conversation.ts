import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import {
  applyEdits,
  type ChatEvent,
  type ChatItem,
  type ChatState,
} from '../../../bridge/protocol/chat.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import { ask } from './ask.ts';

/** One chat, as its host has it. After any gap in the events it is read anew. */
export class Conversation {
  readonly changes = new Changes();
  readonly host: string;
  readonly chat: string;
  items = new Map<string, ChatItem>();
  state: ChatState = { isRunning: false };
  /** Why its history could not be read. */
  problem: string | undefined;
  /** Undefined until its history has come. */
  #seq: number | undefined;
  /** The events that come while it is being read. */
  #early: ChatEvent[] | undefined;

  constructor(host: string, chat: string) {
    this.host = host;
    this.chat = chat;
  }

  get isLoaded(): boolean {
    return this.#seq !== undefined;
  }

  async load(): Promise<void> {
    const early: ChatEvent[] = (this.#early = []);
    const { result, problem } = await ask(this.host, 'history', { chat: this.chat });
    if (this.#early !== early) return;
    this.#early = undefined;
    this.problem = problem;
    if (result) {
      // An item that is the same keeps what is drawn of it.
      const kept = (item: ChatItem): ChatItem => {
        const known = this.items.get(item.id);
        return known && JSON.stringify(known) === JSON.stringify(item) ? known : item;
      };
      this.items = new Map(result.items.map((item) => [item.id, kept(item)]));
      [this.#seq, this.state] = [result.seq, result.state];
      for (const event of early) this.receive(this.host, event);
    }
    this.changes.notify();
  }

  receive(host: string, event: ChatEvent): void {
    if (host !== this.host || event.chat !== this.chat) return;
    if (this.#early) return void this.#early.push(event);
    if (this.#seq === undefined || event.seq > this.#seq + 1) return void this.load();
    if (event.seq <= this.#seq) return;
    applyEdits(this.items, event.edits);
    [this.#seq, this.state] = [event.seq, event.state];
    this.changes.notify();
  }
}

/** `greeting` is absent while the host is, and new when it is back. */
export const ChatContext = createContext<{ host: string; chat: string; greeting?: string }>({
  host: '',
  chat: '',
});

export const useChat = (): { host: string; chat: string; greeting?: string } =>
  useContext(ChatContext);
