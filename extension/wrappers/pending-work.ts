// Knows whether the page has anything under way, so that a step does not have to wait to find out.
import { keepNewest } from '../../bridge/protocol/bounded.ts';
import { listen } from '../messages/changes.ts';
import { wrap } from './wrap.ts';

const MAX_ASKS = 20;
/** A page may replace it. */
const now = Date.now;

/** After any of these something happens later, and no timer shows it. The debugger sees to requests. */
const ASKING_METHODS = {
  Blob: 'text arrayBuffer bytes',
  BroadcastChannel: 'postMessage',
  CacheStorage: 'open match',
  Clipboard: 'read readText write writeText',
  Document: 'startViewTransition',
  Element: 'scroll scrollBy scrollIntoView scrollTo requestFullscreen',
  FileReader: 'readAsArrayBuffer readAsDataURL readAsText',
  History: 'back forward go',
  HTMLCanvasElement: 'toBlob',
  HTMLElement: 'click',
  HTMLFormElement: 'submit',
  IDBDatabase: 'transaction',
  IDBFactory: 'open',
  LockManager: 'request',
  Scheduler: 'postTask yield',
  ServiceWorker: 'postMessage',
  SubtleCrypto: 'decrypt deriveBits deriveKey digest encrypt generateKey importKey sign verify',
  WebSocket: 'send',
  Worker: 'postMessage',
};
const ASKING_FUNCTIONS = 'close open print requestIdleCallback scroll scrollBy scrollTo';
/** Chrome scrolls, submits or opens something after these, and one message often leads to another. */
const ASKING_EVENTS = ['wheel', 'keydown', 'submit', 'auxclick', 'drop', 'message'];

/** `beganAt` is when the first callback of its chain was set. A clock's began before the input. */
interface Work {
  beganAt: number;
  at: number;
}

const timers = new Map<number, Work>();
const frames = new Map<number, Work>();
/** By the port that is to get a message, or else under one key. */
const asks = new Map<unknown, Work & { count: number }>();
let running: Work | undefined;

const newWork = (delayMs = 0): Work => ({
  beganAt: running?.beganAt ?? now(),
  at: now() + delayMs,
});

function noteAsk(key: unknown = 'other'): void {
  const [earlier, work] = [asks.get(key), newWork()];
  const newest = earlier && earlier.beganAt > work.beganAt ? earlier : work;
  asks.delete(key);
  keepNewest(asks.set(key, { ...newest, count: (earlier?.count ?? 0) + 1 }), MAX_ASKS);
}

function trackCallbacks(set: string, clear: string, pending: Map<number, Work>): void {
  wrap(
    window,
    set,
    (_self, [callback, ...rest]: unknown[], original: (...args: unknown[]) => number) => {
      if (typeof callback !== 'function') {
        noteAsk();
        return original(callback, ...rest);
      }
      const delayMs = Number(rest[0]) || 0;
      const work = newWork(delayMs);
      const id = original(
        function (this: unknown, ...args: unknown[]): unknown {
          if (set === 'setInterval') work.at = now() + delayMs;
          else pending.delete(id);
          running = work;
          try {
            return Reflect.apply(callback, this, args) as unknown;
          } finally {
            // What awaited this callback goes on first, as part of its chain.
            queueMicrotask(() => (running = undefined));
          }
        },
        ...rest,
      );
      pending.set(id, work);
      return id;
    },
  );
  wrap(window, clear, (_self, args: [number], original) => {
    pending.delete(Number(args[0]));
    return original(...args);
  });
}

/** React schedules its work by messages to itself. Those are over as soon as they arrive. */
function trackMessages(): void {
  const receivers = new WeakMap<MessagePort, MessagePort>();
  const connect = (sender: MessagePort, receiver: MessagePort): void => {
    receivers.set(sender, receiver);
    receiver.addEventListener('message', () => {
      const ask = asks.get(receiver);
      if (ask && (ask.count -= 1) === 0) asks.delete(receiver);
    });
  };
  wrap(MessagePort.prototype, 'postMessage', (port: MessagePort, args, original) => {
    noteAsk(receivers.get(port));
    return original(...args);
  });
  window.MessageChannel = new Proxy(MessageChannel, {
    construct(...given): MessageChannel {
      const channel = Reflect.construct(...given) as MessageChannel;
      connect(channel.port1, channel.port2);
      connect(channel.port2, channel.port1);
      return channel;
    },
  });
}

function trackAsks(): void {
  const owners = Object.entries(ASKING_METHODS).map(([name, methods]): [object, string] => [
    // Some exist only in a secure context.
    (Reflect.get(window, name) as { prototype: object } | undefined)?.prototype ?? {},
    methods,
  ]);
  for (const [owner, methods] of [...owners, [window, ASKING_FUNCTIONS] as const]) {
    for (const name of methods.split(' ').filter((each) => each in owner)) {
      wrap(owner, name, (_self, args, original) => {
        noteAsk();
        return original(...args);
      });
    }
  }
  const options = { capture: true, passive: true };
  for (const type of ASKING_EVENTS) addEventListener(type, () => noteAsk(), options);
  const isOnLink = (event: Event): boolean =>
    event.composedPath().some((node) => node instanceof Element && node.matches(':any-link'));
  addEventListener('click', (event) => isOnLink(event) && noteAsk(), options);
  navigation.addEventListener('navigate', () => noteAsk());
}

export function trackPendingWork(): void {
  // A script that has run already may have kept the functions as they were, so nothing could be ruled out.
  if (document.scripts.length > 0) return;
  trackCallbacks('setTimeout', 'clearTimeout', timers);
  trackCallbacks('setInterval', 'clearInterval', timers);
  trackCallbacks('requestAnimationFrame', 'cancelAnimationFrame', frames);
  trackMessages();
  trackAsks();
  listen('isIdle', ({ since, askedSince, until }, event) => {
    const isNew = ({ beganAt }: Work): boolean => beganAt >= since;
    const isBusy =
      [...timers.values(), ...frames.values()].some((work) => isNew(work) && work.at <= until) ||
      asks.values().some((ask) => isNew(ask) && ask.at >= askedSince);
    if (!isBusy) event.preventDefault();
  });
}
