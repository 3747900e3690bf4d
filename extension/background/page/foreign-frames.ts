// While another extension has a frame in a tab, Chrome detaches our debugger or refuses its commands.
// Only the agent's own tabs lose such frames, and only until their next load.
import type { TabScope } from '../access/call.ts';
import { ForeignFrameError, isRefusal } from '../debugger/refusals.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { listFrames } from './frame-tree.ts';
import { callContent } from './frame.ts';
import { ignoreStale } from './frames.ts';
import type { ReadablePage, TabAccess } from './page.ts';
import { poll } from './polling.ts';

const MAX_EVICTIONS = 3;
const EVICTION_WAIT_MS = 200;
const RELEASE_WAIT_MS = 5000;

async function evict(access: TabAccess, removes: boolean): Promise<void> {
  if (access.tab.record.isShared) return;
  const frames = (await listFrames(access)).filter((frame) => frame.isReadable);
  await Promise.all(
    frames.map((frame) =>
      ignoreStale(callContent(frame, 'read', 'evictForeignFrames', { removes })),
    ),
  );
}

export async function attachPastForeignFrames(access: ReadablePage): Promise<void> {
  const { tab, use } = access;
  const attach = async (): Promise<true | undefined> => {
    try {
      await debuggerOf(tab).attach();
      return true;
    } catch (error) {
      if (error instanceof ForeignFrameError) return undefined;
      throw error;
    }
  };
  if (await attach()) return;
  while (use.evictions < MAX_EVICTIONS && !tab.record.isShared) {
    use.evictions += 1;
    await evict(access, use.evictions === MAX_EVICTIONS);
    if (await poll(access, EVICTION_WAIT_MS, attach)) return;
  }
  throw new ForeignFrameError();
}

/** A held request hangs until it is answered, so an answer that Chrome refused is given again. */
export async function answerPastForeignFrames(
  scope: TabScope,
  answer: () => Promise<void>,
): Promise<void> {
  const access = { ...scope, signal: scope.tab.closed };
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
