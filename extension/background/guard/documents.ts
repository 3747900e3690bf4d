import type browser from 'webextension-polyfill';
import { findTab, trafficOf } from '../access/call.ts';
import type { Stores } from '../stores/stores.ts';
import { holdIn, startHolding } from '../tabs/holding.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';

/** A new frame holds its changes as its page does. A new page starts afresh. */
export async function onNewDocument(
  stores: Stores,
  { tabId, frameId, documentId }: browser.WebNavigation.OnCommittedDetailsType,
): Promise<void> {
  const scope = findTab(stores, tabId);
  if (!scope) return frameId === 0 ? stores.traffic.remove(tabId) : undefined;
  const { session, tab } = scope;
  const traffic = trafficOf(scope);
  if (frameId !== 0) {
    return traffic.state.holding ? holdIn(scope, { documentIds: [documentId] }) : undefined;
  }

  const isAgents = tab.use?.navigation !== undefined;
  traffic.turnTo(documentId, !isAgents && !session.isHiddenFromAgent);
  for (const entry of session.changeLog.of(tab.name)) {
    // Only the page that has gone could have told of its answer.
    if (entry.state === 'pending' && !entry.networkId && !entry.isStarting) {
      session.changeLog.update(entry, { state: 'unknown', problem: 'the page was left' });
    }
  }
  // Only a messenger can tell when the person touches the page.
  const isInReach = tab.record.isShared === true || tab.isInFront;
  await Promise.all([
    updateNetworkRules(stores),
    (session.mayActIn(tab) || (traffic.cause && (isInReach || traffic.page.cause))) &&
      startHolding(scope, documentId),
  ]);
}
