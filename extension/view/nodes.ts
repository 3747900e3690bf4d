import type { Locator } from '../../bridge/protocol/targets.ts';

/** Names one element of one document. The worker gives it a ref when it is first printed. */
export type Handle = string;

export interface TextNode {
  kind: 'text';
  text: string;
  /** Something else is painted over it. */
  covered?: boolean;
  /** A line is drawn through it. */
  isStruck?: boolean;
}

/** Some lines of a code editor or a terminal, or all of them. */
export interface EditorText {
  /** The number of the first one. */
  first: number;
  lines: string[];
  count?: number;
  /** The others cannot be read until they are drawn, and `count` is an estimate. */
  isDrawnOnly?: boolean;
  /** It is drawn as a picture. */
  isUnread?: boolean;
}

export interface ControlNode {
  kind: 'control';
  handle: Handle;
  role: string;
  name: string;
  /** The name is nothing that a person reads there. A `hint` is what the markup calls an icon. */
  nameFrom?: 'hint' | 'hidden text';
  /** How a shape or a canvas looks, the state that its icon shows, or a link's mail address. Already escaped. */
  looks?: string;
  states: string[];
  value?: string;
  editor?: EditorText;
  placeholder?: string;
  isEmptyPassword?: true;
  /** The browser's or the page's message about an invalid value. */
  problem?: string;
  options?: string[];
  href?: string;
  /** The same for two controls that are known to do the same. A page's own content has none. */
  effect?: string;
  /** Finds this element alone. Given only when asked for. */
  locator?: Locator;
  covered?: boolean;
  /** What is drawn inside it. Pruning drops whatever only repeats the name. */
  children: PageNode[];
}

export type BlockRole =
  /** Starts a new line. */
  | 'group'
  /** Its parts stand side by side, so they share a line when they fit. */
  | 'strip'
  | 'heading'
  | 'item'
  | 'code'
  | 'table'
  | 'row'
  | 'cell';

export interface BlockNode {
  kind: 'block';
  role: BlockRole;
  /** A heading's level, an ordered item's number or the stated index of a row or a cell. */
  rank?: number;
  /** A cell that heads a column. */
  isHeader?: boolean;
  /** A cell that stands for one which spans it. */
  isRepeat?: boolean;
  /** It repeats the number to its left, which counts only once. */
  isMergedNumber?: boolean;
  /** A cell whose text may lie off the screen. */
  isCut?: boolean;
  /** The last part of this cell lies below the screen. */
  goesOn?: boolean;
  /** Something lies over text of this cell. */
  isCovered?: boolean;
  /** How many rows a table says it has, counting those that it has not drawn. */
  rowCount?: number;
  columnCount?: number;
  /** Signs of more rows: a pager, or room kept for rows that are not drawn. */
  missing?: 'paged' | 'undrawn';
  children: PageNode[];
}

/** A part of the page that is announced and indented: a dialog, a scroll container or a frame. */
export interface RegionNode {
  kind: 'region';
  handle: Handle;
  role: 'dialog' | 'scrollable' | 'frame';
  name: string;
  states: string[];
  covered?: boolean;
  locator?: Locator;
  /** For a frame, the part of it that is on screen, in its own coordinates. */
  window?: Box;
  children: PageNode[];
}

export type PageNode = TextNode | ControlNode | BlockNode | RegionNode;

export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** The nearest headings and form controls on one side of the screen. */
export interface Beyond {
  screens: number;
  headings: string[];
  moreHeadings: number;
  controls: ControlNode[];
}

export interface Collected {
  url: string;
  title: string;
  httpStatus?: number;
  /** Given when the document is a picture, a film or a sound. */
  mediaType?: string;
  nodes: PageNode[];
  /** A dialog or a backdrop keeps the person from the rest of the page. */
  modal: boolean;
  screen: { index: number; count: number; seen?: string };
  above?: Beyond;
  below?: Beyond;
  left?: Beyond;
  right?: Beyond;
  /** The names of the tools that it offers by WebMCP, if it has any. */
  tools?: string[];
}

export function* descendants(nodes: readonly PageNode[]): Generator<PageNode> {
  for (const node of nodes) {
    yield node;
    if (node.kind !== 'text') yield* descendants(node.children);
  }
}
