import { shorterDiff } from '../extension/view/diff.ts';
import { countingRefs, fillFrame, frameHolders, type FrameTape } from '../extension/view/frames.ts';
import type { Collected } from '../extension/view/nodes.ts';
import { prune } from '../extension/view/prune.ts';
import { printScreen } from '../extension/view/screen.ts';

/** Some views of a page, one after another. It holds the page's text, so keep it as you would that. */
export interface DomTape {
  format: 1;
  views: { frame: FrameTape; lines: string[]; diff?: string[]; collectMs: number }[];
}

export type StageStats = Record<
  'collect' | 'prune' | 'print' | 'diff',
  { calls: number; ms: number }
>;

export interface Replay {
  /** `diff` is against the view before, where that is shorter than the lines. */
  views: { lines: string[]; diff?: string[] }[];
  /** Counted from 1: the views that came out otherwise than they were recorded. */
  changed: number[];
  /** The time of `collect` is the recorded one. */
  stats: StageStats;
}

/** Runs every stage after the collector again, with no browser. */
export function replayDomTape(tape: DomTape): Replay {
  if (tape?.format !== 1 || !Array.isArray(tape.views)) {
    throw new Error('That is not a tape of format 1. Capture it again.');
  }
  const none = (): StageStats['diff'] => ({ calls: 0, ms: 0 });
  const stats: StageStats = { collect: none(), prune: none(), print: none(), diff: none() };
  const timed = <T>(stage: keyof StageStats, work: () => T): T => {
    const start = performance.now();
    const result = work();
    stats[stage].calls += 1;
    stats[stage].ms += performance.now() - start;
    return result;
  };
  const assemble = ({ collected, frames }: FrameTape): Collected => {
    if (!collected) throw new Error('The tape lacks a document. Capture it again.');
    stats.collect.calls += 1;
    const nodes = timed('prune', () => prune(collected.nodes, collected.modal));
    for (const holder of frameHolders(nodes)) {
      const inner = frames[holder.handle];
      if (!inner) {
        throw new Error('The tape lacks a frame that the view now shows. Capture it again.');
      }
      fillFrame(holder, typeof inner === 'string' ? inner : assemble(inner));
    }
    return { ...collected, nodes };
  };

  const lastingRefs = countingRefs();
  let before: string[] | undefined;
  const views = tape.views.map(({ frame, collectMs }) => {
    stats.collect.ms += collectMs;
    const page = assemble(structuredClone(frame));
    const [baseline, now] = [before, printScreen(page, lastingRefs)];
    before = now;
    const diff = baseline && timed('diff', () => shorterDiff(baseline, now));
    return { lines: timed('print', () => printScreen(page, countingRefs())), diff };
  });
  const textOf = (view: Replay['views'][number] | undefined): string =>
    JSON.stringify([view?.lines, view?.diff]);
  const changed = views.flatMap((view, index) =>
    textOf(view) === textOf(tape.views[index]) ? [] : [index + 1],
  );
  return { views, changed, stats };
}
