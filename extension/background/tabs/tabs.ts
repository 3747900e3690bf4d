import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { TabInfo, TabList } from '../../../bridge/protocol/results.ts';
import { siteOf, withoutBlob } from '../../../bridge/protocol/sites.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { printTitle, printUrl } from '../../view/header.ts';
import type { SessionScope, TabScope } from '../access/call.ts';
import { isGranted } from '../access/grants.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { TabRecord } from '../sessions/records.ts';
import type { Session } from '../sessions/session.ts';
import { mainDocumentOf } from './documents.ts';
import { removeMarker, showMarker } from './marker.ts';

const MAX_TABS = 30;
export const NO_GROUP = -1;
/** A page that hangs lets no debugger in, and is closed without one. */
const ATTACH_WAIT_MS = 1000;

export function assertRoomForTab(session: Session): void {
  if (session.tabs.length < MAX_TABS) return;
  throw new BrowserError('LIMIT_EXCEEDED', `A session can have ${MAX_TABS} tabs open.`, {
    hint: 'Close some with target.close, or open the URL in the current tab.',
  });
}

async function groupOf(session: Session): Promise<browser.TabGroups.TabGroup | undefined> {
  const groupId = session.tabs.find(({ record }) => !record.isShared && record.groupId !== NO_GROUP)
    ?.record.groupId;
  return groupId === undefined ? undefined : browser.tabGroups.get(groupId).catch(() => undefined);
}

/** A chat gets its title while its first calls run. A group that the person has named keeps their name. */
export async function relabel({ stores, session }: SessionScope, label: string): Promise<void> {
  const { record } = session;
  const earlier = record.label;
  if (label === earlier) return;
  record.label = label;
  stores.cards.relabel(record.name, label);
  stores.tasks.relabel(session);
  const group = await groupOf(session);
  if (group?.title !== earlier) return;
  await browser.tabGroups.update(group.id, { title: record.label }).catch(() => undefined);
}

export async function addTab(
  session: Session,
  facts: Pick<
    TabRecord,
    'id' | 'groupId' | 'isShared' | 'ceiling' | 'sharedSite' | 'isNewlyShared'
  >,
): Promise<AgentTab> {
  const tab = session.addTab({
    name: session.nextTabName,
    ...facts,
    documentCount: 0,
    revision: 0,
  });
  session.record.lastTab += 1;

  void showMarker(tab.id);
  await session.save();
  return tab;
}

/** Puts a tab in the session's group, which is what marks it as the agent's. */
export async function adoptTab(session: Session, tabId: number): Promise<AgentTab> {
  const [group, { windowId = -1 }] = await Promise.all([groupOf(session), browser.tabs.get(tabId)]);
  const window = await browser.windows.get(windowId);

  // A popup window has no tab strip, and so no groups.
  let groupId: number = NO_GROUP;
  if (window.type === 'normal') {
    const place = group ? { groupId: group.id } : { createProperties: { windowId } };
    groupId = await browser.tabs.group({ tabIds: tabId, ...place });
  }
  const adding = addTab(session, { id: tabId, groupId });
  // Only now, so that `relabel` finds the group from here on.
  if (!group && groupId !== NO_GROUP) {
    await browser.tabGroups.update(groupId, { title: session.record.label, color: 'blue' });
  }
  const tab = await adding;
  tab.isInFront = (await browser.tabs.get(tabId)).active;
  return tab;
}

/** On macOS, Chrome may be running with no window at all. */
async function windowForTabs(session: Session): Promise<number | undefined> {
  const group = await groupOf(session);
  if (group) return group.windowId;
  const windows = (await browser.windows.getAll({ windowTypes: ['normal'] })).filter(
    ({ incognito }) => !incognito,
  );
  const window =
    windows.find(({ focused }) => focused) ??
    windows[0] ??
    (await browser.windows.create({ focused: false }));
  return window.id;
}

/** Blank and in the background, so that the guard is in place before anything loads. */
export async function createTab(session: Session): Promise<AgentTab> {
  const { id } = await browser.tabs.create({
    url: 'about:blank',
    active: false,
    windowId: await windowForTabs(session),
  });
  if (id === undefined) throw new Error('Chrome gave the new tab no id.');
  await browser.tabs.update(id, { autoDiscardable: false });
  const tab = await adoptTab(session, id);
  if (session.viewport) tab.record.emulation = { viewport: session.viewport };
  return tab;
}

/** The session lets go of the tab. The tab itself is not touched. */
export async function releaseTab({ stores, session, tab }: TabScope): Promise<void> {
  session.tabs = session.tabs.filter((each) => each !== tab);
  session.record.grants = session.record.grants.filter((grant) => grant.tab !== tab.name);
  for (const [id, pdf] of session.pdfs) if (pdf.tab === tab.name) session.pdfs.delete(id);
  const traffic = stores.traffic.find(tab.id);
  traffic?.dropHeld('the session let go of the tab');
  // An autosave may still follow its input, and is judged until the person touches the page.
  if (!traffic?.state.holding) stores.traffic.remove(tab.id);
  const disposal = tab.dispose();
  // Not awaited: a page that hangs would never answer.
  void removeMarker(tab.id);
  stores.cards.removeConfirmations(session.record.name, tab.name);
  await Promise.all([disposal, session.save()]);
}

/** Lets go of the tab, and closes it or makes an ordinary tab of it. One that the person has in front stays. */
export async function handBack(scope: TabScope, fate: 'keep' | 'close'): Promise<void> {
  const { id, record } = scope.tab;
  await releaseTab(scope);
  const tab = await browser.tabs.get(id).catch(() => undefined);
  if (!tab || record.isShared) return;
  if (fate === 'close' && !tab.active) {
    // Not awaited: a page may put up "Leave site?", which is then the person's to answer.
    browser.tabs.remove(id).catch(() => undefined);
    return;
  }
  await browser.tabs.update(id, { autoDiscardable: true });
  await browser.tabs.ungroup(id).catch(() => undefined);
}

export async function closeTab(scope: TabScope, signal: AbortSignal): Promise<void> {
  const { stores, tab } = scope;
  if (tab.record.isShared) return releaseTab(scope);
  // A popup with no page yet asks nothing, and is not safe to attach to.
  if (!stores.popups.openers.has(tab.id)) {
    await Promise.race([debuggerOf(tab).tryAttach(), sleep(ATTACH_WAIT_MS)]);
  }
  const removal = browser.tabs.remove(tab.id);
  // A tab closes under an alert, but one that asks "Leave site?" waits for the answer.
  await (tab.activity.dialog || tab.activity.hasCrashed
    ? removal
    : tab.activity.whilePageResponds(removal, signal));
  await releaseTab(scope);
}

/** For a recipe's own tab. Its "Leave site?" would come to the front, and ask the person about nothing of theirs. */
export async function closeUnasked(scope: TabScope): Promise<void> {
  const { id, record } = scope.tab;
  const tab = await browser.tabs.get(id).catch(() => undefined);
  if (!tab || record.isShared) return releaseTab(scope);
  const driver = debuggerOf(scope.tab);
  const close = async (): Promise<void> => {
    await driver.tryAttach();
    await driver.send('Target.closeTarget', { targetId: await driver.mainFrameId() });
  };
  await Promise.race([close().catch(() => undefined), sleep(ATTACH_WAIT_MS)]);
  // The guard stays on for as long as the page can still send something.
  await sleep(ATTACH_WAIT_MS, scope.tab.closed).catch(() => undefined);
  if (!scope.tab.closed.aborted) await handBack(scope, 'close');
}

/** For a tab that has shown no page, and so cannot ask "Leave site?". */
export async function discardTab(scope: TabScope): Promise<void> {
  await browser.tabs.remove(scope.tab.id).catch(() => undefined);
  await releaseTab(scope);
}

export async function listTabs(scope: SessionScope): Promise<TabList> {
  const { session } = scope;
  const describe = async (tab: AgentTab): Promise<TabInfo> => {
    const info = { id: tab.name, active: tab === session.currentTab, shared: tab.record.isShared };
    const found = await browser.tabs.get(tab.id).catch(() => undefined);
    const [url, title] = [
      found?.url ?? (found && (await mainDocumentOf(tab))?.url) ?? '',
      found?.title ?? '',
    ];
    const origin = siteOf(withoutBlob(url));
    const isReadable =
      origin &&
      !session.isHiddenFromAgent &&
      isGranted(scope, { origin, level: 'read', tab: tab.name });
    if (isReadable) session.noteRead(origin);
    return isReadable ? { ...info, url: printUrl(url), title: printTitle(title) } : info;
  };
  const left = session.record.leftTabs.map(({ name }) => name);
  return {
    tabs: await Promise.all(session.tabs.map(describe)),
    leftTabs: left.length > 0 ? left : undefined,
  };
}
