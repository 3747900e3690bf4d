import { hasCode } from '../../../bridge/protocol/errors.ts';
import { waitUntilSettled } from '../debugger/settling.ts';
import { ignoreStale, readableFrames } from './frames.ts';
import type { ReadablePage } from './page.ts';

/** A page that never stops changing, such as one with a clock, holds a step no longer than this. */
const QUIET_CAP_MS = 400;

async function waitForQuiet(page: ReadablePage, frameId: number): Promise<void> {
  try {
    const frames = (await readableFrames(page)).filter(
      (frame) => frame.isReadable && [0, frameId].includes(frame.frameId),
    );
    await Promise.all(
      frames.map((frame) => ignoreStale(frame.ask('quiet', { capMs: QUIET_CAP_MS }))),
    );
  } catch (error) {
    if (!hasCode(error, 'DIALOG_OPEN', 'TARGET_STALE')) throw error;
  }
}

/** Waits for what began after `since`, in the main frame and in the one named. False when a cap ended the wait. */
export function settle(page: ReadablePage, since: number, frameId = 0): Promise<boolean> {
  const { tab, signal, timeoutMs } = page;
  return waitUntilSettled({ activity: tab.activity, signal, timeoutMs }, since, () =>
    waitForQuiet(page, frameId),
  );
}
