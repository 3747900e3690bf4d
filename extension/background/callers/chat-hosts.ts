// Carries the panel's chat to a host and back. It keeps nothing of what is said.
import {
  CHAT_METHODS,
  type ChatEvent,
  type ChatMethod,
  type ChatRequest,
  fromChatHostSchema,
} from '../../../bridge/protocol/chat.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { ChatReply, LinkedHost } from '../../messages/panel.ts';

/** The first view of a slow page is part of sending a message. */
const REPLY_WAIT_MS = 60_000;

type Send = (link: string, request: ChatRequest) => void;

export class ChatHosts {
  readonly changes = new Changes();
  onEvent: (host: string, event: ChatEvent) => void = () => undefined;
  /** The longest linked first. */
  readonly #hosts = new Map<string, LinkedHost>();
  readonly #waiting = new Map<string, { link: string; settle(reply: ChatReply): void }>();
  #send: Send | undefined;

  /** Of two processes with one id, the first stands for both. */
  get all(): LinkedHost[] {
    const byId = Map.groupBy(this.#hosts.values(), ({ id }) => id);
    return [...byId.values()].flatMap((alike) => alike.slice(0, 1));
  }

  /** Forgets the hosts that are not among the links. */
  keep(links: string[], send?: Send): void {
    this.#send = send;
    for (const link of this.#hosts.keys()) if (!links.includes(link)) this.#hosts.delete(link);
    for (const waiting of this.#waiting.values()) {
      if (!links.includes(waiting.link)) waiting.settle({ isCutOff: true });
    }
    this.changes.notify();
  }

  receive(link: string, body: unknown): void {
    const message = fromChatHostSchema.safeParse(body).data;
    if (message?.type === 'chat.hello') {
      // Each hello follows a new link at one end or the other, and events may have been lost before it.
      this.#hosts.set(link, { ...message.host, greeting: crypto.randomUUID(), link });
      this.changes.notify();
    } else if (message?.type === 'chat.reply') {
      const waiting = this.#waiting.get(message.id);
      if (waiting?.link === link) {
        waiting.settle({ result: message.result, problem: message.problem });
      }
    } else if (message) {
      const host = this.all.find((each) => each.link === link);
      if (host) this.onEvent(host.id, message);
    }
  }

  async ask(host: string, method: ChatMethod, args: unknown): Promise<ChatReply> {
    const link = this.all.find(({ id }) => id === host)?.link;
    if (!link || !this.#send) return { isCutOff: true };
    const id = crypto.randomUUID();
    const { promise, resolve: settle } = Promise.withResolvers<ChatReply>();
    const timer = setTimeout(() => settle({ isCutOff: true }), REPLY_WAIT_MS);
    this.#waiting.set(id, { link, settle });
    this.#send(link, { type: 'chat.request', id, method, args });
    const reply = await promise;
    clearTimeout(timer);
    this.#waiting.delete(id);
    if (reply.isCutOff || reply.problem !== undefined) return reply;
    const { data, error } = CHAT_METHODS[method].result.safeParse(reply.result);
    return error ? { problem: error.message } : { result: data };
  }
}
