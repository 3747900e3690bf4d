/** The parts of one item of a list, each by its path in the item. */
export type ItemFields = [path: string, { name: string; value: string }][];

/** Gives each path one column, however many share its name. */
export class ColumnNames {
  readonly #byPath = new Map<string, string>();
  readonly #counts = new Map<string, number>();

  rowOf(fields: ItemFields): Record<string, string> {
    return Object.fromEntries(
      fields.map(([path, { name, value }]) => [this.#columnOf(path, name), value]),
    );
  }

  #columnOf(path: string, name: string): string {
    if (!this.#byPath.has(path)) {
      const count = (this.#counts.get(name) ?? 0) + 1;
      this.#counts.set(name, count);
      this.#byPath.set(path, count > 1 ? `${name} ${count}` : name);
    }
    return this.#byPath.get(path) ?? name;
  }
}
