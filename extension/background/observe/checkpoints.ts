import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import type { Frame } from '../page/frame.ts';
import type { ReadablePage } from '../page/page.ts';

export const MAX_CHECKPOINTS = 50;

/** No result waits for it. A page answers in order, so it is taken before any later step. */
export function takeCheckpoint(
  { tab }: ReadablePage,
  stateId: string,
  url: string,
  frames: Frame[],
): void {
  const states = frames.map((frame) => ({
    url: frame.url,
    isMain: !frame.parent,
    state: frame.ask('checkpoint', {}).catch(() => undefined),
  }));
  tab.checkpoints.set(stateId, { url, frames: states });
  keepNewest(tab.checkpoints, MAX_CHECKPOINTS);
}
