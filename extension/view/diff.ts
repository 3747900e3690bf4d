import { diffArrays } from 'diff';
import { shorten } from '../../bridge/protocol/text.ts';

/** Past this many edits a diff is no shorter than the view, and costly to find. */
const MAX_EDITS = 400;
const CONTEXT_CHARS = 70;

export interface Hunk {
  /** Where in the old lines it starts. */
  at: number;
  removed: string[];
  added: string[];
}

/** Undefined when the two have too little in common. */
export function diffLines(before: string[], after: string[]): Hunk[] | undefined {
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDITS });
  if (!changes) return undefined;
  const hunks: Hunk[] = [];
  let at = 0;
  let open: Hunk | undefined;
  for (const { added, removed, value } of changes) {
    if (added || removed) {
      if (!open) hunks.push((open = { at, removed: [], added: [] }));
      open[added ? 'added' : 'removed'] = value;
    } else {
      open = undefined;
    }
    if (!added) at += value.length;
  }
  return hunks;
}

/**
 * `-|` lines place a hunk by themselves when the old view has them once. Any other hunk follows
 * `=|` lines: as many unchanged ones before it as it takes to name one place.
 */
export function printHunks(before: string[], hunks: Hunk[]): string[] {
  const brief = before.map((line) => shorten(line, CONTEXT_CHARS));
  const isOnlyPlace = (from: number, { at, removed }: Hunk): boolean => {
    const sought = [...brief.slice(from, at), ...removed];
    const contextLength = at - from;
    const matchesAt = (start: number): boolean =>
      sought.every(
        (line, index) => (index < contextLength ? brief : before)[start + index] === line,
      );
    return sought.length > 0 && before.every((_, start) => start === from || !matchesAt(start));
  };

  return hunks.flatMap((hunk, index) => {
    // With nothing between them, two removals would read as one.
    let from = hunks[index - 1]?.added.length === 0 ? hunk.at - 1 : hunk.at;
    while (from > 0 && !isOnlyPlace(from, hunk)) from -= 1;
    return [
      ...(isOnlyPlace(from, hunk) ? [] : ['=| » top']),
      ...brief.slice(from, hunk.at).map((line) => `=| ${line}`),
      ...hunk.removed.map((line) => `-| ${line}`),
      ...hunk.added.map((line) => `+| ${line}`),
    ];
  });
}

const sizeOf = (lines: string[]): number => lines.reduce((sum, line) => sum + line.length + 1, 0);

/** The printed diff, or undefined when the new view itself is as short. */
export function shorterDiff(before: string[], after: string[]): string[] | undefined {
  const hunks = diffLines(before, after);
  const printed = hunks && printHunks(before, hunks);
  return printed && (printed.length === 0 || sizeOf(printed) < sizeOf(after)) ? printed : undefined;
}
