// What the debugger sees of the things that Chrome shows outside the page.
import type { Protocol } from 'devtools-protocol';
import { parseJson } from '../../../bridge/protocol/json.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { EVENT_PREFIX } from '../../messages/changes.ts';
import type { TabScope } from '../access/call.ts';
import { isGranted } from '../access/grants.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { World } from '../debugger/worlds.ts';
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

function sitesOf({ tab }: TabScope, fits: (world: World) => boolean): string[] {
  return tab.recorder.worlds.all
    .filter((world) => world.isDefault && fits(world))
    .map(({ origin }) => siteOf(origin) ?? '');
}

/** The sites that may have made a request. A new frame has none of its own yet. */
function sendersOf(
  scope: TabScope,
  { frameId, request }: Pick<HeldResponse, 'frameId' | 'request'>,
): string[] {
  const known = [
    ...sitesOf(scope, (world) => world.frameId === frameId),
    siteOf(new Headers(request.headers).get('referer') ?? '') ?? '',
  ].filter(Boolean);
  return known.length > 0 ? known : sitesOf(scope, () => true);
}

/** `senders` are the sites that it may be from. Its address is told only if they are all granted. */
function noteFromPage(
  scope: TabScope,
  senders: string[],
  note: Pick<KeptNote, 'kind' | 'detail' | 'isAnswered'>,
): void {
  const { session, tab } = scope;
  if (session.isHiddenFromAgent || !isAgentsDoing(scope)) return;
  const granted = senders.filter(
    (origin) => origin !== '' && isGranted(scope, { origin, level: 'read', tab: tab.name }),
  );
  const [origin] = granted;
  const isDetailHidden = granted.length < senders.length;
  // A download is told of only by its address.
  if (!origin || (isDetailHidden && note.kind === 'download')) return;
  session.outside.add({ ...note, tab: tab.name, origin, isDetailHidden });
}

/** Chrome goes on to ask the person, as it would with no debugger. A page's own challenge fails its load, and is told so. */
export async function onAuthRequired(
  scope: TabScope,
  { requestId, frameId, resourceType, request }: Protocol.Fetch.AuthRequiredEvent,
  sessionId: string | undefined,
): Promise<void> {
  const driver = debuggerOf(scope.tab);
  const authChallengeResponse = { response: 'Default' } as const;
  await driver.send('Fetch.continueWithAuth', { requestId, authChallengeResponse }, sessionId);
  const isPage = resourceType === 'Document' && frameId === (await driver.mainFrameId());
  if (!isPage) noteFromPage(scope, sendersOf(scope, { frameId, request }), { kind: 'password' });
}

/** For an answer to a navigation. If it is a file and no download follows, Chrome is holding it back. */
export function noteFileAnswer(scope: TabScope, response: HeldResponse): void {
  const isFile = isAttachment(response) || FILE_TYPE.test(headerOf(response, 'content-type'));
  if (isFile && response.responseStatusCode === 200) {
    noteFromPage(scope, sendersOf(scope, response), {
      kind: 'download',
      detail: response.request.url,
      isAnswered: true,
    });
  }
}

/** Chrome allows a page one new tab for each input, unless the person has allowed its site more. */
export function onWindowOpen(
  scope: TabScope,
  { url, userGesture, windowFeatures }: Protocol.Page.WindowOpenEvent,
  sessionId: string | undefined,
): void {
  const { lastInput } = scope.tab;
  if (lastInput && windowFeatures.includes('noopener') && siteOf(url)) {
    lastInput.detachedPopup = url;
  }
  if (userGesture) return;
  // The event names no frame, so it may be from any that shares its debugger session.
  const senders = sitesOf(scope, (world) => world.sessionId === sessionId);
  noteFromPage(scope, senders, { kind: 'blockedPopup', detail: url });
}
