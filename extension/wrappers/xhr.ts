import { copyOf, describeBody } from './bodies.ts';
import { hold, type Hold } from './holding.ts';
import { absoluteUrl, wrap } from './wrap.ts';

interface Opened {
  method: string;
  url: string;
  isAsync: boolean;
  held?: Hold;
}

/** A request to this fails inside the browser, and the page gets the events of a network error. */
const NOWHERE = 'blob:null/refused';
/** And one to this stays inside the browser, and lasts long enough to be aborted. */
const NOTHING = 'data:,';

export function wrapXhr(): void {
  const { prototype } = XMLHttpRequest;
  const opened = new WeakMap<XMLHttpRequest, Opened>();
  const [open, send] = ['open', 'send'].map((name) => Reflect.get(prototype, name) as () => void);
  const sendTo = (xhr: XMLHttpRequest, url: string): void => {
    Reflect.apply(open as () => void, xhr, ['POST', url]);
    Reflect.apply(send as () => void, xhr, ['-']);
  };
  /** Returns whether anything was held. */
  const withdraw = (xhr: XMLHttpRequest): boolean => {
    const { held } = opened.get(xhr) ?? {};
    opened.delete(xhr);
    held?.withdraw();
    return held !== undefined;
  };

  wrap(prototype, 'open', (xhr: XMLHttpRequest, args: unknown[], original) => {
    withdraw(xhr);
    const [method, url, isAsync] = args;
    opened.set(xhr, {
      method: String(method).toUpperCase(),
      url: absoluteUrl(url),
      isAsync: args.length < 3 || Boolean(isAsync),
    });
    original(...args);
  });

  wrap(prototype, 'abort', (xhr: XMLHttpRequest, _args: [], original) => {
    // Only a request that is under way has abort events.
    if (withdraw(xhr)) sendTo(xhr, NOTHING);
    original();
  });

  wrap(prototype, 'send', (xhr: XMLHttpRequest, [body]: [unknown?], original) => {
    const state = opened.get(xhr);
    if (state?.held) {
      throw new DOMException("The object's state must be OPENED.", 'InvalidStateError');
    }
    // A synchronous request cannot wait. The debugger passes or fails it.
    if (!state?.isAsync || xhr.readyState !== xhr.OPENED) return original(body);
    const { method, url } = state;
    const held = hold({ transport: 'request', method, url }, () => describeBody(body));
    if (!held) return original(body);
    state.held = held;
    const kept = copyOf(body);
    void held.verdict.then((verdict) => {
      if (opened.get(xhr) !== state) return;
      opened.delete(xhr);
      if (verdict === 'refuse') return sendTo(xhr, NOWHERE);
      xhr.addEventListener('loadend', () => held.end(xhr.status || undefined), { once: true });
      original(kept);
    });
  });
}
