// The one way by which a tab of the person's becomes a session's.
import browser from 'webextension-polyfill';
import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import type { Card } from '../../messages/cards.ts';
import type { Call } from '../access/call.ts';
import { cardBase, cards } from '../access/cards.ts';
import { refusalOf } from '../access/grants.ts';
import { stateChanges } from '../platform/state-changes.ts';
import { recall, remember } from '../platform/storage.ts';
import type { AgentTab, Session } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { activityLog } from '../stores/activity-log.ts';
import { addTab, assertRoomForTab } from './tabs.ts';

const OFFER_MS = 10 * 60_000;

/** A tab that was shared before any agent asked. It holds while the tab stays on that site. */
interface Offer {
  tabId: number;
  origin: string;
  until: number;
}

let offer: Offer | null = null;

export async function loadOffer(): Promise<void> {
  offer = (await recall<Offer>('offer')) ?? null;
}

export function offeredTab(): number | undefined {
  return offer && Date.now() < offer.until ? offer.tabId : undefined;
}

async function setOffer(next: Offer | null): Promise<void> {
  offer = next;
  stateChanges.notify();
  await remember('offer', next);
}

export function withdrawOffer(): Promise<void> {
  return setOffer(null);
}

async function shareableSite(tabId: number): Promise<string | undefined> {
  const tab = await browser.tabs.get(tabId).catch(() => undefined);
  return sessions.tabById(tabId) ? undefined : siteOf(tab?.url ?? '');
}

async function give(session: Session, tabId: number, origin: string, level: Level): Promise<void> {
  const isRefused = refusalOf(session, { origin, level: 'read' }) !== undefined;
  // The agent is not told which blocked site the person was on.
  if (isRefused) return;
  assertRoomForTab(session);
  const { groupId } = await chrome.tabs.get(tabId);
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

  activityLog.add(session, { deed: 'share', place: origin });
  cards.remove((card) => card.kind === 'share' && card.session === session.record.name);
  await session.save();
}

/** With no session named, it goes to the only one that is asking, or else to the next that does. */
export async function shareTab(
  tabId: number,
  named?: Session,
  level: Level = 'read',
): Promise<void> {
  const origin = await shareableSite(tabId);
  if (!origin) return;
  const [asking, ...others] = cards.all.filter(({ kind }) => kind === 'share');
  const session =
    named ?? (asking && others.length === 0 ? sessions.find(asking.session) : undefined);
  if (session) await give(session, tabId, origin, level);
  else await setOffer({ tabId, origin, until: Date.now() + OFFER_MS });
}

export async function takeOffer(session: Session): Promise<void> {
  if (!offer || offeredTab() === undefined) return;
  const { tabId, origin } = offer;
  await withdrawOffer();
  if ((await shareableSite(tabId)) === origin) await give(session, tabId, origin, 'read');
}

export async function requestTab(call: Call, reason: string): Promise<AgentTab> {
  const { session } = call;
  await takeOffer(session);
  for (;;) {
    const tab = session.tabs.findLast(({ record }) => record.isNewlyShared);
    if (tab) {
      tab.record.isNewlyShared = undefined;
      return tab;
    }
    assertRoomForTab(session);
    const card: Card = { ...cardBase(call), kind: 'share', reason: collapse(reason) };
    if ((await cards.ask(card, call, 'sharing a tab')) === false) {
      throw new BrowserError('USER_DENIED', 'The user shared no tab.');
    }
  }
}

/** Going to another site in a tab of their own is how the person takes it back. */
export async function isPersonsDoing({
  record,
  activeCall,
  id,
  name,
  session,
}: AgentTab): Promise<boolean> {
  if (session.ceilingOf(name) === 'read') return true;
  return record.isShared === true && !activeCall && (await browser.tabs.get(id)).active;
}

/** With the debugger off, or to a site that is granted too, no guard sees a shared tab leave. */
export function hasLeftSharedSite(
  { record, activeCall, session }: AgentTab,
  origin: string,
): boolean {
  if (!record.isShared || origin === record.sharedSite) return false;
  return !activeCall && session.control !== 'takenOver';
}
