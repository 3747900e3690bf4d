import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { wordBytes } from '../../../bridge/protocol/files.ts';
import {
  type Body,
  type CapturedRequest,
  type RequestList,
  requestSchema,
} from '../../../bridge/protocol/inspection.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { fromBase64 } from '../../view/base64.ts';
import type { PageCall } from '../access/call.ts';
import { requireSite } from '../access/grants.ts';
import { MAX_BODY_BYTES } from '../debugger/tab-debugger.ts';
import { grantedAmong, mayShowAnswer, prepareToShow } from '../page/log-visibility.ts';
import { hasFailed, type LoggedRequest } from '../sessions/request-log.ts';

type Args = OperationArgs<'page.requests'>;

const DEFAULT_LIMIT = 50;
const TEXTUAL = /^text\/|json|xml|javascript|urlencoded|graphql/;
/** Of all the bodies in one answer. */
const MAX_TOTAL_CHARS = 8_000_000;
/** Masking must see a secret whole, also one that the cut would halve. */
const MASKING_MARGIN = 5000;

function urlOf({ session }: PageCall, { url }: LoggedRequest): string {
  return session.secrets.mask(maskUrl(url));
}

function matching(
  call: PageCall,
  { urlContains, type, method, status, failed, id }: Args,
): LoggedRequest[] {
  const types = /^(xhr|fetch)$/i.test(type ?? '') ? ['xhr', 'fetch'] : [type?.toLowerCase()];
  const statusStart = String(status ?? '').replace(/x/gi, '');
  return grantedAmong(call, call.tab.recorder.requests.ring.items).filter(
    (entry) =>
      (id === undefined || entry.id === id) &&
      (!type || types.includes(entry.type)) &&
      (!method || entry.method === method.toUpperCase()) &&
      String(entry.status ?? '').startsWith(statusStart) &&
      (failed === undefined || hasFailed(entry) === failed) &&
      (!urlContains || urlOf(call, entry).includes(urlContains)),
  );
}

/** One that the last action began counts, even if it was answered before this call. */
async function awaitAnswer(call: PageCall, args: Args, timeoutMs: number): Promise<LoggedRequest> {
  const { requests, actedAt } = call.tab.recorder;
  const isFresh = (entry: LoggedRequest): boolean =>
    args.id !== undefined || (entry.startedAt >= actedAt && !entry.isAwaited);
  const answered = (): LoggedRequest | undefined =>
    matching(call, args).find(
      (entry) =>
        entry.durationMs !== undefined &&
        !entry.isRedirect &&
        entry.type !== 'preflight' &&
        isFresh(entry),
    );
  await requests.changes.until(() => answered() !== undefined, timeoutMs, call.signal);
  const entry = answered();
  if (entry) return Object.assign(entry, { isAwaited: true });
  throw new BrowserError('DEADLINE', `No such request was answered within ${timeoutMs} ms.`, {
    hint: 'List the requests with no filter, to see what the page has asked for.',
  });
}

function bodyOf({ session }: PageCall, text: string): Body {
  const { maxBodyChars } = session.capture;
  const masked = session.secrets.mask(text.slice(0, maxBodyChars + MASKING_MARGIN));
  const omitted =
    text.length > maxBodyChars ? `cut at ${maxBodyChars} characters (maxBodyChars)` : undefined;
  return { text: masked.slice(0, maxBodyChars).toWellFormed(), omitted };
}

async function responseOf(call: PageCall, entry: LoggedRequest): Promise<Body | undefined> {
  const { requestId, sessionId, mediaType = '', bytes = 0 } = entry;
  if (entry.isRedirect || entry.error || entry.status === 204) return undefined;
  if (!mayShowAnswer(call, entry, 'script')) {
    return { omitted: 'it is from another site, which is not granted that' };
  }
  if (entry.durationMs === undefined) return { omitted: 'it is still arriving' };
  if (!TEXTUAL.test(mediaType)) return { omitted: 'it is not text' };
  try {
    const asking = call.tab.debugger.send('Network.getResponseBody', { requestId }, sessionId);
    const { body, base64Encoded } = await call.tab.activity.whilePageResponds(asking, call.signal);
    return bodyOf(call, base64Encoded ? new TextDecoder().decode(fromBase64(body)) : body);
  } catch {
    call.signal.throwIfAborted();
    const limit = `over ${wordBytes(MAX_BODY_BYTES)}`;
    return {
      omitted: `it was dropped: ${bytes > MAX_BODY_BYTES ? `it is ${limit}` : `it is from an earlier page, old, or ${limit}`}`,
    };
  }
}

async function bodiesOf(
  call: PageCall,
  entry: LoggedRequest,
): Promise<Pick<CapturedRequest, 'requestBody' | 'responseBody'>> {
  const mayRead = (): boolean => grantedAmong(call, [entry], 'script').length > 0;
  const responseBody = mayRead() ? await responseOf(call, entry) : undefined;
  if (!mayRead()) {
    return {
      responseBody: { omitted: 'bodies need the script level, which bodies: true asks for' },
    };
  }
  const { postData, hasPostData } = entry;
  const missing = hasPostData ? { omitted: 'it is a file, or too large' } : undefined;
  return { requestBody: postData === undefined ? missing : bodyOf(call, postData), responseBody };
}

function shown(call: PageCall, entry: LoggedRequest, withHeaders: boolean): CapturedRequest {
  const masked = (headers = {}): Record<string, string> | undefined =>
    withHeaders
      ? Object.fromEntries(
          Object.entries<string>(headers).map(([name, value]) => [
            name,
            call.session.secrets.mask(value),
          ]),
        )
      : undefined;
  return {
    ...requestSchema.parse(entry),
    url: urlOf(call, entry),
    requestHeaders: masked(entry.requestHeaders),
    responseHeaders: masked(mayShowAnswer(call, entry, 'read') ? entry.responseHeaders : {}),
  };
}

export async function readRequests(args: Args, call: PageCall): Promise<RequestList> {
  const { id, waitTimeoutMs, har, bodies } = args;
  const log = call.tab.recorder.requests;
  await prepareToShow(call, []);
  const found = waitTimeoutMs
    ? [await awaitAnswer(call, args, waitTimeoutMs)]
    : matching(call, args);
  if (id !== undefined && found.length === 0) {
    throw new BrowserError('NOT_FOUND', `${call.tab.name} has no request ${id}.`, {
      hint: 'List the requests, and use an id from there.',
    });
  }
  const entries = har ? found : found.slice(-(args.limit ?? DEFAULT_LIMIT));
  const isSingle = id !== undefined || waitTimeoutMs !== undefined;
  for (const origin of isSingle && bodies ? (entries[0]?.origins ?? []) : []) {
    await requireSite(call, origin ?? '', 'script', call.tab.name);
  }
  await prepareToShow(call, entries);

  const requests: CapturedRequest[] = [];
  let room = MAX_TOTAL_CHARS;
  for (const entry of entries) {
    const request = shown(call, entry, isSingle || har === true);
    if (bodies ?? isSingle) {
      Object.assign(
        request,
        room > 0
          ? await bodiesOf(call, entry)
          : { responseBody: { omitted: 'the answer has no more room' } },
      );
    }
    room -= (request.requestBody?.text?.length ?? 0) + (request.responseBody?.text?.length ?? 0);
    requests.push(request);
  }
  const list = { requests, total: found.length, dropped: log.ring.dropped };
  if (args.clear) log.clear();
  return list;
}
