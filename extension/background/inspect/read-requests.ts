import { BrowserError } from '../../../bridge/protocol/errors.ts';
import {
  type CapturedRequest,
  type RequestList,
  requestSchema,
} from '../../../bridge/protocol/inspection.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { requireSite } from '../access/grants.ts';
import { readmit } from '../page/admission.ts';
import { grantedAmong, mayShowAnswer, prepareToShow } from '../page/log-visibility.ts';
import type { ReadablePage } from '../page/page.ts';
import { bodiesOf } from '../page/request-bodies.ts';
import { hasFailed, type LoggedRequest } from '../sessions/request-log.ts';

type Args = OperationArgs<'page.requests'>;

const DEFAULT_LIMIT = 50;

/** Of all the bodies in one answer. */
const MAX_TOTAL_CHARS = 8_000_000;

function urlOf({ session }: ReadablePage, { url }: LoggedRequest): string {
  return session.secrets.mask(maskUrl(url));
}

function matching(
  call: ReadablePage,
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
async function awaitAnswer(
  call: ReadablePage,
  args: Args,
  timeoutMs: number,
): Promise<LoggedRequest> {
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

function shown(call: ReadablePage, entry: LoggedRequest, withHeaders: boolean): CapturedRequest {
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

export async function readRequests(args: Args, call: ReadablePage): Promise<RequestList> {
  const { id, waitTimeoutMs, har, bodies } = args;
  const log = call.tab.recorder.requests;
  if (bodies) await readmit(call, 'script');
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
