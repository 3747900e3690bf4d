import { keepNewest } from '../../bridge/protocol/bounded.ts';
import type { Observation } from '../../bridge/protocol/results.ts';

const MAX_TABS = 100;

/** For each tab, the state that the model was last shown and the results that add up to it. */
export class HeldStates {
  readonly #byTab = new Map<string, { stateId: string; texts: string[] }>();

  note({ tab, stateId, mode }: Observation, text: string): void {
    if (stateId === undefined || mode === 'nochange') return;
    const earlier = mode === 'incremental' ? this.#byTab.get(tab)?.texts : [];
    this.#byTab.delete(tab);
    if (earlier) this.#byTab.set(tab, { stateId, texts: [...earlier, text] });
    keepNewest(this.#byTab, MAX_TABS);
  }

  /** A diff is of use only while the full view and each diff since are whole before the model. */
  usable(isWhole: (text: string) => boolean): string[] {
    return [...this.#byTab.values()]
      .filter(({ texts }) => texts.every(isWhole))
      .map(({ stateId }) => stateId);
  }
}
