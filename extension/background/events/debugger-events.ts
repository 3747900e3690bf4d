import { isRateLimited } from '../../../bridge/protocol/messages.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { DebuggerEvent } from '../debugger/tab-debugger.ts';
import { onDownloadBegun } from '../files/downloads.ts';
import { saveResponse } from '../files/save-url.ts';
import { answerPastForeignFrames } from '../page/foreign-frames.ts';
import type { AgentTab } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { setControl } from '../tabs/control.ts';
import { guardNavigation } from '../tabs/navigation-guard.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { isPdfToRead, showPdfAsText } from './pdf.ts';
import { headerOf, type HeldResponse, isResponse } from './responses.ts';

async function onPaused(tab: AgentTab, paused: HeldResponse): Promise<void> {
  if (!isResponse(paused)) return guardNavigation(tab, paused);
  if (paused.frameId === (await tab.debugger.mainFrameId())) {
    tab.activity.httpStatus = paused.responseStatusCode;
    if (isRateLimited(paused.responseStatusCode)) {
      tab.session.rateLimit = {
        url: siteOf(paused.request.url) ?? '',
        retryAfter: headerOf(paused, 'retry-after'),
      };
      tab.activeCall?.tellRateLimit(tab.session.rateLimit);
    }
  }
  if (tab.isForDownload) return saveResponse(tab, paused);
  if (isPdfToRead(tab, paused)) return showPdfAsText(tab, paused);
  await tab.debugger.send('Fetch.continueRequest', { requestId: paused.requestId });
}

export async function onDebuggerEvent(
  source: chrome.debugger.DebuggerSession,
  event: DebuggerEvent,
): Promise<void> {
  const tab = sessions.tabById(source.tabId);
  if (!tab) return;
  if (event.method === 'Fetch.requestPaused') {
    return answerPastForeignFrames(tab, () => onPaused(tab, event.params));
  }
  if (event.method === 'Target.attachedToTarget') {
    return tab.debugger.prepareChild(event.params.sessionId);
  }
  if (event.method === 'Page.downloadWillBegin') {
    return onDownloadBegun(tab, event.params.url, event.params.suggestedFilename);
  }
  const mainFrameId = await tab.debugger.mainFrameId();
  tab.recorder.record(event, mainFrameId, source.sessionId);
  tab.activity.record(event, mainFrameId, source.sessionId);
}

/** Cancel on Chrome's debugging bar means Stop, although Chrome would let us attach again. */
export async function onDebuggerDetach(
  { tabId }: chrome.debugger.Debuggee,
  reason: string,
): Promise<void> {
  const tab = sessions.tabById(tabId);
  tab?.debugger.noteDetached();
  tab?.activity.reset();
  if (tab && reason === 'canceled_by_user') await setControl(tab.session, 'stopped');
  await updateNetworkRules();
}
