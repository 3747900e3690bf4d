// Runs in the page's own world, so it may use nothing from outside this function.

export interface InPageOutcome {
  json?: string;
  thrown?: string;
  isTooLarge?: boolean;
}

export const HELPER_NAMES = [
  '__data',
  '__records',
  '__find',
  '__skeleton',
  '__q',
  '__get',
  '__clickable',
  '__DSH_INPUTS__',
  'setTimeout',
  'setInterval',
  'requestAnimationFrame',
  'fetch',
];

type Script = (...helpers: unknown[]) => Promise<unknown>;

export async function runInPage(
  script: Script,
  channel: string,
  inputs: object,
  maxChars: number,
  stopEvent: string,
): Promise<InPageOutcome> {
  // The script gets timers and a fetch of its own, so that it can be ended and the page kept.
  const stop = new AbortController();
  addEventListener(stopEvent, () => stop.abort(), { once: true });
  const stoppable =
    (start: (...args: never[]) => number, cancel: (id: number) => void) =>
    (...args: never[]): number => {
      if (stop.signal.aborted) return 0;
      const id = start(...args);
      stop.signal.addEventListener('abort', () => cancel(id));
      return id;
    };
  const stoppableFetch: typeof fetch = (input, init) => {
    const own = init?.signal ?? (input instanceof Request ? input.signal : stop.signal);
    return fetch(input, { ...init, signal: AbortSignal.any([stop.signal, own]) });
  };

  const ask = (name: string, on: unknown, ...args: unknown[]): unknown => {
    const elements: unknown[] = [];
    let answer = '{"error": "That element is not in the page."}';
    const listening = new AbortController();
    const options = { capture: true, signal: listening.signal };
    addEventListener(
      `${channel}:element`,
      (event) => elements.push(event.composedPath()[0]),
      options,
    );
    addEventListener(
      `${channel}:answer`,
      (event) => (answer = (event as CustomEvent<string>).detail),
      options,
    );
    const detail = JSON.stringify([name, ...args]);
    ((on ?? window) as EventTarget).dispatchEvent(
      new CustomEvent(channel, { detail, composed: true }),
    );
    listening.abort();
    const revive = (_key: string, value: Record<string, unknown> | null): unknown =>
      value?.[channel] ? elements.shift() : value;
    const { value, error } = JSON.parse(answer, revive) as { value: unknown; error?: string };
    if (error) throw new Error(error);
    return value;
  };
  const byRef = (ref: unknown): unknown =>
    ask(
      'byRef',
      undefined,
      Number(String((ref as { ref?: number }).ref ?? (ref as string)).replace(/\D/g, '')),
    );
  const elementOf = (given: unknown): unknown => {
    if (typeof given === 'number') return byRef(given);
    if (typeof given !== 'string') return given;
    const found = document.querySelector(given);
    if (!found) throw new Error(`Nothing matches ${given}.`);
    return found;
  };
  const helpers = [
    (type?: string) => ask('data', undefined, type),
    (anchor?: unknown) => ask('records', elementOf(anchor)),
    (pattern: RegExp | string, tag?: string, scope?: unknown) => {
      const { source, flags } = typeof pattern === 'string' ? new RegExp(pattern, 'i') : pattern;
      return ask('find', elementOf(scope), source, flags, tag);
    },
    (element?: unknown, depth = 4) => ask('skeleton', elementOf(element), depth),
    byRef,
    byRef,
    (element: unknown) => ask('clickable', elementOf(element)),
    inputs,
    stoppable(setTimeout, clearTimeout),
    stoppable(setInterval, clearInterval),
    stoppable(requestAnimationFrame, cancelAnimationFrame),
    stoppableFetch,
  ];

  const tooLarge = new RangeError();
  let room = maxChars;
  const ancestors = new Set<unknown>();
  const plainObject = (value: object): unknown => {
    const { nodeType, toJSON } = value as Partial<Node & Date>;
    if (nodeType === Node.ELEMENT_NODE && 'localName' in value) {
      const { isConnected, localName, ownerDocument, textContent } = value as Element;
      const known =
        isConnected && ownerDocument === document ? (ask('describe', value) as object) : {};
      return {
        ...known,
        tag: localName,
        text: textContent.replace(/\s+/g, ' ').trim().slice(0, 100),
      };
    }
    if (value instanceof Node) return value.nodeValue ?? `[${value.nodeName}]`;
    if (value instanceof Window) return '[Window]';
    if (value instanceof Error) return { name: value.name, message: value.message };
    if (value instanceof RegExp) return String(value);
    if (typeof toJSON === 'function' && !Array.isArray(value)) return plain(toJSON.call(value));
    const isMap = value instanceof Map && [...value.keys()].every((key) => typeof key === 'string');
    if (!isMap && Symbol.iterator in value) {
      return Array.from(value as Iterable<unknown>, (item) => plain(item));
    }
    if (isMap) return plain(Object.fromEntries(value as Map<string, unknown>));
    const entries = Object.entries(value);
    // The platform's objects, such as a Response, keep their values on the prototype.
    for (const key in entries.length === 0 ? value : {}) {
      const field: unknown = Reflect.get(value, key);
      if (field !== null && !['function', 'object'].includes(typeof field)) {
        entries.push([key, field]);
      }
    }
    return Object.fromEntries(entries.map(([key, field]) => [key, plain(field)]));
  };
  const plain = (value: unknown): unknown => {
    room -= typeof value === 'string' ? value.length + 2 : 2;
    if (room < 0) throw tooLarge;
    if (typeof value === 'function') return `[Function ${value.name}]`;
    if (typeof value === 'bigint') return `${value}n`;
    if (typeof value === 'symbol' || (typeof value === 'number' && !Number.isFinite(value))) {
      return String(value);
    }
    if (typeof value !== 'object' || value === null) return value;
    if (ancestors.has(value)) return '[Circular]';
    ancestors.add(value);
    try {
      return plainObject(value);
    } catch (error) {
      if (error === tooLarge) throw error;
      return '[Unreadable]';
    } finally {
      ancestors.delete(value);
    }
  };

  try {
    const json = JSON.stringify(plain(await script(...helpers))) as string | undefined;
    return (json?.length ?? 0) > maxChars ? { isTooLarge: true } : { json };
  } catch (error) {
    if (error === tooLarge) return { isTooLarge: true };
    const { name, message } = (error ?? {}) as Partial<Error>;
    return {
      thrown:
        name && message !== undefined
          ? `${name}: ${message}`
          : (JSON.stringify(plain(error)) ?? 'undefined'),
    };
  }
}
