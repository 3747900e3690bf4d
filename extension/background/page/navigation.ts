// Every navigation that an agent asks for passes `navigate`. Those that a page starts pass the navigation guard.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { PageArgs } from '../../../bridge/protocol/operation.ts';
import type { Emulation } from '../../../bridge/protocol/scripts.ts';
import type { Call } from '../access/call.ts';
import { confirmAddress, confirmDownload } from '../access/confirmations.ts';
import { drivableSite, requireVisit } from '../access/grants.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { FileRead, Need } from '../sessions/tab-use.ts';
import { releaseIfCrashed } from '../tabs/crashed-tabs.ts';
import { assertRoomForTab, createTab, discardTab } from '../tabs/tabs.ts';
import { currentUrl, liveTab, readmit } from './admission.ts';
import { attachDebugger } from './attach.ts';
import { leaveTab, markInUse, uncheckedPage } from './hand-out.ts';
import { emulate, leaveWarning, load, loadFile, showsWarning } from './loading.ts';
import type { ReadablePage } from './page.ts';

export type Destination =
  | { kind: 'url'; url: string; newTab?: boolean; emulation?: Emulation; fileRead?: FileRead }
  /** It is saved, in a tab of its own. */
  | { kind: 'file'; url: string; referrer?: string }
  | { kind: 'reload' }
  | { kind: 'history'; delta: number }
  /** By the nearest history entry, which may still hold the page as it was, or else by a new load. */
  | { kind: 'earlier'; url: string };

export interface Arrival {
  page: ReadablePage;
  /** False when the page was still busy at the end of the wait. */
  isSettled: boolean;
}

/** An address, with its id if it is an entry of the tab's history. */
interface Address {
  url: string;
  id?: number;
}

/** The tab that is to move. Undefined when a new one has to be made. */
async function tabFor(
  call: Call,
  to: Destination,
  name: string | undefined,
): Promise<AgentTab | undefined> {
  const { session } = call;
  if (to.kind === 'file') return undefined;
  if (to.kind !== 'url') return liveTab(call, name);
  const tab = name === undefined ? session.currentTab : session.tab(name);
  // A tab of the person's goes elsewhere only when it is named, and so does one that the agent does not know to be current.
  const needsName = tab?.record.isShared ?? tab?.record.closedPopup;
  if (!tab || to.newTab || (needsName && name === undefined)) return undefined;
  return (await releaseIfCrashed({ ...call, tab })) ? undefined : tab;
}

function noPageToGoTo({ tab }: ReadablePage, delta: number): BrowserError {
  const message = `${tab.name} has no page to go ${delta < 0 ? 'back' : 'forward'} to.`;
  return new BrowserError('NOT_FOUND', message, { hint: 'Open a URL instead.' });
}

async function addressOf(page: ReadablePage, to: Destination): Promise<Address> {
  if (to.kind === 'url' || to.kind === 'file') return { url: to.url };
  if (to.kind === 'reload') return { url: await currentUrl(page) };
  // Leaving a warning drops the entries ahead of it.
  if (to.kind === 'history' && to.delta > 0 && (await showsWarning(page))) {
    throw noPageToGoTo(page, to.delta);
  }
  await leaveWarning(page);
  await attachDebugger(page);
  const history = await debuggerOf(page.tab).send('Page.getNavigationHistory');
  const { entries } = history;
  const currentIndex = history.currentIndex - (page.tab.record.hasLeftWarning ? 1 : 0);
  if (to.kind === 'earlier') {
    const isIt = ({ url }: Address): boolean => url === to.url;
    return entries.slice(0, currentIndex).findLast(isIt) ?? entries.find(isIt) ?? { url: to.url };
  }
  const ahead =
    to.delta < 0 ? entries.slice(0, currentIndex).reverse() : entries.slice(currentIndex + 1);
  const entry = ahead.find(({ url }) => url !== 'about:blank');
  if (entry) return entry;
  throw noPageToGoTo(page, to.delta);
}

async function travel(
  page: ReadablePage,
  to: Destination,
  { url, id: entryId }: Address,
): Promise<boolean> {
  const driver = debuggerOf(page.tab);
  if (to.kind === 'file') {
    return loadFile(page, url, to.referrer).catch(async (error: unknown) => {
      await discardTab(page);
      throw error;
    });
  }
  const hasLeftWarning = await leaveWarning(page);
  if (to.kind === 'reload' && !hasLeftWarning) {
    return load(page, 'revisit', () => driver.send('Page.reload'));
  }
  if (entryId !== undefined) {
    return load(page, 'revisit', () => driver.send('Page.navigateToHistoryEntry', { entryId }));
  }
  if (to.kind === 'url') {
    page.session.record.currentTab = page.tab.name;
    page.use.fileRead = to.fileRead;
    await emulate(page, to.emulation ?? {});
  }
  return load(page, 'open', () => driver.send('Page.navigate', { url }));
}

async function prepareToLeave(page: ReadablePage): Promise<void> {
  page.use.evictions = 0;
  if (!page.tab.record.isShared) return;
  // Leaving a page of the person's can lose what they have written there.
  await readmit(page, 'act');
  // While a card asks about the destination, they can still take the tab back by going elsewhere.
  leaveTab(page);
}

/** No tab is made, and none is moved, until the person's rules or answers allow the address. */
export async function navigate(call: Call, to: Destination, args: PageArgs): Promise<Arrival> {
  const { session } = call;
  const tab = await tabFor(call, to, args.tab);
  if (!tab) assertRoomForTab(session);
  const leaving = tab && uncheckedPage(call, tab, args);
  if (leaving) await prepareToLeave(leaving);

  const address = leaving ? await addressOf(leaving, to) : (to as Address);
  const { url } = address;
  const need: Need = {
    origin: drivableSite(url),
    level: to.kind === 'file' ? 'act' : 'read',
    tab: tab?.name ?? session.nextTabName,
  };
  await requireVisit(call, url, need.level, need.tab);
  const command = await confirmAddress(call, url, need.tab);
  if (to.kind === 'file') await confirmDownload(call, need.origin, url, url);

  const page = leaving ?? uncheckedPage(call, await createTab(session), args);
  // The same steps on another page are a new call.
  if (session.changeLog.unfinished?.tab === page.tab.name) {
    session.changeLog.setUnfinished(undefined);
  }
  markInUse(page, { ...need, tab: page.tab.name }, url);
  page.use.command = command;
  // An application may show another record in the same fields.
  page.tab.keptValues = [];
  return { page, isSettled: await travel(page, to, address) };
}
