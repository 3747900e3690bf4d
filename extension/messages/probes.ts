// What the content script asks of the page's own world, which alone sees listeners and a library's objects.

export interface EditorQuestion {
  /** The part of the screen whose lines are wanted. */
  between?: [top: number, bottom: number];
  /** In pixels. Only an editor that has no scroll bar of Chrome's takes this. */
  scrollBy?: number;
  /** Offsets into its text. */
  select?: [start: number, end: number];
}

export interface EditorAnswer {
  text: string;
  /** Undefined if it was not asked to scroll, or cannot. */
  hasMoved?: boolean;
  /** The first and the last line in that part, counted from 1. */
  lines?: [first: number, last: number];
}
