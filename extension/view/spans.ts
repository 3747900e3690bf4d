export type Span = [start: number, end: number];

/** A screen counts as seen when no more than this share of it was missed. */
const MISSED_SHARE = 0.02;
const MAX_PRINTED = 6;

/** Keeps the spans sorted and apart. */
export function addSpan(spans: Span[], [start, end]: Span): Span[] {
  const touching = spans.filter(([from, to]) => from <= end + 1 && to >= start - 1);
  const joined: Span = [Math.min(start, ...touching.flat()), Math.max(end, ...touching.flat())];
  return [...spans.filter((span) => !touching.includes(span)), joined].sort(([a], [b]) => a - b);
}

/** The screens, counted from 1, that lie whole within a span. The last screen may be short. */
export function screensWithin(spans: Span[], view: number, total: number, count: number): Span[] {
  const slack = view * MISSED_SHARE;
  return spans.flatMap(([start, end]): Span[] => {
    const first = Math.ceil((start - slack) / view) + 1;
    const last = end >= total - slack ? count : Math.floor((end + slack) / view);
    return first <= last ? [[first, last]] : [];
  });
}

export function printSpans(spans: Span[]): string {
  const printed = spans.map(([first, last]) => (first === last ? first : `${first}-${last}`));
  return printed.slice(0, MAX_PRINTED).join(',') + (spans.length > MAX_PRINTED ? ',…' : '');
}
