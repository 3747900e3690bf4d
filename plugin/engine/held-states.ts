import { keepNewest } from '../../bridge/protocol/bounded.ts';
import type { Observation } from '../../bridge/protocol/results.ts';
import { fold, type Source } from './folding.ts';

const MAX_TABS = 100;
/** However many diffs the config allows. */
const MAX_RECENT = 16;

type IsWhole = (text: string) => boolean;

interface Held {
  stateId: string;
  /** The results that add up to that state. */
  texts: string[];
  /** The latest views, each with the result that it was in. A diff has no lines here. */
  recent: (Source & { text: string })[];
}

/** For each tab, the state that the model was last shown and the results that add up to it. */
export class HeldStates {
  readonly #byTab = new Map<string, Held>();

  note({ tab, stateId, mode, lines, folded }: Observation, text: string): void {
    if (stateId === undefined || mode === 'nochange') return;
    const { texts, recent = [] } = this.#byTab.get(tab) ?? {};
    const earlier =
      mode === 'incremental'
        ? texts
        : recent.filter((view) => folded?.restsOn.includes(view.stateId)).map((view) => view.text);
    this.#byTab.delete(tab);
    if (!earlier) return;
    const shown = folded?.lines ?? lines;
    const isShown = mode === 'full' && text.includes(shown.join('\n'));
    const view = { stateId, text, lines: isShown ? shown : [] };
    this.#byTab.set(tab, {
      stateId,
      texts: [...earlier, text],
      recent: [...recent, view].slice(-MAX_RECENT),
    });
    keepNewest(this.#byTab, MAX_TABS);
  }

  /** For a result that may never reach the model. */
  forget(tab: string): void {
    this.#byTab.delete(tab);
  }

  /** A diff is of use only while the full view and each diff since are whole before the model. */
  usable(isWhole: IsWhole): string[] {
    return [...this.#byTab.values()]
      .filter(({ texts }) => texts.every(isWhole))
      .map(({ stateId }) => stateId);
  }

  /**
   * A note stands only for lines that one of the last `reach` views has spelled out, so no fold rests on
   * another. The reach bounds the harm where a host drops old results and does not say so.
   */
  foldOf({ tab, lines }: Observation, isWhole: IsWhole, reach: number): Observation['folded'] {
    const { recent = [] } = this.#byTab.get(tab) ?? {};
    const sources = recent.slice(Math.max(0, recent.length - reach));
    return fold(lines, sources.filter(({ text }) => isWhole(text)).reverse());
  }
}
