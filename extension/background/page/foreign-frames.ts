// While another extension has a frame in a tab, Chrome detaches our debugger or refuses its commands.
// Only the agent's own tabs lose such frames, and only until their next load.
import type { TabAccess } from '../access/call.ts';
import { ForeignFrameError, isRefusal } from '../debugger/refusals.ts';
import type { AgentTab } from '../sessions/session.ts';
import { framesOf, ignoreStale } from './frames.ts';
import { poll } from './polling.ts';

const MAX_EVICTIONS = 3;
const EVICTION_WAIT_MS = 200;
const RELEASE_WAIT_MS = 5000;

async function evict(access: TabAccess, removes: boolean): Promise<void> {
  if (access.tab.record.isShared) return;
  const frames = (await framesOf(access)).filter((frame) => frame.isReadable);
  await Promise.all(
    frames.map((frame) => ignoreStale(frame.ask('evictForeignFrames', { removes }))),
  );
}

export async function attachPastForeignFrames(access: TabAccess): Promise<void> {
  const { tab } = access;
  const attach = async (): Promise<true | undefined> => {
    try {
      await tab.debugger.attach();
      return true;
    } catch (error) {
      if (error instanceof ForeignFrameError) return undefined;
      throw error;
    }
  };
  if (await attach()) return;
  while (tab.evictions < MAX_EVICTIONS && !tab.record.isShared) {
    tab.evictions += 1;
    await evict(access, tab.evictions === MAX_EVICTIONS);
    if (await poll(access, EVICTION_WAIT_MS, attach)) return;
  }
  throw new ForeignFrameError();
}

/** A held request hangs until it is answered, so an answer that Chrome refused is given again. */
export async function answerPastForeignFrames(
  tab: AgentTab,
  answer: () => Promise<void>,
): Promise<void> {
  const access = { tab, session: tab.session, signal: tab.closed };
  await poll(access, RELEASE_WAIT_MS, async () => {
    try {
      await answer();
      return true;
    } catch (error) {
      if (!isRefusal(error)) throw error;
      await evict(access, true);
      return undefined;
    }
  });
}
