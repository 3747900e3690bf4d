/** One thing of a page that can be put back: a field, a `details` or a scroll position. */
export interface FieldSnapshot {
  kind: 'blank' | 'text' | 'toggle' | 'options' | 'details' | 'scroll';
  /** Finds it in the document that it was noted in. */
  id: string;
  /** Finds it in another load of the page. */
  key: string;
  label: string;
  value: string[];
}

export interface Difference {
  what: string;
  why: string;
}

/** What a checkpoint holds of one document. No secret is in it. */
export interface PageState {
  settings: FieldSnapshot[];
  /** What had content, and could not be kept. */
  omitted: Difference[];
}
