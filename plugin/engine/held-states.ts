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
    const [oldest = ''] = this.#byTab.keys();
    if (this.#byTab.size > MAX_TABS) this.#byTab.delete(oldest);
  }

  /** A diff is of use only while the full view and each diff since are whole before the model. */
  usable(isWhole: (text: string) => boolean): string[] {
    return [...this.#byTab.values()]
      .filter(({ texts }) => texts.every(isWhole))
      .map(({ stateId }) => stateId);
  }
}
