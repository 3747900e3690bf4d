import { createBirpc } from 'birpc';
import browser from 'webextension-polyfill';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import {
  PANEL_PAGE,
  type PanelFunctions,
  type Topic,
  type WorkerFunctions,
} from '../../messages/panel.ts';
import { readReceipt } from '../runs/run-parts.ts';
import { previewTable } from '../runs/tables.ts';
import type { Stores } from '../stores/stores.ts';
import { forwardChatCall } from './chat-commands.ts';
import { CardNotifier } from './notifications.ts';
import { decide } from './panel-commands.ts';
import { topicSources, type TopicSources } from './panel-topics.ts';
import type { RecipeCommands } from './recipe-commands.ts';
import type { RelayConnection } from './relay-connection.ts';

/** Changes that come together go out as one. */
const PUBLISH_AFTER_MS = 30;

interface OpenPanel {
  remote: PanelFunctions;
  /** For each topic that it subscribes to, the JSON that it was last sent. */
  sent: Map<Topic, string>;
}

/** The worker's end of each open panel. */
export class PanelPorts {
  readonly #stores: Stores;
  readonly #connection: RelayConnection;
  readonly #recipes: RecipeCommands;
  readonly #sources: TopicSources;
  readonly #notifier = new CardNotifier();
  readonly #panels = new Set<OpenPanel>();
  readonly #due = new Set<Topic>();

  constructor(stores: Stores, connection: RelayConnection, recipes: RecipeCommands) {
    this.#recipes = recipes;
    this.#stores = stores;
    this.#connection = connection;
    this.#sources = topicSources(stores, connection, recipes.recorder);
    connection.chatHosts.onEvent = (host, event) => {
      for (const { remote } of this.#panels) remote.chatEvent(host, event);
    };
  }

  /** Once the stores are loaded. */
  start(): void {
    for (const [topic, { changes }] of Object.entries(this.#sources)) {
      for (const each of changes) each.subscribe(() => this.#publishSoon(topic as Topic));
    }
    this.#publishSoon('cards');
  }

  connect(port: browser.Runtime.Port, ready: Promise<void>): void {
    // A content script can connect too, and lives in a page's process. It decides and prompts nothing.
    if (port.sender?.url !== browser.runtime.getURL(PANEL_PAGE)) return port.disconnect();
    const sent: OpenPanel['sent'] = new Map();
    const functions: WorkerFunctions = {
      decide: (command) =>
        ready
          .then(() => decide(this.#stores, this.#connection, this.#recipes, command))
          .then(
            () => ({}),
            (error: unknown) => ({ problem: messageOf(error) }),
          ),
      chat: (call) =>
        ready.then(() => forwardChatCall(this.#stores, this.#connection.chatHosts, call)),
      readTask: (id) => ready.then(() => readReceipt(this.#stores, id)),
      readRun: (id) => ready.then(() => this.#recipes.readRun(id)),
      previewTable: (table) => ready.then(() => previewTable(this.#stores, table)),
      subscribe: (topic) => {
        sent.set(topic, '');
        void ready.then(() => this.#publishSoon(topic));
      },
    };
    const remote = createBirpc<PanelFunctions, WorkerFunctions>(functions, {
      // A panel may have shut while its command ran.
      post: (data) => this.#panels.has(panel) && port.postMessage(data),
      on: (listener) => port.onMessage.addListener(listener),
      eventNames: ['publish', 'chatEvent'],
    });
    const panel: OpenPanel = { sent, remote };
    this.#panels.add(panel);
    this.#stores.panel.update({ isOpen: true });
    port.onDisconnect.addListener(() => {
      this.#panels.delete(panel);
      this.#stores.panel.update({ isOpen: this.#panels.size > 0 });
      void ready.then(() => this.#publishSoon('cards'));
    });
  }

  #publishSoon(topic: Topic): void {
    if (this.#due.size === 0) setTimeout(() => this.#publish(), PUBLISH_AFTER_MS);
    this.#due.add(topic);
  }

  #publish(): void {
    const topics = [...this.#due];
    this.#due.clear();
    for (const topic of topics) {
      const subscribers = [...this.#panels].filter(({ sent }) => sent.has(topic));
      if (subscribers.length === 0) continue;
      const value = this.#sources[topic].read();
      const json = JSON.stringify(value);
      for (const panel of subscribers.filter(({ sent }) => sent.get(topic) !== json)) {
        panel.sent.set(topic, json);
        panel.remote.publish(topic, value);
      }
    }
    if (topics.includes('cards')) {
      void this.#notifier.update(this.#stores.cards.all, this.#panels.size > 0);
    }
  }
}
