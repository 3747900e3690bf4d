import type { Observation } from '../../../bridge/protocol/results.ts';
import type { Placed } from '../../view/site-controls.ts';

const MAX_BASELINES = 4;

export interface Baseline {
  stateId: string;
  documentId: string;
  url: string;
  /** What the header showed: a change there is a new state too. */
  header: string;
  lines: string[];
  /** How many diffs lie between this state and the last full view. */
  deltas: number;
}

/** Lines that did not fit in one result, kept for `cursor`. */
export interface LongReading {
  id: string;
  documentId: string;
  /** Each must still be granted when a later page is asked for. */
  origins: string[];
  header: Omit<Observation, 'lines'>;
  lines: string[];
}

/** The controls on the first screen that was shown of a document. */
export interface PageControls {
  documentId: string | undefined;
  url: string;
  title: string;
  controls: (Placed & { ref: number | undefined; wasCarried: boolean })[];
}

/** What a tab has lately shown the agent. It is lost with the worker, which costs one full view. */
export class ViewHistory {
  longReading: LongReading | undefined;
  pageControls: PageControls | undefined;
  #baselines: Baseline[] = [];

  find(stateIds: string[]): Baseline | undefined {
    return this.#baselines.findLast(({ stateId }) => stateIds.includes(stateId));
  }

  add(baseline: Baseline): void {
    this.#baselines = [...this.#baselines, baseline].slice(-MAX_BASELINES);
  }
}
