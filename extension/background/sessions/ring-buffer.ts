/** The newest items, and a count of those that have made way for them. */
export class RingBuffer<T> {
  items: T[] = [];
  dropped = 0;

  /** Returns those that it dropped. */
  add(item: T, capacity: number): T[] {
    this.items.push(item);
    const gone = this.items.splice(0, Math.max(0, this.items.length - capacity));
    this.dropped += gone.length;
    return gone;
  }

  clear(): void {
    this.items = [];
    this.dropped = 0;
  }
}
