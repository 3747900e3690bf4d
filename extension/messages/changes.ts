// What the wrappers, the messenger, the worker and the panel say of a change.
import type { OutsideRequest } from './outside.ts';

/** What a change can put at stake, the gravest first. */
export const RISKS = [
  'pay',
  'delete',
  'signOut',
  'access',
  'stop',
  'run',
  'publish',
  'send',
] as const;
export type Risk = (typeof RISKS)[number];
export type Grade = 'harmless' | 'ordinary' | Risk;

export type Body =
  | { text: string; isCut?: boolean }
  | { fields: [name: string, value: string][]; isCut?: boolean }
  /** It is no text, though it may hold some. A stream has no size. */
  | { bytes: number | undefined; asText?: string };

/** A longer body is judged and shown by its start. */
export const MAX_BODY_CHARS = 1_000_000;

/** What a page is about to send. */
export interface Outgoing {
  /** A `page` is a navigation that no form has made. */
  transport: 'form' | 'page' | 'request' | 'beacon' | 'socket';
  method: string;
  url: string;
  body?: Body;
  /** Its answer may show in a new tab, which no debugger sees in time. */
  mayOpenTab?: boolean;
}

export const SOCKET_METHOD = 'WebSocket';

export function isReading(method: string): boolean {
  return ['GET', 'HEAD', 'OPTIONS'].includes(method);
}

/** `sendFirst` is for a socket's ping, which may overtake what is held, or the server would hang up. */
export type Verdict = 'send' | 'sendFirst' | 'refuse';

/** The events that the wrappers and the messenger exchange on their window, with what each carries. */
export interface WindowEvents {
  /** The messenger cancels it to have the request held. With no messenger, nothing is. */
  claim: Omit<Outgoing, 'body'> & { id: string };
  describe: { id: string; body?: Body };
  /** The page no longer wants it sent. */
  withdraw: { id: string };
  /** With no status, the request failed. */
  outcome: { id: string; status?: number };
  verdict: { id: string; verdict: Verdict };
  /** A timer has been set that may send something at this time. */
  timer: { dueAt: number };
  /** The wrappers cancel it if, of what began `since`, nothing is due by `until` and nothing was asked for after `askedSince`. */
  isIdle: { since: number; askedSince: number; until: number };
  /** The messenger cancels it if what the page does now may follow the agent's input. */
  whose: object;
  outside: { id: string; request: OutsideRequest };
  outsideAnswer: { id: string; isAgents: boolean };
  /** A newer messenger has come, after a reload of the extension. */
  replace: object;
}

export const EVENT_PREFIX = 'dsh-chrome-agent:';

/** False if a listener has cancelled it. */
export function emit<N extends keyof WindowEvents>(name: N, detail: WindowEvents[N]): boolean {
  return dispatchEvent(new CustomEvent(EVENT_PREFIX + name, { detail, cancelable: true }));
}

export function listen<N extends keyof WindowEvents>(
  name: N,
  listener: (detail: WindowEvents[N], event: Event) => void,
  signal?: AbortSignal,
): void {
  const relay = (event: Event): void =>
    listener((event as CustomEvent<WindowEvents[N]>).detail, event);
  addEventListener(EVENT_PREFIX + name, relay, { signal });
}

/** From the messenger to the worker. Each also has `touchedAt`, the time of the frame's last real input. */
export type ChangeMessage =
  | { change: 'ask'; id: string; outgoing: Outgoing; isWaiting: boolean; isLeaving: boolean }
  | { change: 'withdraw'; id: string }
  | { change: 'outcome'; id: string; status?: number }
  | { change: 'outside'; request: OutsideRequest }
  | { change: 'touch' }
  /** A touch that is certainly the person's. */
  | { change: 'interrupt' };

export interface ChangeReply {
  /** The last input to an agent's tab was the person's. */
  isPersonsTurn?: boolean;
  verdict?: Verdict | 'wait';
  /** What the page has asked of Chrome is the agent's doing. */
  isAgents?: boolean;
  /** The page is the person's now, and nothing more is to be held. */
  isOver?: boolean;
}

/** Where the messenger keeps its state, in the world that it shares with the content script. */
export const MESSENGER_ENTRY = 'dshChromeAgentMessenger';

/** A page that is being left can hold nothing, so it is told beforehand what it may send then. */
export type OnLeaving = 'nothing' | 'ordinary' | 'all';

export interface Messenger {
  onLeaving: OnLeaving;
  /** The tab is the person's, and the agent may act in it. */
  isShared: boolean;
  /** The key that the agent is about to press. */
  expectedKey: string | undefined;
  /** When the person last clicked or typed in such a tab. */
  interruptedAt: number;
  start(): void;
  stop(): void;
  /** How many requests the worker has yet to hear of. */
  unheard: number;
  /** When it last let a request go. */
  sentAt: number;
  /** When the last timer that an input has set runs out. */
  dueAt: number;
}
