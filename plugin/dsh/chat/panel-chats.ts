// Answers the side panel's requests. Each names a chat of the sender's own profile, and no other session.
import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';
import type { AgentConnection, LinkedBrowser } from '../../../bridge/agent-connection.ts';
import {
  CHAT_METHODS,
  type ChatArgs,
  type ChatHostInfo,
  type ChatMethod,
  type ChatRequest,
  type ChatResult,
} from '../../../bridge/protocol/chat.ts';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { checkQuote } from '../../evidence/quotes.ts';
import type { Chats } from '../chats.ts';
import { NO_PROGRAM } from '../web-contract.ts';
import type { ChatHost } from './host.ts';
import { markOf, panelChatOf, sessionIdOf } from './ids.ts';
import { OpenChats } from './open-chats.ts';
import { contextFor } from './page-context.ts';

const MAX_LISTED = 200;

type Handlers = {
  [M in ChatMethod]: (
    host: ChatHost,
    args: ChatArgs<M>,
    browserId: string,
  ) => Promise<ChatResult<M>>;
};

export class PanelChats {
  readonly open: OpenChats;
  readonly #connection: AgentConnection;
  readonly #chats: Chats;
  #host: ChatHost | undefined;
  #info: Omit<ChatHostInfo, 'isUsable'> | undefined;
  /** For each browser's link, what it has been told over which link of ours. */
  #greeted = new Map<string, string>();

  constructor(
    connection: AgentConnection,
    chats: Chats,
    actionOf: (tool: string) => string | undefined,
  ) {
    this.#connection = connection;
    this.#chats = chats;
    this.open = new OpenChats(
      (session) => ({ actionOf, rowOf: (callId) => chats.rowOf(session, callId) }),
      (session, event) => {
        const { profileMark } = panelChatOf(session) ?? {};
        const browser = connection.browsers.findLast(({ peer }) => markOf(peer.id) === profileMark);
        if (browser) connection.send(browser, event);
      },
    );
    this.open.onHeard = (session, message) => chats.noteHeard(session, message);
    chats.onRow = (session, callId) => this.open.onRow(session, callId);
    connection.onChatRequest = (sender, request) => void this.#reply(sender, request);
    connection.changes.subscribe(() => this.#greet());
  }

  setHost(host: ChatHost | undefined): void {
    this.#host = host;
    this.#greet();
  }

  /** Until then no browser is told of a chat here. */
  announce(info: Omit<ChatHostInfo, 'isUsable'>): void {
    this.#info = info;
    this.#greet();
  }

  #greet(): void {
    const { browsers, linkedAt } = this.#connection;
    if (!this.#info) return;
    const host = { ...this.#info, isUsable: this.#host !== undefined };
    const news = JSON.stringify([host, linkedAt]);
    for (const browser of browsers) {
      if (this.#greeted.get(browser.link) !== news) {
        this.#connection.send(browser, { type: 'chat.hello', host });
      }
    }
    this.#greeted = new Map(browsers.map(({ link }) => [link, news]));
  }

  async #reply(sender: LinkedBrowser, { id, method, args }: ChatRequest): Promise<void> {
    const run = async (): Promise<unknown> => {
      const parsed = CHAT_METHODS[method].args.safeParse(args);
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error));
      if (!this.#host) throw new Error('This DSH has no service for chats that is known here.');
      return this.#handlers[method](this.#host, parsed.data as never, sender.peer.id);
    };
    const outcome = await run().then(
      (result) => ({ result }),
      (error: unknown) => ({ problem: messageOf(error) }),
    );
    this.#connection.send(sender, { type: 'chat.reply', id, ...outcome });
  }

  readonly #handlers: Handlers = {
    status: async (host) => ({ hasKey: await host.hasKey() }),

    async list(host, _args, browserId) {
      const chats = (await host.list()).flatMap((session) => {
        const { chat, profileMark } = panelChatOf(session.id) ?? {};
        return chat && profileMark === markOf(browserId) ? { ...session, id: chat } : [];
      });
      return { chats: chats.sort((a, b) => b.updatedAt - a.updatedAt).slice(0, MAX_LISTED) };
    },

    history: async (host, { chat }, browserId) => {
      const session = sessionIdOf(browserId, chat);
      const open = await this.open.open(host, session);
      return {
        seq: open.seq,
        items: [...open.transcript.items.values()],
        state: this.open.stateOf(session, open),
      };
    },

    send: async (host, args, browserId) => {
      const { id, text, timeZone } = args;
      const session = sessionIdOf(browserId, args.chat);
      const { transcript, inTurn, taken } = await this.open.open(host, session);
      await inTurn(async () => {
        if (taken.has(id) || transcript.items.has(id)) return;
        const conversation = await host.open(session);
        const sessionOf = (): ReturnType<Chats['sessionFor']> =>
          this.#chats.sessionFor(session, conversation);
        const context = await contextFor(args, sessionOf, conversation, host.isRunning(session));
        await host.prompt(session, { id, text, timeZone, context });
        taken.add(id);
        // The model would hear nothing until it had its answer.
        await this.open.questionIn(session)?.answer(undefined);
      });
      return {};
    },

    stop: async (host, { chat }, browserId) => {
      const session = sessionIdOf(browserId, chat);
      const { inTurn } = await this.open.open(host, session);
      await inTurn(() => host.stop(session));
      return {};
    },

    answer: async (_host, { chat, question: id, answers }, browserId) => {
      const question = this.open.questionIn(sessionIdOf(browserId, chat));
      if (question?.id === id) await question.answer(answers);
      return {};
    },

    check: async (host, { chat, url, quote }, browserId) => {
      const session = sessionIdOf(browserId, chat);
      const { transcript } = await this.open.open(host, session);
      const selections = [...transcript.items.values()].flatMap((item) =>
        item.kind === 'prompt' && item.selection?.url ? item.selection : [],
      );
      return checkQuote(await this.#chats.archiveOf(session), url, quote, selections);
    },

    journal: (_host, { chat }, browserId) => {
      const { entries = [] } = this.#chats.sessionOf(sessionIdOf(browserId, chat))?.journal ?? {};
      return Promise.resolve({ entries });
    },

    openFile: async (host, { chat, path, isFolder }, browserId) => {
      const { transcript } = await this.open.open(host, sessionIdOf(browserId, chat));
      const isSaved = [...transcript.items.values()].some(
        (item) => item.kind === 'step' && item.files?.includes(path),
      );
      if (!isSaved) throw new Error('This chat has saved no such file.');
      if (!existsSync(path)) return { isMissing: true };
      await host.openPath(isFolder || !NO_PROGRAM.test(path) ? dirname(path) : path);
      return {};
    },
  };
}
