import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import type { PageState } from '../../messages/page-state.ts';
import type { Frame } from '../page/frame.ts';
import type { PageCall } from '../sessions/call.ts';

export const MAX_CHECKPOINTS = 50;

export interface FrameState {
  url: string;
  isMain: boolean;
  /** Undefined when the document went away before it answered. */
  state: Promise<PageState | undefined>;
}

/** What a state id can be restored to. It lives only in the worker's memory. */
export interface Checkpoint {
  url: string;
  frames: FrameState[];
}

/** No result waits for it. A page answers in order, so it is taken before any later step. */
export function takeCheckpoint(
  { tab }: PageCall,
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
