import type {
  Body,
  CapturedRequest,
  MessageList,
  RequestList,
} from '../../../bridge/protocol/inspection.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { untrustedText } from '../shared/observation-text.ts';

const MAX_LIST_CHARS = 7000;
const MAX_BODY_CHARS = 2500;

/** The newest that fit, and a line on the rest. */
function wordList(
  what: string,
  lines: string[],
  { total, dropped }: Omit<RequestList, 'requests'>,
): string {
  let room = MAX_LIST_CHARS;
  const fitting = lines.slice(lines.findLastIndex((line) => (room -= line.length + 1) < 0) + 1);
  return [
    `${what}: ${total}${fitting.length < total ? `, of which the last ${fitting.length} follow` : ''}.`,
    ...(dropped > 0 ? [`${dropped} older ones were dropped for lack of room.`] : []),
    ...untrustedText(...fitting),
  ].join('\n');
}

export function wordMessages(list: MessageList): string {
  const lines = list.messages.map(
    ({ level, text, source }) => `${level}: ${text}${source ? ` (${source})` : ''}`,
  );
  return wordList('Messages', lines, list);
}

function summaryOf({ id, method, url, type, status, error, durationMs }: CapturedRequest): string {
  const outcome = [status, error].filter(Boolean).join(' ') || 'pending';
  return `id ${id}: ${method} ${shorten(url, 300)} ${outcome} ${type}${durationMs === undefined ? '' : ` ${durationMs} ms`}`;
}

export function isBodyLong({ requestBody, responseBody }: CapturedRequest): boolean {
  return (
    (requestBody?.text?.length ?? 0) > MAX_BODY_CHARS / 2 ||
    (responseBody?.text?.length ?? 0) > MAX_BODY_CHARS * 2
  );
}

function detailOf(request: CapturedRequest): string {
  const headers = (title: string, all: Record<string, string> = {}): string[] => {
    const telling = Object.entries(all).filter(
      ([name]) => !/^(sec-|:|accept-encoding|connection|keep-alive)/.test(name),
    );
    return telling.length > 0
      ? [
          `${title}: ${shorten(telling.map(([name, value]) => `${name}: ${shorten(value, 150)}`).join(' | '), 800)}`,
        ]
      : [];
  };
  const body = (
    title: string,
    { text, omitted }: Body = {},
    maxChars = MAX_BODY_CHARS / 2,
  ): string[] =>
    (text ?? omitted)
      ? [`${title}${omitted ? ` (${omitted})` : ''}: ${shorten(text ?? '', maxChars)}`]
      : [];
  return [
    summaryOf(request),
    ...headers('Request headers', request.requestHeaders),
    ...body('Request body', request.requestBody),
    ...headers('Response headers', request.responseHeaders),
    ...body('Response body', request.responseBody, MAX_BODY_CHARS * 2),
  ].join('\n');
}

export function wordRequests(list: RequestList & { path?: string }): string {
  const { requests, total, dropped, path } = list;
  const [only] = requests;
  if (path && !only) {
    return `Saved ${total} requests as ${path}${dropped > 0 ? `\n${dropped} older ones were dropped.` : ''}`;
  }
  const isDetailed = requests.length === 1 && only?.requestHeaders;
  const text = isDetailed
    ? untrustedText(detailOf(only)).join('\n')
    : wordList(
        'Requests',
        requests.map((each) => (each.responseBody ? detailOf(each) : summaryOf(each))),
        list,
      );
  return path
    ? `${text}\nThe bodies are shortened here. Up to maxBodyChars of each is in ${path}`
    : text;
}
