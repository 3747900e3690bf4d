import type { Protocol } from 'devtools-protocol';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { isPersonsDoing } from '../sessions/sharing.ts';
import { releaseTab } from '../sessions/tabs.ts';
import { consequenceOfUrl } from './consequence.ts';
import { isGranted, requireVisit } from './gate.ts';
import { policy } from './policy.ts';
import { uncrossedTo } from './sensitive.ts';

async function admit(tab: AgentTab, event: Protocol.Fetch.RequestPausedEvent): Promise<void> {
  const { url, method } = event.request;
  const { session, activity } = tab;
  if (activity.isRevisiting && method !== 'GET') {
    throw new BrowserError(
      'NAVIGATION_FAILED',
      'That page is the answer to a form, and loading it again would send the form again.',
      {
        hint: 'Open the page by its URL instead.',
      },
    );
  }
  if (policy.launch?.isCrawler && consequenceOfUrl(url)) {
    throw new BrowserError('POLICY_DENIED', 'It leads to an address that might act.');
  }
  const origin = siteOf(url);
  const isFree = origin && isGranted(session, { origin, level: 'read', tab: tab.name });
  if (isFree && uncrossedTo(session, origin).length === 0) return;
  // Letting go of the debugger lets the request go too.
  if (await isPersonsDoing(tab)) return releaseTab(tab);
  // A page can also navigate by itself, with no call under way.
  const asker = tab.activeCall ?? { session, signal: tab.closed, receivedAt: Date.now() };
  await tab.held.hold(event.requestId, (dropped) => {
    const signal = AbortSignal.any([asker.signal, dropped]);
    return activity.holding(requireVisit({ ...asker, signal }, url, 'read', tab.name));
  });
}

/** Holds each main-frame request until its site is granted. A refusal leaves the page as it was. */
export async function guardNavigation(
  tab: AgentTab,
  event: Protocol.Fetch.RequestPausedEvent,
): Promise<void> {
  const { requestId, request } = event;
  try {
    if (event.frameId === (await tab.debugger.mainFrameId())) await admit(tab, event);
  } catch (error) {
    tab.activity.refuse(BrowserError.from(error), siteOf(request.url));
    await tab.debugger.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    return tab.held.release(requestId);
  }
  tab.held.release(requestId);
  await tab.debugger.send('Fetch.continueRequest', { requestId });
}
