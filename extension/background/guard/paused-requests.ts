// The debugger catches what the wrappers miss: a worker's request, a synchronous one, or a navigation.
// It passes or fails each at once, since Chrome sends a paused request when the debugger detaches.
import type { Protocol } from 'devtools-protocol';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { type Body, isReading, MAX_BODY_CHARS, type Outgoing } from '../../messages/changes.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import type { TabScope } from '../access/call.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { decide } from './decisions.ts';
import { issuePass, noteLeaving, takePass } from './passes.ts';
import { withTraffic } from './scope.ts';

export type PausedRequest = Protocol.Fetch.RequestPausedEvent & { sessionId?: string };

/** How a navigation that had to be failed is made again. */
export interface Resending {
  /** Why it cannot be, if it cannot. */
  loss: string | undefined;
  signal: AbortSignal;
  fail(): Promise<void>;
  resend(): Promise<void>;
}

const COULD_NOT_WAIT = 'the page sent it in a way that cannot wait';

async function bodyOf({
  headers,
  hasPostData,
  postData,
}: Protocol.Network.Request): Promise<Body | undefined> {
  if (postData === undefined) return hasPostData ? { bytes: undefined } : undefined;
  const type = Object.entries(headers).find(([name]) => /^content-type$/i.test(name))?.[1] ?? '';
  const text = postData.slice(0, MAX_BODY_CHARS);
  const form = type.startsWith('multipart/')
    ? await new Response(text, { headers: { 'content-type': type } })
        .formData()
        .catch(() => undefined)
    : undefined;
  if (!form) return { text, isCut: text !== postData };
  return {
    fields: [...form].map(([name, value]) => [
      name,
      typeof value === 'string' ? value : value.name,
    ]),
  };
}

function senderOf({ tab }: TabScope, { frameId, request }: PausedRequest): string {
  const world = tab.recorder.worlds.all.findLast(
    (each) => each.frameId === frameId && each.isDefault,
  );
  return siteOf(world?.origin ?? request.headers.Origin ?? '') ?? '';
}

export function failRequest(
  { tab }: TabScope,
  { requestId, sessionId, resourceType }: PausedRequest,
): Promise<void> {
  // An aborted navigation leaves the page as it was.
  const errorReason = resourceType === 'Document' ? 'Aborted' : 'BlockedByClient';
  return debuggerOf(tab).send('Fetch.failRequest', { requestId, errorReason }, sessionId);
}

export function continueRequest(
  { tab }: TabScope,
  { requestId, sessionId }: PausedRequest,
  interceptResponse?: true,
): Promise<void> {
  return debuggerOf(tab).send('Fetch.continueRequest', { requestId, interceptResponse }, sessionId);
}

/** `resending` is given for the main frame's navigation. */
export async function guardRequest(
  tabScope: TabScope,
  paused: PausedRequest,
  resending?: Resending,
): Promise<void> {
  const { request, resourceType, requestId, networkId = requestId } = paused;
  const { method, url } = request;
  const scope = withTraffic(tabScope);
  const { session, traffic } = scope;
  // The server itself has sent it on, and the end of that way says how it went.
  if (traffic.passed.has(networkId)) {
    const isLogged = session.changeLog.entries.some((entry) => entry.networkId === networkId);
    return continueRequest(scope, paused, isLogged || undefined);
  }
  if (!siteOf(url) || (isReading(method) && !gradeOfAddress(url))) {
    return continueRequest(scope, paused);
  }
  const pass = takePass(traffic, request);
  if (pass) {
    noteLeaving(scope, networkId, pass.entry);
    return continueRequest(scope, paused, pass.entry && true);
  }

  const inPage = isReading(method) ? 'page' : 'form';
  const transport = resending ? inPage : resourceType === 'Ping' ? 'beacon' : 'request';
  const outgoing: Outgoing = { transport, method, url, body: await bodyOf(request) };
  const loss = (): string | undefined => (resending ? resending.loss : COULD_NOT_WAIT);
  const decision = await decide(scope, {
    id: networkId,
    outgoing,
    sender: senderOf(scope, paused),
    loss,
    signal: resending?.signal,
  });
  if (decision.verdict === 'wait') {
    void decision.answer.then(async (isAllowed) => {
      if (!isAllowed) return;
      await issuePass(scope, networkId, outgoing, decision.entry);
      await resending?.resend();
    });
  }
  if (decision.verdict === 'wait' || decision.verdict === 'refuse') {
    return resending ? resending.fail() : failRequest(scope, paused);
  }
  if (decision.entry) noteLeaving(scope, networkId, decision.entry);
  return continueRequest(scope, paused, decision.entry && true);
}
