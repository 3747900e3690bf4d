import { hasCode } from '../../../bridge/protocol/errors.ts';
import { trafficOf } from '../access/call.ts';
import { waitUntilSettled } from '../debugger/settling.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import { awaitHeldChanges } from './changes.ts';
import type { Frame } from './frame.ts';
import { ignoreStale, readableFrames } from './frames.ts';
import type { ReadablePage } from './page.ts';

/** A page that never stops changing, such as one with a clock, holds a step no longer than this. */
const QUIET_CAP_MS = 400;
const SPINNER_CAP_MS = 2000;
/** A change that has been let go starts the wait anew. A page that never stops sending does so this often. */
const MAX_ROUNDS = 3;

async function waitInFrames(
  page: ReadablePage,
  frameId: number,
  wait: (frame: Frame) => Promise<unknown>,
): Promise<void> {
  try {
    const frames = (await readableFrames(page)).filter(
      (frame) => frame.isReadable && [0, frameId].includes(frame.frameId),
    );
    await Promise.all(frames.map((frame) => ignoreStale(wait(frame))));
  } catch (error) {
    if (!hasCode(error, 'DIALOG_OPEN', 'TARGET_STALE')) throw error;
  }
}

/** Returns whether they have gone. */
async function awaitSpinners(page: ReadablePage, frameId: number, capMs: number): Promise<boolean> {
  let areGone = true;
  await waitInFrames(page, frameId, async (frame) => {
    if (!(await frame.ask('spinnersGone', { capMs }))) areGone = false;
  });
  return areGone;
}

/** The page that answers a form may tell of its success or its errors off screen, or be left by the next step. */
async function noteAnswerPage(page: ReadablePage, since: number): Promise<void> {
  const { cause, ledHere } = trafficOf(page).page;
  if (
    cause ||
    !ledHere?.hasSent ||
    page.tab.activity.dialog ||
    !page.session.changeLog.of(page.tab.name).some(({ at }) => at >= since)
  ) {
    return;
  }
  const [main] = (await ignoreStale(readableFrames(page))) ?? [];
  if (main?.isReadable) await ignoreStale(main.ask('reportMessages', {}));
}

/** Waits for what began after `since`, in the main frame and in the one named. False when a cap ended the wait. */
export async function settle(
  page: ReadablePage,
  since: number,
  frameId = 0,
  { isViewNext = false } = {},
): Promise<boolean> {
  const { tab, signal, timeoutMs } = page;
  const wait = { activity: tab.activity, signal, timeoutMs };
  let spinnersEnd: number | undefined;
  for (let round = 1; ; round += 1) {
    let showsSpinner = false as boolean;
    const isSettled = await waitUntilSettled(wait, since, async () => {
      showsSpinner = false;
      await waitInFrames(page, frameId, async (frame) => {
        const state = await frame.ask('quiet', { capMs: QUIET_CAP_MS, since, isViewNext });
        if (state.showsSpinner) showsSpinner = true;
      });
      await debuggerOf(tab).awaitEvents();
    });
    const hasSent = await awaitHeldChanges(page, since);
    if (hasSent && round < MAX_ROUNDS) continue;
    const isSpinning = isSettled && showsSpinner;
    if (isSpinning && round < MAX_ROUNDS) {
      spinnersEnd ??= Date.now() + SPINNER_CAP_MS;
      if (await awaitSpinners(page, frameId, spinnersEnd - Date.now())) continue;
    }
    await noteAnswerPage(page, since);
    return isSettled && !isSpinning;
  }
}

/** An application may draw its controls before it has finished starting, and then undo what they did. */
export async function awaitStartUp(page: ReadablePage): Promise<void> {
  const { tab, signal, timeoutMs } = page;
  await waitUntilSettled({ activity: tab.activity, signal, timeoutMs }, Date.now(), () =>
    waitInFrames(page, 0, (frame) => frame.ask('startedUp', {})),
  );
}
