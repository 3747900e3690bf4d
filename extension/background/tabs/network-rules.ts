// Network rules for where the debugger cannot guard a navigation: in a tab that it is off, and in a
// popup, whose first request leaves before anything can attach.
import browser from 'webextension-polyfill';
import { siteOf, withoutFragment } from '../../../bridge/protocol/sites.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import { allTabs, type TabScope } from '../access/call.ts';
import { mayVisit, modeOn } from '../access/grants.ts';
import { passesIn } from '../access/verdicts.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { NetworkRule } from '../platform/network-rule-set.ts';
import type { InputRecord } from '../sessions/tab-use.ts';
import type { Stores } from '../stores/stores.ts';

/** Chrome takes 5,000 rules in all. */
const MAX_OPENINGS = 20;
const MAX_FILTER_CHARS = 1000;
const PDF_PATH = String.raw`^[^?#]*\.pdf([?#]|$)`;

/** A page can open a popup for five seconds after an input. */
const POPUP_WINDOW_MS = 6000;

/** A tab that the person has in front of them goes where they like. */
function needsTabRules({ session, tab }: TabScope): boolean {
  return (
    debuggerOf(tab).isOff &&
    !tab.isInFront &&
    !tab.record.isShared &&
    session.control !== 'takenOver'
  );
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
function tabRules(scope: TabScope): NetworkRule[] {
  const { session, tab } = scope;
  return blockingRules(
    { tabIds: [tab.id] },
    session.record.sitesRead.filter((origin) => mayVisit(scope, origin, tab.name)),
  );
}

/** With no debugger, what the wrappers miss cannot be judged. So only what they have been told to send may leave. */
function changeRules(scope: TabScope): NetworkRule[] {
  const { stores, tab } = scope;
  const traffic = stores.traffic.find(tab.id);
  const cause = traffic?.page.cause;
  if (
    !cause ||
    debuggerOf(tab).isOn ||
    traffic.isTouched ||
    (passesIn(modeOn(scope, cause.site), 'pay') && !cause.recipe?.isRehearsal)
  ) {
    return [];
  }
  const condition: NetworkRule['condition'] = {
    tabIds: [tab.id],
    excludedRequestMethods: ['get', 'head', 'options'],
    resourceTypes: ['xmlhttprequest', 'ping', 'main_frame', 'sub_frame', 'other'],
  };
  const urls = traffic.passes.flatMap(({ url, until }) =>
    until > Date.now() ? url.slice(0, MAX_FILTER_CHARS) : [],
  );
  return [
    { priority: 1, action: { type: 'block' }, condition },
    ...[...new Set(urls)].slice(-MAX_OPENINGS).map((url): NetworkRule => ({
      priority: 2,
      action: { type: 'allow' },
      condition: { ...condition, urlFilter: `|${url}` },
    })),
  ];
}

export function mayOpenPopup({ stores, session, tab }: TabScope): boolean {
  const { lastInput, use } = tab;
  // Chrome takes no rule that names no host.
  if (!lastInput?.hosts.length || session.control === 'takenOver') return false;
  const isRecent =
    Date.now() - lastInput.at < POPUP_WINDOW_MS ||
    lastInput.at >= (use?.call.receivedAt ?? Infinity);
  return isRecent || [...stores.popups.openers.values()].includes(tab);
}

/**
 * A new tab's first page may print, or be a PDF that the site gives only once. So its request is stopped, and made
 * again when the debugger is on the tab. A popup of the page's own site is spared that, since the page may write to it.
 */
function firstPageRules(
  { stores, tab }: TabScope,
  popups: NetworkRule['condition'],
): NetworkRule[] {
  const stop = (filter: NetworkRule['condition'], method: string): NetworkRule => ({
    priority: 3,
    action: { type: 'block' },
    condition: {
      ...popups,
      resourceTypes: ['main_frame'],
      requestMethods: [method],
      ...filter,
    },
  });
  const startingWith = (url: string): NetworkRule['condition'] => ({
    urlFilter: `|${withoutFragment(url)}`.slice(0, MAX_FILTER_CHARS),
  });
  const forms = (stores.traffic.find(tab.id)?.passes ?? []).filter(
    ({ isForNewTab, method, until }) => isForNewTab && method === 'POST' && until > Date.now(),
  );
  const { link, detachedPopup } = tab.lastInput ?? {};
  // A link that reads like a command has had its card, and the debugger would ask again.
  const isCommand = link !== undefined && gradeOfAddress(link) !== undefined;
  const pages = [link, detachedPopup].flatMap((url) => (url ? startingWith(url) : []));
  return [
    ...forms.slice(-MAX_OPENINGS).map(({ url }) => stop(startingWith(url), 'post')),
    ...(isCommand ? [] : [...pages, { regexFilter: PDF_PATH }]).map((filter) =>
      stop(filter, 'get'),
    ),
  ];
}

async function popupRules({ popups }: Stores, tabs: TabScope[]): Promise<NetworkRule[]> {
  const openers = tabs.filter(mayOpenPopup);
  const wasUp = popups.ruleEndedAt === Infinity;
  popups.ruleEndedAt = openers.length > 0 ? Infinity : Math.min(popups.ruleEndedAt, Date.now());
  if (openers.length === 0) return [];
  if (!wasUp) popups.spared.clear();
  const known = [...(wasUp ? [] : await browser.tabs.query({})), ...tabs.map(({ tab }) => tab)];
  for (const { id = -1 } of known) if (!popups.openers.has(id)) popups.spared.add(id);

  const initiatorDomains = [...new Set(openers.flatMap(({ tab }) => tab.lastInput?.hosts ?? []))];
  const sites = openers.flatMap(({ stores, tab }) =>
    [
      siteOf(stores.traffic.find(tab.id)?.cause?.site ?? '') ?? [],
      siteOf(tab.lastInput?.link ?? '') ?? [],
    ].flat(),
  );
  const namesOf = ({ session }: TabScope): string[] => [
    session.nextTabName,
    ...session.tabs.filter(({ id }) => popups.openers.has(id)).map(({ name }) => name),
  ];
  // A rehearsal's popup is loaded only once the debugger is on it, since its page may send as it loads.
  const isRehearsing = openers.some(({ tab }) => tab.use?.call.recipe?.isRehearsal);
  const openings = [...new Set(isRehearsing ? [] : sites)].filter((origin) =>
    openers.every((opener) => namesOf(opener).some((name) => mayVisit(opener, origin, name))),
  );
  const condition = { initiatorDomains, excludedTabIds: [...popups.spared] };
  return [
    ...blockingRules(condition, openings),
    ...openers.flatMap((opener) => firstPageRules(opener, condition)),
  ];
}

export function updateNetworkRules(stores: Stores): Promise<void> {
  return stores.networkRules.replace(async () => {
    const tabs = allTabs(stores);
    return [
      ...tabs.filter(needsTabRules).flatMap(tabRules),
      ...tabs.flatMap(changeRules),
      ...(await popupRules(stores, tabs)),
    ];
  });
}

/** Starts the record of an input to these sites, and guards the popups that it may open. */
export async function recordInput(
  scope: TabScope,
  origins: string[],
  link?: string,
): Promise<InputRecord> {
  const { stores, tab } = scope;
  const hosts = origins.flatMap((origin) => URL.parse(origin)?.hostname ?? []);
  const earlier = mayOpenPopup(scope) ? tab.lastInput : undefined;
  const record = {
    at: Date.now(),
    hosts: [...new Set([...(earlier?.hosts ?? []), ...hosts])],
    link: link ?? earlier?.link,
  };
  tab.lastInput = record;
  clearTimeout(stores.popups.ruleTimer);
  stores.popups.ruleTimer = setTimeout(
    () => void updateNetworkRules(stores),
    POPUP_WINDOW_MS + 100,
  );
  await updateNetworkRules(stores);
  return record;
}

/** Takes a tab out of the rule for popups. Returns whether that rule may have stopped it. */
export async function spare(stores: Stores, tabId: number): Promise<boolean> {
  const { spared, ruleEndedAt } = stores.popups;
  if (spared.has(tabId) || Date.now() - ruleEndedAt > POPUP_WINDOW_MS) return false;
  spared.add(tabId);
  await updateNetworkRules(stores);
  return true;
}
