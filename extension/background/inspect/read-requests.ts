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
  page: ReadablePage,
  { urlContains, type, method, status, failed, id }: Args,
): LoggedRequest[] {
  const types = /^(xhr|fetch)$/i.test(type ?? '') ? ['xhr', 'fetch'] : [type?.toLowerCase()];
  const statusStart = String(status ?? '').replace(/x/gi, '');
  return grantedAmong(page, page.tab.recorder.requests.ring.items).filter(
    (entry) =>
      (id === undefined || entry.id === id) &&
      (!type || types.includes(entry.type)) &&
      (!method || entry.method === method.toUpperCase()) &&
      String(entry.status ?? '').startsWith(statusStart) &&
      (failed === undefined || hasFailed(entry) === failed) &&
      (!urlContains || urlOf(page, entry).includes(urlContains)),
  );
}

/** One that the last action began counts, even if it was answered before this call. */
async function awaitAnswer(
  page: ReadablePage,
  args: Args,
  timeoutMs: number,
): Promise<LoggedRequest> {
  const { requests, actedAt } = page.tab.recorder;
  const isFresh = (entry: LoggedRequest): boolean =>
    args.id !== undefined || (entry.startedAt >= actedAt && !entry.isAwaited);
  const answered = (): LoggedRequest | undefined =>
    matching(page, args).find(
      (entry) =>
        entry.durationMs !== undefined &&
        !entry.isRedirect &&
        entry.type !== 'preflight' &&
        isFresh(entry),
    );
  await requests.changes.until(() => answered() !== undefined, timeoutMs, page.signal);
  const entry = answered();
  if (entry) return Object.assign(entry, { isAwaited: true });
  throw new BrowserError('DEADLINE', `No such request was answered within ${timeoutMs} ms.`, {
    hint: 'List the requests with no filter, to see what the page has asked for.',
  });
}

function shown(page: ReadablePage, entry: LoggedRequest, withHeaders: boolean): CapturedRequest {
  const masked = (headers = {}): Record<string, string> | undefined =>
    withHeaders
      ? Object.fromEntries(
          Object.entries<string>(headers).map(([name, value]) => [
            name,
            page.session.secrets.mask(value),
          ]),
        )
      : undefined;
  return {
    ...requestSchema.parse(entry),
    url: urlOf(page, entry),
    requestHeaders: masked(entry.requestHeaders),
    responseHeaders: masked(mayShowAnswer(page, entry, 'read') ? entry.responseHeaders : {}),
  };
}

export async function readRequests(args: Args, page: ReadablePage): Promise<RequestList> {
  const { id, waitTimeoutMs, har, bodies } = args;
  const log = page.tab.recorder.requests;
  if (bodies) await readmit(page, 'script');
  await prepareToShow(page, []);
  const found = waitTimeoutMs
    ? [await awaitAnswer(page, args, waitTimeoutMs)]
    : matching(page, args);
  if (id !== undefined && found.length === 0) {
    throw new BrowserError('NOT_FOUND', `${page.tab.name} has no request ${id}.`, {
      hint: 'List the requests, and use an id from there.',
    });
  }
  const entries = har ? found : found.slice(-(args.limit ?? DEFAULT_LIMIT));
  const isSingle = id !== undefined || waitTimeoutMs !== undefined;
  for (const origin of isSingle && bodies ? (entries[0]?.origins ?? []) : []) {
    await requireSite(page, origin ?? '', 'script', page.tab.name);
  }
  await prepareToShow(page, entries);

  const requests: CapturedRequest[] = [];
  let room = MAX_TOTAL_CHARS;
  for (const entry of entries) {
    const request = shown(page, entry, isSingle || har === true);
    if (bodies ?? isSingle) {
      Object.assign(
        request,
        room > 0
          ? await bodiesOf(page, entry)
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
