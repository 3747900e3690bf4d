import type { Protocol } from 'devtools-protocol';
import type { ConsoleMessage } from '../../../bridge/protocol/inspection.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { RingBuffer } from './ring-buffer.ts';

const MAX_MESSAGE_CHARS = 2000;
const MAX_STACK_LINES = 4;
const LEVELS: Record<string, ConsoleMessage['level']> = {
  debug: 'debug',
  info: 'info',
  warning: 'warning',
  error: 'error',
  assert: 'error',
};

export interface LoggedMessage extends ConsoleMessage {
  origins: (string | undefined)[];
  isRead?: boolean;
}

function printPreview({ subtype, properties, overflow }: Protocol.Runtime.ObjectPreview): string {
  const parts = properties.map(({ name, type, value = type }) => {
    // Chrome cuts the middle out of a long text, and half a secret could not be masked.
    const shown = type === 'string' ? JSON.stringify(value.replace(/\S*…\S*/, '…')) : value;
    return subtype === 'array' ? shown : `${name}: ${shown}`;
  });
  const inside = [...parts, ...(overflow ? ['…'] : [])].join(', ');
  return subtype === 'array' ? `[${inside}]` : `{${inside}}`;
}

function printValue({
  type,
  subtype,
  value,
  description,
  preview,
}: Protocol.Runtime.RemoteObject): string {
  if (preview && (!subtype || subtype === 'array')) return printPreview(preview);
  if (subtype === 'error') {
    return description?.split('\n').slice(0, MAX_STACK_LINES).join('\n') ?? '';
  }
  return description ?? (type === 'undefined' ? type : String(value));
}

/** As the console does it: `%s` and its like take the next argument, and `%c` a style. */
function printArguments(args: Protocol.Runtime.RemoteObject[]): string {
  const [first = '', ...rest] = args.map(printValue);
  const filled = first.replace(/%[sdifoOc]/g, (slot) => {
    const value = rest.shift() ?? slot;
    return slot === '%c' ? '' : value;
  });
  return [filled, ...rest].join(' ');
}

function printException({ text, exception }: Protocol.Runtime.ExceptionDetails): string {
  return exception
    ? `${text.replace(/^(Uncaught( \(in promise\))?).*/s, '$1')} ${printValue(exception)}`
    : text;
}

function sourceOf({
  url,
  lineNumber = 0,
  columnNumber = 0,
}: Partial<Protocol.Runtime.CallFrame> = {}): string | undefined {
  return url ? `${shorten(url, 300)}:${lineNumber + 1}:${columnNumber + 1}` : undefined;
}

export class ConsoleLog {
  readonly ring = new RingBuffer<LoggedMessage>();
  /** Chrome tells a page's messages again at each attachment. Those up to this time are known. */
  #knownUntil = 0;
  #latest = 0;

  noteAttaching(): void {
    this.#knownUntil = this.#latest;
  }

  record(
    event: Protocol.Runtime.ConsoleAPICalledEvent | Protocol.Runtime.ExceptionThrownEvent,
    origins: LoggedMessage['origins'],
    capacity: number,
  ): void {
    const at = event.timestamp;
    if (at <= this.#knownUntil) return;
    this.#latest = Math.max(this.#latest, at);
    const isCall = 'args' in event;
    const text = isCall ? printArguments(event.args) : printException(event.exceptionDetails);
    this.ring.add(
      {
        level: isCall ? (LEVELS[event.type] ?? 'log') : 'error',
        // A copy, since a slice would keep the whole text alive.
        text: structuredClone(shorten(text, MAX_MESSAGE_CHARS)),
        source: sourceOf(isCall ? event.stackTrace?.callFrames[0] : event.exceptionDetails),
        at,
        origins,
      },
      capacity,
    );
  }
}
