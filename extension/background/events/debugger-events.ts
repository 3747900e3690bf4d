import { isRateLimited } from '../../../bridge/protocol/messages.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { findTab, type TabScope } from '../access/call.ts';
import { type DebuggerEvent, debuggerOf, isForSharedWorker } from '../debugger/tab-debugger.ts';
import { headerOf, noteNetworkEvent, noteResponse } from '../guard/answers.ts';
import { noteSocketEvent } from '../guard/background-sockets.ts';
import { guardNavigation } from '../guard/navigations.ts';
import { continueRequest, guardRequest, type PausedRequest } from '../guard/paused-requests.ts';
import { answerPastForeignFrames } from '../page/foreign-frames.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { relayOf } from '../sessions/call-state.ts';
import { isSavingFile } from '../sessions/tab-use.ts';
import type { Stores } from '../stores/stores.ts';
import { setControl } from '../tabs/control.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { noteFileAnswer, onAuthRequired, onBindingCalled, onWindowOpen } from './outside.ts';
import { isPdfToRead, showPdfAsText } from './pdf.ts';
import { onDownloadInTab } from './popups.ts';
import { isResponse, saveResponse, takeResponse } from './responses.ts';

async function onPaused(scope: TabScope, paused: PausedRequest): Promise<void> {
  const { session, tab } = scope;
  const isDocument = paused.resourceType === 'Document';
  const isPage = isDocument && paused.frameId === (await debuggerOf(tab).mainFrameId());
  if (!isResponse(paused)) {
    if (isDocument) session.outside.noteProgress('requested', tab.name, paused.request.url);
    return isPage ? guardNavigation(scope, paused) : guardRequest(scope, paused);
  }
  noteResponse(scope, paused);
  if (!isDocument || paused.sessionId) return continueRequest(scope, paused);
  if (isPage) {
    tab.activity.noteAnswer(paused.responseStatusCode);
    if (isRateLimited(paused.responseStatusCode)) {
      session.rateLimit = {
        url: siteOf(paused.request.url) ?? '',
        retryAfter: headerOf(paused, 'retry-after'),
      };
      relayOf(tab.use?.call.caller)?.tellRateLimit(session.rateLimit);
    }
  }
  if (isSavingFile(tab.use)) return saveResponse(tab, paused);
  if (isPage && tab.use?.fileRead) return takeResponse(tab, paused, tab.use.fileRead);
  if (isPdfToRead(scope, paused)) return showPdfAsText(scope, paused, isPage);
  noteFileAnswer(scope, paused);
  await continueRequest(scope, paused);
}

/** Notes what has come of the agent's own navigation or input. */
function noteOutcome(
  tab: AgentTab,
  { method, params }: DebuggerEvent,
  sessionId: string | undefined,
): void {
  const { use, lastInput, activity } = tab;
  if (method === 'Page.frameNavigated' && params.frame.url.startsWith('blob:')) {
    tab.mayHaveBlobFrames = true;
  }
  if (method === 'Page.frameNavigated' && !params.frame.parentId && !sessionId) {
    if (!tab.awaitsErrorPage || !params.frame.unreachableUrl) tab.isReloadingFirstPage = false;
    tab.awaitsErrorPage = false;
    if (use?.navigation) use.navigation.hasCommitted = true;
    // A yes was for the document that has gone.
    delete lastInput?.confirmed;
  } else if (method === 'Page.fileChooserOpened' && lastInput) {
    lastInput.picker = { ...params, sessionId };
    activity.changes.notify();
  } else if (method === 'Input.dragIntercepted' && lastInput) {
    lastInput.dragged = params.data;
  } else if (method === 'WebMCP.toolResponded' && lastInput) {
    lastInput.thrown = params.exception?.description?.split('\n    at ')[0];
  }
}

export async function onDebuggerEvent(
  stores: Stores,
  { tabId, sessionId }: chrome.debugger.DebuggerSession,
  event: DebuggerEvent,
): Promise<void> {
  const scope = findTab(stores, tabId);
  if (!scope) return;
  const { tab } = scope;
  if (event.method === 'Fetch.requestPaused') {
    return answerPastForeignFrames(scope, () => onPaused(scope, { ...event.params, sessionId }));
  }
  if (event.method === 'Fetch.authRequired') return onAuthRequired(scope, event.params, sessionId);
  if (event.method === 'Target.attachedToTarget') {
    const { sessionId: child, targetInfo } = event.params;
    const driver = debuggerOf(tab);
    return targetInfo.type === 'iframe' ? driver.prepareChild(child) : driver.startWorker(child);
  }

  const mainFrameId = await debuggerOf(tab).mainFrameId();
  noteOutcome(tab, event, sessionId);
  tab.recorder.record(event, mainFrameId, sessionId);
  noteNetworkEvent(scope, event, sessionId);
  tab.activity.record(event, mainFrameId, sessionId);
  if (event.method === 'Page.downloadWillBegin') {
    scope.session.outside.noteProgress('begun', tab.name, event.params.url);
    return onDownloadInTab(scope, event.params.url, event.params.suggestedFilename);
  }
  if (event.method === 'Network.requestWillBeSent' && (await isForSharedWorker(event.params))) {
    return tab.activity.forgetRequest(event.params.requestId);
  }
  if (event.method === 'Page.windowOpen') return onWindowOpen(scope, event.params, sessionId);
  if (event.method === 'Runtime.bindingCalled') {
    return onBindingCalled(scope, event.params, sessionId);
  }
  await noteSocketEvent(scope, event);
}

/** Cancel on Chrome's debugging bar means Stop, although Chrome would let us attach again. */
export async function onDebuggerDetach(
  stores: Stores,
  { tabId }: chrome.debugger.Debuggee,
  reason: string,
): Promise<void> {
  const scope = findTab(stores, tabId);
  if (scope) {
    debuggerOf(scope.tab).noteDetached();
    scope.tab.activity.reset();
    if (reason === 'canceled_by_user') await setControl(scope, 'stopped');
  }
  await updateNetworkRules(stores);
}
