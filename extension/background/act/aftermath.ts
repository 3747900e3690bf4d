// The steps by which a recipe takes up what an earlier one has brought about: a new tab, or a download.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { type Call, DEFAULT_TIMEOUT_MS } from '../access/call.ts';
import { poll } from '../page/polling.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';

/** A server may take this long to make the file. */
const DOWNLOAD_TIMEOUT_MS = 60_000;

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

/** Waits for one to begin after the session's count was `after`. */
export async function awaitDownload(
  { session: { downloads }, signal }: Call,
  after: number,
  { timeoutMs = DOWNLOAD_TIMEOUT_MS }: StepOf<'download'>,
): Promise<void> {
  if (await downloads.changes.until(() => downloads.begun > after, timeoutMs, signal)) return;
  throw new BrowserError('DEADLINE', `No download began within ${timeoutMs} ms.`);
}
