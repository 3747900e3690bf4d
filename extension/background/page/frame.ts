import browser from 'webextension-polyfill';
import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError, messageOf } from '../../../bridge/protocol/errors.ts';
import type {
  ContentArgs,
  ContentMethod,
  ContentReply,
  ContentResult,
  MethodsByLevel,
  ReadMethods,
} from '../../messages/content-methods.ts';
import type { Point } from '../../messages/content.ts';
import type { Handle } from '../../view/nodes.ts';
import { assertGranted, isGranted } from '../access/grants.ts';
import type { Need } from '../sessions/tab-use.ts';
import { documentsOf } from '../tabs/documents.ts';
import { portTo } from './content-port.ts';
import { pageIsGone } from './obstacles.ts';
import type { TabAccess } from './page.ts';

export interface FrameFacts {
  frameId: number;
  documentId: string;
  url: string;
  /** Undefined for a document that belongs to no http(s) site. */
  origin: string | undefined;
  parent: Frame | undefined;
}

const SEND = Symbol('send');
const PRESENCE_CHECK_MS = 500;

/** One document in a tab, for the length of a call. All that is read from a page passes here. */
export class Frame {
  readonly frameId: number;
  readonly documentId: string;
  readonly url: string;
  readonly origin: string | undefined;
  readonly parent: Frame | undefined;
  readonly children: Frame[] = [];
  readonly #call: TabAccess;

  constructor(call: TabAccess, facts: FrameFacts) {
    this.#call = call;
    this.frameId = facts.frameId;
    this.documentId = facts.documentId;
    this.url = facts.url;
    this.origin = facts.origin;
    this.parent = facts.parent;
    this.parent?.children.push(this);
  }

  /** A frame inside an ungranted one is out of reach too: its place there cannot be read. */
  get isReadable(): boolean {
    const isOwnGranted = this.origin !== undefined && isGranted(this.#call, this.#need('read'));
    return isOwnGranted && (this.parent?.isReadable ?? true);
  }

  get ancestors(): Frame[] {
    return this.parent ? [this.parent, ...this.parent.ancestors] : [];
  }

  assertGranted(level: Level): void {
    this.#call.signal.throwIfAborted();
    assertGranted(this.#call, this.#need(level));
  }

  ask<M extends keyof ReadMethods>(method: M, args: ContentArgs<M>): Promise<ContentResult<M>> {
    return this[SEND]('read', method, args);
  }

  /** The port is to this document, so a navigation cannot put another site in its place. */
  async [SEND]<M extends ContentMethod>(
    level: Level,
    method: M,
    args: ContentArgs<M>,
  ): Promise<ContentResult<M>> {
    const { session, tab, signal } = this.#call;
    this.assertGranted(level);
    const text = await tab.activity.whilePageResponds(
      this.#send(method, JSON.stringify(args)),
      signal,
    );
    this.assertGranted('read');
    if (this.origin) session.noteRead(this.origin);
    const reply = JSON.parse(text) as ContentReply<M>;
    tab.refs.noteInstance(reply.instance, this.documentId);
    if ('error' in reply) {
      throw new BrowserError('ACTION_FAILED', `The page could not be read: ${reply.error}`);
    }
    return reply.value;
  }

  #need(level: Level): Need {
    if (!this.origin) {
      throw new BrowserError('POLICY_DENIED', 'That frame belongs to no http or https site.');
    }
    return { origin: this.origin, level, tab: this.#call.tab.name };
  }

  #send(method: ContentMethod, args: string): Promise<string> {
    const sending = portTo(this.#call, this.documentId).then(({ remote }) =>
      remote.call(method, args, this.#call.tab.probeEvent),
    );
    return this.#whilePresent(sending).catch((error: unknown) => {
      throw this.#isGone(messageOf(error)) ? pageIsGone() : error;
    });
  }

  /** Chrome also refuses a frame that is turning into its PDF viewer, and that is no failure of the page around it. */
  #isGone(problem: string): boolean {
    return (
      /No (document|frame|tab)|was removed|error page/i.test(problem) ||
      (this.parent !== undefined && /Cannot access/i.test(problem))
    );
  }

  /** A page that goes into the back-forward cache is frozen, and never answers. */
  async #whilePresent<T>(work: Promise<T>): Promise<T> {
    const gone = Promise.withResolvers<never>();
    const tabId = this.#call.tab.id;
    const check = async (): Promise<void> => {
      const frames = await documentsOf(this.#call.tab).catch(() => undefined);
      if (!frames?.some(({ documentId }) => documentId === this.documentId)) {
        gone.reject(pageIsGone());
      }
    };
    const listener = (details: { tabId: number }): void => {
      if (details.tabId === tabId) void check();
    };
    // An error page is never said to have committed.
    const events = [browser.webNavigation.onCommitted, browser.webNavigation.onErrorOccurred];
    for (const event of events) event.addListener(listener);
    // The page may have gone since its frames were listed, and its event with it.
    const timer = setInterval(() => void check(), PRESENCE_CHECK_MS);
    try {
      return await Promise.race([work, gone.promise]);
    } finally {
      clearInterval(timer);
      for (const event of events) event.removeListener(listener);
    }
  }
}

/** Calls a method of any level. Only the gate's own files may import this. */
export function callContent<L extends Level, M extends keyof MethodsByLevel[L] & ContentMethod>(
  frame: Frame,
  level: L,
  method: M,
  args: ContentArgs<M>,
): Promise<ContentResult<M>> {
  return frame[SEND](level, method, args);
}

export interface PageElement {
  frame: Frame;
  handle: Handle;
  /** Where in its frame's viewport the caller pointed. */
  point?: Point;
}
