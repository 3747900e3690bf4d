/** Drops the entries of a map or a set that were added first. */
export function keepNewest<Key>(collection: Map<Key, unknown> | Set<Key>, maxSize: number): void {
  for (const key of collection.keys()) {
    if (collection.size <= maxSize) return;
    collection.delete(key);
  }
}
