import type { PageState } from '../../messages/page-state.ts';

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
