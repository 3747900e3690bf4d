// What the debugger sees of the things that Chrome shows outside the page.
import type { Protocol } from 'devtools-protocol';
import { parseJson } from '../../../bridge/protocol/json.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { EVENT_PREFIX } from '../../messages/changes.ts';
import type { TabScope } from '../access/call.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { headerOf } from '../guard/answers.ts';
import { isAgentsDoing, onOutsideRequest } from '../guard/outside.ts';
import type { KeptNote } from '../sessions/outside-notes.ts';
import { type HeldResponse, isAttachment } from './responses.ts';

const FILE_TYPE = /^\s*(text\/csv|application\/(octet-stream|zip|gzip|msword|vnd\.))/i;

/** Answers the wrappers in a document that has no messenger yet. */
export async function onBindingCalled(
  scope: TabScope,
  { payload, executionContextId: contextId }: Protocol.Runtime.BindingCalledEvent,
  sessionId: string | undefined,
): Promise<void> {
  const { id, request } = (parseJson(payload) ?? {}) as { id?: unknown; request?: unknown };
  const origin = siteOf(scope.tab.recorder.worlds.find(contextId, sessionId)?.origin ?? '') ?? '';
  const detail = { id, isAgents: await onOutsideRequest(scope, origin, request) };
  const event = `new CustomEvent('${EVENT_PREFIX}outsideAnswer', ${JSON.stringify({ detail })})`;
  const answer = { expression: `dispatchEvent(${event})`, contextId };
  await debuggerOf(scope.tab).send('Runtime.evaluate', answer, sessionId);
}

function noteFromPage(
  scope: TabScope,
  note: Pick<KeptNote, 'kind' | 'detail' | 'isAnswered'>,
): void {
  const { session, tab } = scope;
  if (session.isHiddenFromAgent || !isAgentsDoing(scope)) return;
  const origin =
    siteOf(
      tab.recorder.worlds.all.find(({ isDefault, sessionId }) => isDefault && !sessionId)?.origin ??
        '',
    ) ?? '';
  session.outside.add({ ...note, tab: tab.name, origin });
}

/** Chrome goes on to ask the person, as it would with no debugger. A page's own challenge fails its load, and is told so. */
export async function onAuthRequired(
  scope: TabScope,
  { requestId, frameId, resourceType }: Protocol.Fetch.AuthRequiredEvent,
  sessionId: string | undefined,
): Promise<void> {
  const driver = debuggerOf(scope.tab);
  const authChallengeResponse = { response: 'Default' } as const;
  await driver.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }, sessionId);
  const isPage = resourceType === 'Document' && frameId === (await driver.mainFrameId());
  if (!isPage) noteFromPage(scope, { kind: 'password' });
}

/** For an answer to a navigation. If it is a file and no download follows, Chrome is holding it back. */
export function noteFileAnswer(scope: TabScope, response: HeldResponse): void {
  const isFile = isAttachment(response) || FILE_TYPE.test(headerOf(response, 'content-type'));
  if (isFile && response.responseStatusCode === 200) {
    noteFromPage(scope, { kind: 'download', detail: response.request.url, isAnswered: true });
  }
}

/** Chrome allows a page one new tab for each input, unless the person has allowed its site more. */
export function onWindowOpen(
  scope: TabScope,
  { url, userGesture, windowFeatures }: Protocol.Page.WindowOpenEvent,
): void {
  const { lastInput } = scope.tab;
  if (lastInput && windowFeatures.includes('noopener') && siteOf(url)) {
    lastInput.detachedPopup = url;
  }
  if (!userGesture) noteFromPage(scope, { kind: 'blockedPopup', detail: url });
}
