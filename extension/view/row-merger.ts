/** A row as one look at a list found it. */
export interface SeenRow {
  text: string;
  /** The same for as long as one element shows one text. */
  id: string;
  along: number;
  across: number;
  height: number;
  index?: number;
}

const isSameColumn = (a: SeenRow, b: SeenRow): boolean => Math.abs(a.across - b.across) < 4;

/**
 * Joins overlapping looks at a list. Rows are told apart by their place and not by their text,
 * since two payments of the same amount are two rows.
 */
export class RowMerger {
  #hasGap = false;
  readonly #indexed = new Map<number, string>();
  readonly #rows: SeenRow[] = [];
  /** Where in `#rows` the last look begins. */
  #lastStart = 0;

  get count(): number {
    return this.#indexed.size + this.#rows.length;
  }

  /** Whether the list was seen to jump over rows. */
  get hasGap(): boolean {
    const indexes = [...this.#indexed.keys()].sort((a, b) => a - b);
    const span = (indexes.at(-1) ?? 0) - (indexes[0] ?? 1) + 1;
    return this.#hasGap || span > indexes.length;
  }

  /** In the order in which they were met. */
  texts(isUpward: boolean): string[] {
    const indexed = [...this.#indexed].sort(([a], [b]) => (isUpward ? b - a : a - b));
    return [...indexed.map(([, text]) => text), ...this.#rows.map(({ text }) => text)];
  }

  /** `look` is in the order of reading. A row that is seen again takes its newer text. */
  add(look: SeenRow[], view: number): void {
    if (look.some(({ index }) => index !== undefined)) {
      for (const { index, text } of look) if (index !== undefined) this.#indexed.set(index, text);
      return;
    }
    const [first] = look;
    if (!first) return;
    let start = this.#startOf(look, view);
    if (start === undefined) {
      const last = this.#rows.at(-1);
      this.#hasGap ||= last !== undefined && first.along - last.along > last.height + view / 2;
      start = this.#rows.length;
    }
    // What lay beyond this look may have been a spinner, and the next look will see it again.
    this.#lastStart = Math.max(0, start);
    this.#rows.splice(this.#lastStart, Infinity, ...look.slice(Math.max(0, -start)));
  }

  /** Where the look's first row belongs, going by the best row that both looks have. */
  #startOf(look: SeenRow[], view: number): number | undefined {
    let best: { cost: number; start: number } | undefined;
    for (let known = this.#lastStart; known < this.#rows.length; known += 1) {
      const old = this.#rows[known] as SeenRow;
      for (const [at, row] of look.entries()) {
        const cost = isSameColumn(old, row) ? mismatch(old, row, view) : Infinity;
        if (cost < (best?.cost ?? Infinity)) best = { cost, start: known - at };
      }
    }
    return best?.start;
  }
}

/** How far two rows are from being surely the same one. */
function mismatch(old: SeenRow, row: SeenRow, view: number): number {
  const distance = Math.abs(old.along - row.along);
  // Rows shift a little as a list measures them, and far when it drops the ones that it has passed.
  if (old.text === row.text && distance < view / 2) return distance;
  if (old.id === row.id) return view;
  return distance < row.height / 2 ? view + 1 + distance : Infinity;
}
