// The steps by which a recipe takes up what an earlier one has brought about: a new tab, or a download.
import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { type Call, DEFAULT_TIMEOUT_MS } from '../access/call.ts';
import { poll } from '../page/polling.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';

/** A server may take this long to make the file. */
const DOWNLOAD_TIMEOUT_MS = 60_000;
const TAB_LOAD_MS = 10_000;
/** What a page sends as it loads takes a moment to reach the gate. */
const AFTER_LOAD_MS = 300;

/** The newest tab that this one has opened, or the one that opened it. */
export async function tabFor(
  call: Call,
  from: AgentTab,
  { to, timeoutMs = DEFAULT_TIMEOUT_MS }: StepOf<'tab'>,
): Promise<AgentTab> {
  const isIt = (tab: AgentTab): boolean =>
    to === 'new' ? tab.openerName === from.name : tab.name === from.openerName;
  const tab = await poll(call, to === 'new' ? timeoutMs : 0, () =>
    Promise.resolve(call.session.tabs.findLast(isIt)),
  );
  if (tab) return tab;
  const message =
    to === 'new' ? 'The page has opened no new tab.' : 'No open tab has opened this one.';
  throw new BrowserError('NOT_FOUND', message, { hadNoEffect: true });
}

const loaded = new WeakSet<AgentTab>();

/** A tab that a page has opened may send the job's change as it loads, although no step goes there. */
export async function awaitOpenedTabs(call: Call, tabs: AgentTab[]): Promise<void> {
  for (const tab of tabs.filter((each) => each.openerName && !each.use && !loaded.has(each))) {
    loaded.add(tab);
    await poll(call, TAB_LOAD_MS, async () => {
      const found = await browser.tabs.get(tab.id).catch(() => undefined);
      const isLoading =
        found && (found.status === 'loading' || call.stores.popups.openers.has(tab.id));
      return isLoading ? undefined : true;
    });
    if (!tab.closed.aborted) await sleep(AFTER_LOAD_MS, call.signal);
  }
}

/** Waits for one to begin after the session's count was `after`. */
export async function awaitDownload(
  { session: { downloads }, signal }: Call,
  after: number,
  { timeoutMs = DOWNLOAD_TIMEOUT_MS }: StepOf<'download'>,
): Promise<void> {
  if (await downloads.changes.until(() => downloads.begun > after, timeoutMs, signal)) return;
  throw new BrowserError('DEADLINE', `No download began within ${timeoutMs} ms.`);
}
