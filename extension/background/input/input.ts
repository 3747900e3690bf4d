import type { Protocol } from 'devtools-protocol';
import browser from 'webextension-polyfill';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { Chord, Modifier } from '../../../bridge/protocol/keys.ts';
import type { ActMethods, ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { type InputGuard, isObstacle, type Obstacle, type Point } from '../../messages/content.ts';
import { AGENT_TWIST } from '../../messages/persons-input.ts';
import { trafficOf } from '../access/call.ts';
import { consentFor, prolong } from '../access/verdicts.ts';
import { debuggerOf, type TabDebugger } from '../debugger/tab-debugger.ts';
import { callContent, type Frame } from '../page/frame.ts';
import type { ReadablePage } from '../page/page.ts';
import type { InputRecord } from '../sessions/tab-use.ts';
import type { Cause } from '../stores/causes.ts';
import { startHolding } from '../tabs/holding.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { beginCause } from './causes.ts';
import { deliver, type Delivered, type Guard } from './delivery.ts';
import { bitsOf, keyEvents } from './key-events.ts';
import type { ResolvedTarget } from './target.ts';

export type MouseStroke = Omit<Protocol.Input.DispatchMouseEventRequest, 'x' | 'y'>;
/** An obstacle means that the input certainly reached nothing, so it may be sent again. */
export type Attempt = Promise<Obstacle | Delivered>;

/** Runs in the page's world, on an input that is in no document and so out of the content script's reach. */
const TAKE_FILES_FROM_EVENT = `function (type) {
  this.ownerDocument.defaultView.addEventListener(type, (event) => {
    event.preventDefault();
    this.files = event.dataTransfer.files;
    for (const name of ['input', 'change']) this.dispatchEvent(new Event(name, { bubbles: true }));
  }, { once: true });
}`;

/** Well within the time for which a page expects a gesture. */
const MAX_RUN_MS = 2000;

const isMac = browser.runtime.getPlatformInfo().then(({ os }) => os === 'mac');

/** Sends one input that the gate has let through. Only `requestInput` makes one. */
export class Input {
  readonly record: InputRecord;
  readonly #page: ReadablePage;
  readonly #driver: TabDebugger;
  readonly #cause: Cause;

  constructor(page: ReadablePage, record: InputRecord, cause: Cause) {
    this.#cause = cause;
    this.record = record;
    this.#page = page;
    this.#driver = debuggerOf(page.tab);
  }

  /** For an input that goes on after another one, or on another page. */
  async resume(): Promise<void> {
    if (this.#cause.consent) prolong(this.#cause.consent);
    await beginCause(this.#page, this.#cause);
    await updateNetworkRules(this.#page.stores);
  }

  /** A yes to a script holds while it runs, and then for as long as any other. */
  endScript(): void {
    this.#cause.consent &&= consentFor('pay', this.#cause.consent.by);
    trafficOf(this.#page).save();
  }

  ask<M extends keyof ActMethods>(
    frame: Frame,
    method: M,
    args: ContentArgs<M>,
  ): Promise<ContentResult<M>> {
    return callContent(frame, 'act', method, args);
  }

  /** For a change that the content script makes itself: the page's handlers run before it answers. */
  async change<M extends keyof ActMethods>(
    frame: Frame,
    method: M,
    args: ContentArgs<M>,
    underDialog: ContentResult<M>,
  ): Promise<ContentResult<M>> {
    await this.#reclaim();
    try {
      return await this.ask(frame, method, args);
    } catch (error) {
      if (hasCode(error, 'DIALOG_OPEN')) return underDialog;
      throw BrowserError.from(error).with({ outcomeUnknown: true });
    }
  }

  /** Sent together, so that nothing can come between a press and its release. Where they land is not checked. */
  async mouse(point: Point, strokes: MouseStroke[], held: Modifier[] = []): Promise<void> {
    await this.#reclaim();
    const twist = this.#page.tab.record.isShared && AGENT_TWIST;
    const common = { ...point, modifiers: bitsOf(held, await isMac), ...(twist && { twist }) };
    await Promise.all(
      strokes.map((stroke) =>
        this.#real(this.#driver.send('Input.dispatchMouseEvent', { ...stroke, ...common })),
      ),
    );
  }

  mouseOn(target: ResolvedTarget, guard: InputGuard, ...sent: Parameters<Input['mouse']>): Attempt {
    return this.#deliver(target, guard, () => this.mouse(...sent));
  }

  async pressKey(target: ResolvedTarget, chord: Chord): Attempt {
    return this.#keys(target, keyEvents(chord, await isMac));
  }

  /** The page is told of them all at once. Returns how many arrived, before a pause or one that went astray. */
  async typeKeys(
    target: ResolvedTarget,
    keys: string[],
    hasLeft: () => Promise<boolean>,
  ): Promise<number | Obstacle> {
    const run = keys.map((sent) => ({ token: crypto.randomUUID(), sent }));
    const endsBy = Date.now() + MAX_RUN_MS;
    let count = 0;
    try {
      for (const { token, sent } of run) {
        if (count > 0 && (await hasLeft())) break;
        const guard =
          count === 0 ? { token, following: run.slice(1) } : { token, isExpected: true };
        const outcome = await this.#keys(
          target,
          keyEvents({ modifiers: [], key: sent }, await isMac),
          guard,
        );
        if (isObstacle(outcome)) return count || outcome;
        count += 1;
        const { session, tab } = this.#page;
        if (
          session.record.hold ||
          tab.activity.dialog ||
          tab.activity.navigation ||
          Date.now() > endsBy
        ) {
          break;
        }
      }
      return count;
    } finally {
      for (const frame of [target.frame, ...target.frame.ancestors]) {
        await callContent(frame, 'read', 'stopExpecting', {}).catch(() => undefined);
      }
    }
  }

  /** By the editing command and not by Enter, which in a chat box sends the message. */
  startParagraph(target: ResolvedTarget): Attempt {
    return this.#keys(target, [
      { type: 'rawKeyDown', key: 'Unidentified', commands: ['insertParagraph'] },
    ]);
  }

  insertText(target: ResolvedTarget, text: string, { replaces = false } = {}): Attempt {
    return this.#deliver(target, { gesture: 'text', replaces, sent: text }, () =>
      this.#driver.send('Input.insertText', { text }),
    );
  }

  /** Or Chrome would hand an HTML5 drag to the system, and so to the person's own mouse. */
  async withDragsIntercepted(drag: () => Promise<void>): Promise<void> {
    await this.#driver.send('Input.setInterceptDrags', { enabled: true });
    try {
      await drag();
    } finally {
      this.#driver.send('Input.setInterceptDrags', { enabled: false }).catch(() => undefined);
    }
  }

  async dragEvent(event: Protocol.Input.DispatchDragEventRequest): Promise<void> {
    await this.#reclaim();
    return this.#real(this.#driver.send('Input.dispatchDragEvent', event));
  }

  /** Makes the file input behind a picker take the files of an event, and returns that event's name. */
  async connectPicker(backendNodeId: number, sessionId: string | undefined): Promise<string> {
    const eventName = crypto.randomUUID();
    const { object } = await this.#driver.send('DOM.resolveNode', { backendNodeId }, sessionId);
    const listening = {
      objectId: object.objectId,
      functionDeclaration: TAKE_FILES_FROM_EVENT,
      arguments: [{ value: eventName }],
    };
    await this.#driver.send('Runtime.callFunctionOn', listening, sessionId);
    return eventName;
  }

  /** The debugger is told what a tool throws, and the content script only that it did. */
  async watchTools(): Promise<void> {
    await this.#driver.send('WebMCP.enable').catch(() => undefined);
  }

  answerDialog(accept: boolean, promptText: string | undefined): Promise<void> {
    return this.#driver.send('Page.handleJavaScriptDialog', { accept, promptText });
  }

  #keys(
    target: ResolvedTarget,
    events: Protocol.Input.DispatchKeyEventRequest[],
    more: Partial<Guard> = {},
  ): Attempt {
    return this.#deliver(target, { gesture: 'key', sent: events[0]?.key, ...more }, () =>
      this.#real(
        Promise.all(events.map((event) => this.#driver.send('Input.dispatchKeyEvent', event))),
      ),
    );
  }

  async #deliver(target: ResolvedTarget, guard: Guard, send: () => Promise<unknown>): Attempt {
    // First the slow part, if there is one, so that the page is not left to expect the gesture meanwhile.
    await this.#reclaim();
    return deliver(this.#page, target, guard, () => this.#reclaim().then(send));
  }

  /** What follows would otherwise pass as the person's after a touch of theirs, even one that is reported late. */
  async #reclaim(): Promise<void> {
    const traffic = trafficOf(this.#page);
    const wasTouched = traffic.isTouched;
    traffic.state.inputAt = Date.now();
    if (!wasTouched) return;
    traffic.save();
    const { stores, tab, signal } = this.#page;
    await updateNetworkRules(stores);
    if (tab.activity.dialog) return;
    const holding = startHolding(this.#page, this.#cause.target?.documentId);
    await tab.activity.whilePageResponds(holding, signal);
  }

  #real<T>(sending: Promise<T>): Promise<T> {
    return trafficOf(this.#page).whileSendingInput(sending);
  }
}
