// Network rules for where the debugger cannot guard a navigation: in a tab that it is off, and in a
// popup, whose first request leaves before anything can attach.
import browser from 'webextension-polyfill';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { mayVisit } from '../access/grants.ts';
import type { AgentTab } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';

type NetworkRule = Omit<chrome.declarativeNetRequest.Rule, 'id'>;

/** Chrome takes 5,000 rules in all. */
const MAX_OPENINGS = 20;

/** A page can open a popup for five seconds after an input. */
const POPUP_WINDOW_MS = 6000;

/** A rule cannot name a tab that does not exist yet, so the one for popups names all those that it spares. */
const spared = new Set<number>();
/** An agent's popups that have shown no page yet, each with the tab that opened it. */
export const newPopups = new Map<number, AgentTab>();
let popupRulesEndedAt = 0;
let popupTimer: ReturnType<typeof setTimeout> | undefined;
let applied: string | undefined;
let updating: Promise<void> = Promise.resolve();

/** A tab that the person has in front of them goes where they like. */
function needsTabRules({ session, record, debugger: driver, isInFront }: AgentTab): boolean {
  return driver.isOff && !isInFront && !record.isShared && session.control !== 'takenOver';
}

/** Blocks all that fits the condition, but for the origins. */
function blockingRules(condition: NetworkRule['condition'], origins: string[]): NetworkRule[] {
  const pages = { ...condition, resourceTypes: ['main_frame' as const] };
  return [
    { priority: 1, action: { type: 'block' }, condition: { ...pages, urlFilter: '|http' } },
    ...origins.slice(-MAX_OPENINGS).map((origin): NetworkRule => ({
      priority: 2,
      action: { type: 'allow' },
      condition: { ...pages, urlFilter: `|${origin}/` },
    })),
  ];
}

/** It keeps the tab to the granted sites that its session has been to. */
function tabRules({ id, name, session }: AgentTab): NetworkRule[] {
  return blockingRules(
    { tabIds: [id] },
    session.record.sitesRead.filter((origin) => mayVisit(session, origin, name)),
  );
}

export function mayOpenPopup(tab: AgentTab): boolean {
  const { input, activeCall, session } = tab;
  if (!input || session.control === 'takenOver') return false;
  const isRecent =
    Date.now() - input.at < POPUP_WINDOW_MS || input.at >= (activeCall?.receivedAt ?? Infinity);
  return isRecent || [...newPopups.values()].includes(tab);
}

async function popupRules(tabs: AgentTab[]): Promise<NetworkRule[]> {
  const openers = tabs.filter(mayOpenPopup);
  const wasUp = popupRulesEndedAt === Infinity;
  popupRulesEndedAt = openers.length > 0 ? Infinity : Math.min(popupRulesEndedAt, Date.now());
  if (openers.length === 0) return [];
  if (!wasUp) spared.clear();
  const known = [...(wasUp ? [] : await browser.tabs.query({})), ...tabs];
  for (const { id = -1 } of known) if (!newPopups.has(id)) spared.add(id);
  const initiatorDomains = [...new Set(openers.flatMap(({ input }) => input?.hosts ?? []))];
  const sites = openers.flatMap(({ session, input }) =>
    [...session.record.sitesRead, siteOf(input?.link ?? '') ?? []].flat(),
  );
  const namesOf = ({ session }: AgentTab): string[] => [
    session.nextTabName,
    ...session.tabs.filter(({ id }) => newPopups.has(id)).map(({ name }) => name),
  ];
  const openings = [...new Set(sites)].filter((origin) =>
    openers.every((opener) =>
      namesOf(opener).some((name) => mayVisit(opener.session, origin, name)),
    ),
  );
  return blockingRules({ initiatorDomains, excludedTabIds: [...spared] }, openings);
}

async function update(): Promise<void> {
  const tabs = sessions.live().flatMap((session) => session.tabs);
  const rules = [...tabs.filter(needsTabRules).flatMap(tabRules), ...(await popupRules(tabs))];
  const addRules = rules.map((rule, index) => ({ ...rule, id: index + 1 }));
  const wanted = JSON.stringify(addRules);
  if (wanted === applied) return;
  const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
  applied = wanted;
}

export function updateNetworkRules(): Promise<void> {
  updating = updating.then(update, update);
  return updating;
}

/** Before input to these frames. `link` is an address that has been asked about, and will open in a new tab. */
export async function guardPopups(
  tab: AgentTab,
  frames: { origin?: string }[],
  link?: string,
): Promise<void> {
  const hosts = frames.flatMap(({ origin = '' }) => URL.parse(origin)?.hostname ?? []);
  const earlier = mayOpenPopup(tab) ? tab.input : undefined;
  tab.input = {
    at: Date.now(),
    hosts: [...new Set([...(earlier?.hosts ?? []), ...hosts])],
    link: link ?? earlier?.link,
  };
  clearTimeout(popupTimer);
  popupTimer = setTimeout(() => void updateNetworkRules(), POPUP_WINDOW_MS + 100);
  await updateNetworkRules();
}

/** Takes a tab out of the rule for popups. Returns whether that rule may have stopped it. */
export async function spare(tabId: number): Promise<boolean> {
  if (spared.has(tabId) || Date.now() - popupRulesEndedAt > POPUP_WINDOW_MS) return false;
  spared.add(tabId);
  await updateNetworkRules();
  return true;
}
