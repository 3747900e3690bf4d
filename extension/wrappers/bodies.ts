import { wordBytes } from '../../bridge/protocol/bytes.ts';
import { type Body, MAX_BODY_CHARS } from '../messages/changes.ts';
import { sleep } from './wrap.ts';

/** A request's body may be a stream that never ends. */
const READ_WAIT_MS = 1000;

/** By its tag, since it may come from another frame. */
const isA = (value: unknown, type: string): boolean =>
  Object.prototype.toString.call(value) === `[object ${type}]`;

/** A copy that the page cannot change while the request is held. */
export function copyOf<T>(body: T): T {
  if (isA(body, 'URLSearchParams')) return new URLSearchParams(body as URLSearchParams) as T;
  if (isA(body, 'ArrayBuffer')) return (body as ArrayBuffer).slice(0) as T;
  if (ArrayBuffer.isView(body)) {
    return new Uint8Array(body.buffer, body.byteOffset, body.byteLength).slice() as T;
  }
  if (!isA(body, 'FormData')) return body;
  const copy = new FormData();
  for (const [name, value] of body as FormData) copy.append(name, value);
  return copy as T;
}

function describeText(text: string): Body {
  return { text: text.slice(0, MAX_BODY_CHARS), isCut: text.length > MAX_BODY_CHARS };
}

async function describeBlob(blob: Blob): Promise<Body> {
  const text = await blob.slice(0, MAX_BODY_CHARS).text();
  const isBinary = /[^\P{Cc}\s]|\ufffd./su.test(text.slice(0, 2000));
  return isBinary
    ? { bytes: blob.size, asText: text }
    : { text, isCut: blob.size > MAX_BODY_CHARS };
}

function describeFields(entries: FormData | URLSearchParams): Body {
  let room = MAX_BODY_CHARS;
  const fields = [...entries].flatMap(([name, given]): [string, string][] => {
    const value =
      typeof given === 'string' ? given : given.name && `${given.name} (${wordBytes(given.size)})`;
    room -= name.length + Math.min(value.length, MAX_BODY_CHARS / 4);
    return room < 0 ? [] : [[name, value.slice(0, MAX_BODY_CHARS / 4)]];
  });
  return {
    fields,
    isCut: room < 0 || fields.some(([, { length }]) => length === MAX_BODY_CHARS / 4),
  };
}

export function describeBody(body: unknown): Body | undefined | Promise<Body> {
  if (body === undefined || body === null) return undefined;
  if (isA(body, 'FormData') || isA(body, 'URLSearchParams')) {
    return describeFields(body as FormData);
  }
  if (isA(body, 'ReadableStream')) return { bytes: undefined };
  if (
    isA(body, 'Blob') ||
    isA(body, 'File') ||
    isA(body, 'ArrayBuffer') ||
    ArrayBuffer.isView(body)
  ) {
    return describeBlob(new Blob([body as BlobPart]));
  }
  // eslint-disable-next-line @typescript-eslint/no-base-to-string -- The browser sends this very text.
  return describeText(String(body));
}

export function describeRequest(request: Request): Promise<Body | undefined> {
  const isForm = request.headers.get('content-type')?.startsWith('multipart/form-data');
  const copy = request.clone();
  const reading = isForm ? copy.formData() : copy.blob();
  const overdue = sleep(READ_WAIT_MS).then(() => ({ bytes: undefined }));
  return Promise.race([reading.then(describeBody), overdue]);
}
