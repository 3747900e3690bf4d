// What the server has answered to each change.
import type { Protocol } from 'devtools-protocol';
import { parseJson } from '../../../bridge/protocol/json.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { isSignInAddress } from '../../risk/harmless.ts';
import { type SessionScope, type TabScope, trafficOf } from '../access/call.ts';
import { isGranted } from '../access/grants.ts';
import { prolong } from '../access/verdicts.ts';
import { type DebuggerEvent, debuggerOf } from '../debugger/tab-debugger.ts';
import type { LoggedChange } from '../sessions/change-log.ts';
import type { PausedRequest } from './paused-requests.ts';

/** An answer that only reports an error is short, and comes whole. */
const MAX_ERROR_BYTES = 100_000;
const BODY_WAIT_MS = 500;

export function headerOf(
  { responseHeaders = [] }: Protocol.Fetch.RequestPausedEvent,
  name: string,
): string {
  return responseHeaders.find((header) => header.name.toLowerCase() === name)?.value ?? '';
}

function pendingChange(
  { session }: SessionScope,
  networkId: string | undefined,
): LoggedChange | undefined {
  return session.changeLog.entries.find(
    (entry) => entry.networkId === networkId && entry.state === 'pending',
  );
}

/** GraphQL, JSON-RPC and many an API answer HTTP 200 to what they have refused. */
export function reportsError(answer: unknown): boolean {
  if (Array.isArray(answer)) {
    return answer.some((each) => !Array.isArray(each) && reportsError(each));
  }
  const { error, errors, ok, success, status, id, jsonrpc } = (answer ?? {}) as Record<
    string,
    unknown
  >;
  const isFilled = (value: unknown): boolean =>
    typeof value === 'object'
      ? Object.keys(value ?? {}).length > 0
      : value === true ||
        (typeof value === 'string' && !/^(0|false|no(ne)?|ok|success|)$/i.test(value));
  // A record that has been saved may well be about an error.
  const isRecord =
    id !== undefined &&
    Object.keys(answer ?? {}).length > 2 &&
    !jsonrpc &&
    !Object.hasOwn(answer ?? {}, 'result');
  if (ok === true || success === true || isRecord) return false;
  return (
    isFilled(error) ||
    isFilled(errors) ||
    ok === false ||
    success === false ||
    success === 0 ||
    /^(error|fail(ed|ure)?)$/.test(typeof status === 'string' ? status : '')
  );
}

/** The page could post to any server. The agent learns its status only if it, or the page, may read the answer. */
function mayShowStatus(scope: TabScope, entry: LoggedChange, response: PausedRequest): boolean {
  const origin = siteOf(response.request.url) ?? '';
  const sharedWith = headerOf(response, 'access-control-allow-origin');
  return (
    [origin, sharedWith].includes(entry.sender ?? '') ||
    sharedWith === '*' ||
    isGranted(scope, { origin, level: 'read', tab: entry.tab })
  );
}

/** For an address that reads like a command, which the agent has opened itself. */
export function commandIdOf({ networkId, requestId }: PausedRequest): string {
  return `command:${networkId ?? requestId}`;
}

function isRedirect(response: PausedRequest): boolean {
  const { responseStatusCode: status = 0 } = response;
  return status >= 300 && status < 400 && headerOf(response, 'location') !== '';
}

function asksToSignInFirst({ request: { url } }: PausedRequest): boolean {
  return isSignInAddress(url) && /[?&](next|re(dir|turn)\w*|continue)=/i.test(url);
}

function noteCommandAnswer({ stores, session }: TabScope, response: PausedRequest): void {
  const { responseStatusCode: status, resourceType } = response;
  if (resourceType !== 'Document') return;
  const id = commandIdOf(response);
  if (status === undefined || asksToSignInFirst(response)) {
    return void stores.tasks.updateChange(session, { id, state: 'unknown', status: undefined });
  }
  // The page that a redirect leads to has the same id, and the last word.
  const state = isRedirect(response) ? 'sent' : status < 400 ? 'accepted' : 'failed';
  stores.tasks.updateChange(session, { id, state, status });
}

/** For a response that is paused at its headers. */
export function noteResponse(scope: TabScope, response: PausedRequest): void {
  const { changeLog } = scope.session;
  const { networkId, requestId, responseStatusCode: status, responseErrorReason } = response;
  const entry = pendingChange(scope, networkId ?? requestId);
  if (!entry) return noteCommandAnswer(scope, response);
  if (status === undefined) {
    // After a redirect the change itself has had its answer, and only the next page is missing.
    return void changeLog.update(entry, {
      state: entry.status ? 'unknown' : 'failed',
      status: undefined,
      problem: `network error: ${responseErrorReason}`,
    });
  }
  if (!mayShowStatus(scope, entry, response)) {
    return void changeLog.update(entry, { state: 'sent' });
  }
  if (entry.status && !entry.maySignOut && asksToSignInFirst(response)) {
    return void changeLog.update(entry, {
      state: 'unknown',
      status: undefined,
      problem: 'it led to a sign-in page',
    });
  }
  // A slow upload is followed by the request that commits it.
  const { cause } = trafficOf(scope);
  if (cause?.consent && entry.at >= cause.at) prolong(cause.consent);
  entry.status = status;
  if (isRedirect(response)) return;
  const isJson =
    /[/+]json\b/.test(headerOf(response, 'content-type')) &&
    Number(headerOf(response, 'content-length')) < MAX_ERROR_BYTES;
  const conclude = (): unknown =>
    entry.state === 'pending' &&
    changeLog.update(entry, { state: status < 400 ? 'accepted' : 'failed' });
  if (isJson && status < 400) setTimeout(conclude, BODY_WAIT_MS);
  else conclude();
}

async function noteBody(
  scope: TabScope,
  entry: LoggedChange,
  requestId: string,
  sessionId?: string,
): Promise<void> {
  const { body = '' } = await debuggerOf(scope.tab)
    .send('Network.getResponseBody', { requestId }, sessionId)
    .catch(() => ({ body: undefined }));
  const hasFailed = body.length < MAX_ERROR_BYTES && reportsError(parseJson(body));
  scope.session.changeLog.update(
    entry,
    hasFailed ? { state: 'failed', problem: 'its answer reports an error' } : { state: 'accepted' },
  );
}

export function noteNetworkEvent(
  scope: TabScope,
  { method, params }: DebuggerEvent,
  sessionId?: string,
): void {
  if (method !== 'Network.loadingFinished' && method !== 'Network.loadingFailed') return;
  const entry = pendingChange(scope, params.requestId);
  if (!entry) return;
  if (method === 'Network.loadingFinished') {
    if (entry.status) void noteBody(scope, entry, params.requestId, sessionId);
  } else if (entry.status) {
    scope.session.changeLog.update(entry, { state: 'accepted' });
  } else {
    const facts = params.canceled
      ? ({ state: 'unknown', problem: 'the page broke it off' } as const)
      : ({ state: 'failed', problem: params.errorText } as const);
    scope.session.changeLog.update(entry, facts);
  }
}

/** The wrappers' own word, which counts for a request that the debugger has not seen. */
export function noteOutcome(
  { session: { changeLog } }: SessionScope,
  id: string,
  status: number | undefined,
): void {
  const entry = changeLog.entries.find((each) => each.id === id);
  if (!entry || (entry.networkId && entry.status)) return;
  if (entry.state === 'sent' && !entry.networkId && status === undefined) {
    changeLog.update(entry, { state: 'withheld', problem: 'the socket had closed' });
  } else if (entry.state === 'pending' && (status !== undefined || !entry.networkId)) {
    const state =
      status === undefined
        ? 'unknown'
        : status === 0
          ? 'sent'
          : status < 400
            ? 'accepted'
            : 'failed';
    changeLog.update(entry, { state, status: status || undefined, isStarting: undefined });
  }
}
