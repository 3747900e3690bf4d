// The one way by which a tab of the person's becomes a session's.
import browser from 'webextension-polyfill';
import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import type { Card } from '../../messages/cards.ts';
import { printTitle, printUrl } from '../../view/header.ts';
import { type Call, findTab, type SessionScope, type TabScope, trafficOf } from '../access/call.ts';
import { askCard, cardBase } from '../access/cards.ts';
import { isGranted, refusalOf } from '../access/grants.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { Session } from '../sessions/session.ts';
import type { Stores } from '../stores/stores.ts';
import { addTab, assertRoomForTab, handBack, NO_GROUP } from './tabs.ts';

async function shareableSite(stores: Stores, tabId: number): Promise<string | undefined> {
  const tab = await browser.tabs.get(tabId).catch(() => undefined);
  return findTab(stores, tabId) ? undefined : siteOf(tab?.url ?? '');
}

async function give(
  scope: SessionScope,
  tabId: number,
  origin: string,
  level: Level,
): Promise<void> {
  const { stores, session } = scope;
  // The agent is not told which blocked site the person was on.
  if (refusalOf(scope, { origin, level: 'read' })) return;
  assertRoomForTab(session);
  const { groupId = NO_GROUP } = await browser.tabs.get(tabId);
  const tab = await addTab(session, {
    id: tabId,
    groupId,
    isShared: true,
    sharedSite: origin,
    ceiling: level,
    isNewlyShared: true,
  });
  session.record.grants.push({ origin, level, tab: tab.name });
  session.record.currentTab ??= tab.name;
  stores.tasks.addStep(session, { deed: 'share', place: origin });
  stores.cards.remove((card) => card.kind === 'share' && card.session === session.record.name);
  await Promise.all([session.save(), stores.sessions.forgetLeftTab(tabId)]);
}

/** With no session named, it goes to the only one that is asking, or else to the next that does. */
export async function shareTab(
  stores: Stores,
  tabId: number,
  named?: Session,
  level: Level = 'read',
): Promise<void> {
  const [asking, ...others] = stores.cards.all.filter(({ kind }) => kind === 'share');
  const session =
    named ?? (asking && others.length === 0 ? stores.sessions.find(asking.session) : undefined);
  // A run that has crashed holds its tabs for a minute more.
  const owner = session?.record.leftTabs.some(({ id }) => id === tabId) && findTab(stores, tabId);
  if (owner) await handBack(owner, 'keep');
  const origin = await shareableSite(stores, tabId);
  if (!origin) return;
  await (session
    ? give({ stores, session }, tabId, origin, level)
    : stores.offer.make(tabId, origin));
}

/** An offer holds only while its tab stays on the same site. */
export async function takeOffer(scope: SessionScope): Promise<void> {
  const { stores } = scope;
  if (!stores.offer.current) return;
  const { tabId, origin } = stores.offer.current;
  await stores.offer.withdraw();
  if ((await shareableSite(stores, tabId)) === origin) await give(scope, tabId, origin, 'read');
}

/** Only an idle session gives up a tab that it was merely shown. A chat's own earlier session always does. */
function isFreeFor({ session: holder, tab }: TabScope, { record }: Session): boolean {
  const isIdle = !holder.isBusy && !holder.record.isInTurn;
  return holder.record.chat === record.chat || (tab.record.isShared === true && isIdle);
}

/** Gives a chat's session the tab that the person has sent with a message. */
export async function acceptTab(
  call: Call,
  { message, isMidTurn }: OperationArgs<'tab.accept'>,
): Promise<OperationResult<'tab.accept'>> {
  const { stores, session } = call;
  const sent = stores.panel.sentTabs.get(message);
  if (!sent || sent.chat !== session.record.chat) return {};
  stores.panel.sentTabs.delete(message);
  const { tabId } = sent;
  const { url = '', title = '' } = (await browser.tabs.get(tabId).catch(() => undefined)) ?? {};
  const origin = siteOf(url);
  if (!origin || origin !== siteOf(sent.url) || refusalOf(call, { origin, level: 'read' })) {
    return {};
  }
  if (stores.settings.isSensitive(origin)) return { isSensitive: true };
  const holder = findTab(stores, tabId);
  if (holder && holder.session !== session && isFreeFor(holder, session)) {
    await handBack(holder, 'keep');
  }
  if (!findTab(stores, tabId)) await give(call, tabId, origin, 'read');
  const tab = session.tabs.find(({ id }) => id === tabId);
  if (!tab) return {};
  if (!isGranted(call, { origin, level: 'read', tab: tab.name })) {
    session.record.grants.push({ origin, level: 'read', tab: tab.name });
  }
  tab.record.isNewlyShared = undefined;
  // The model may have made calls already that name no tab.
  if (!isMidTurn && !session.isBusy) session.record.currentTab = tab.name;
  return { page: { tab: tab.name, url: printUrl(url), title: printTitle(title) } };
}

export async function requestTab(call: Call, reason: string): Promise<AgentTab> {
  const { session } = call;
  await takeOffer(call);
  for (;;) {
    const tab = session.tabs.findLast(({ record }) => record.isNewlyShared);
    if (tab) {
      tab.record.isNewlyShared = undefined;
      return tab;
    }
    assertRoomForTab(session);
    const card: Card = { ...cardBase(call), kind: 'share', reason: collapse(reason) };
    if ((await askCard(call, card, 'sharing a tab')) === false) {
      throw new BrowserError('USER_DENIED', 'The user shared no tab.');
    }
  }
}

/** Whether a shared tab is taking in a step of the agent's, and the person has not touched it since. */
export function followsAgentsInput(scope: TabScope): boolean {
  const { use, lastInput } = scope.tab;
  if (!use || !scope.session.mayActIn(scope.tab)) return false;
  if (use.navigation) return true;
  const isRejoined = scope.session.changeLog.unfinished?.tab === scope.tab.name;
  const hasHadInput = isRejoined || (lastInput?.at ?? 0) >= use.call.receivedAt;
  return hasHadInput && !trafficOf(scope).isTouched;
}

/** Going to another site in a tab of their own is how the person takes it back. */
export async function isPersonsDoing(scope: TabScope): Promise<boolean> {
  const { session, tab } = scope;
  if (!tab.record.isShared || followsAgentsInput(scope)) return false;
  if (!session.mayActIn(tab) || trafficOf(scope).isTouched) return true;
  return (await browser.tabs.get(tab.id)).active;
}

/** With the debugger off, or to a site that is granted too, no guard sees a shared tab leave. */
export function hasLeftSharedSite(
  { session, tab: { record, use } }: TabScope,
  origin: string,
): boolean {
  if (!record.isShared || origin === record.sharedSite) return false;
  return (!use || session.record.isInterrupted === true) && session.control !== 'takenOver';
}
