import type { EXTRACT_MODES } from '../../bridge/protocol/recipes/schema.ts';
import type { Builtin } from '../../bridge/protocol/scripts.ts';
import type { Locator } from '../../bridge/protocol/targets.ts';
import type { Survey, SurveyArgs } from '../../bridge/protocol/unattended-operations.ts';
import type { Box, Collected, Handle, PageNode } from '../view/nodes.ts';
import type { Selected, Selection } from '../view/selection.ts';
import type { Difference, PageState } from './page-state.ts';

/** Where the content script keeps its entry point, in its isolated world. */
export const CONTENT_ENTRY = 'dshChromeAgent';

export interface Point {
  x: number;
  y: number;
}

export interface Described {
  handle: Handle;
  role: string;
  name: string;
  /** The text of the row that it stands in. */
  row?: string;
  href?: string;
}

/** What the worker needs in order to choose how to act, and whether to ask first. */
export interface Inspected extends Described {
  inputKind: 'text' | 'preset' | 'options' | 'toggle' | 'file' | 'none';
  checked: boolean | 'mixed';
  expanded: boolean;
  hasListPopup: boolean;
  isOneLine: boolean;
  isEmpty: boolean;
  isSecret: boolean;
  locator?: Locator;
  /** The values of the document's secret fields, to be masked in the requests that input may start. */
  secrets: string[];
  /** It keeps a document and a selection of its own, which the DOM only mirrors. */
  editor?: 'rich' | 'lexical' | 'code';
  /** Nothing is left to press after a choice in it, so the choice itself may act. */
  actsOnChange: boolean;
  /** Everything that labels it, seen or not. */
  labels: string[];
  /** The text of the dialog that it stands in. */
  question?: string;
  language: string;
  link?: { url: string; opensTab: boolean; downloads: boolean };
  /** The form that activating it, or Enter in it, would submit. */
  form?: FormSummary;
}

export interface FormSummary {
  method: string;
  action: string;
  submitLabel: string;
  opensTab: boolean;
  /** What its dropdowns show. */
  choices: string[];
  /** Changes with any value that it would send, hidden and secret ones included. */
  revision: number;
  /** Secret values are already replaced. */
  fields: { name: string; value: string }[];
}

/** Why an element cannot be acted on. All but `stale` may pass with time. */
export type Obstacle =
  | { obstacle: 'stale' | 'hidden' | 'disabled' | 'readonly' | 'moving' | 'unfocusable' }
  | { obstacle: 'covered'; by: Described };

export type Gesture = 'pointer' | 'hover' | 'key' | 'text';

export interface InputGuard {
  gesture: Gesture;
  /** How many times the button is pressed and released. Without it only the first press counts. */
  clicks?: number;
  /** Chrome would show its own menu, in front of whatever the person is doing. */
  opensMenu?: boolean;
  /** The text is for a field that is first to get the focus, with all of it selected. */
  replaces?: boolean;
}

/** Sent by the content script at the first trusted event of an expected gesture, and at its last. */
export interface InputReceipt {
  token: string;
  hit: boolean;
  /** Whether every press and release reached the element. Undefined until that is known. */
  clickCompleted?: boolean;
}

/** How a field is compared with what was written: as its whole value, as a part, or as a choice. */
export type Reading = 'whole' | 'typed' | 'chosen';

export interface FieldState {
  /** Absent for a secret field. */
  value?: string;
  /** Against what was last written: the same, the same but for punctuation or case, or not. */
  match: 'same' | 'reformatted' | 'different' | 'unreadable';
  /** A dropdown's list is still showing. */
  isOpen?: boolean;
}

export interface ScrollRequest {
  handle?: Handle;
  direction?: 'down' | 'up' | 'left' | 'right';
  edge?: 'top' | 'bottom';
  page?: number;
  deltaY?: number;
}

export interface CollectRequest {
  scope: 'screen' | 'page';
  root?: Handle;
  /** The part of this frame that its parent shows. */
  window?: Box;
  /** The event by which the page's own world says whether an element has a click listener. */
  probeEvent?: string;
  withLocators?: boolean;
}

export type ElementQuery = Omit<Locator, 'within' | 'framePath' | 'index' | 'indexReason'> & {
  within?: Handle;
  includeHidden?: boolean;
  /** How many matches to pass over. */
  skip?: number;
};

/** A row of a list, as one look at the list found it. */
export interface ListRow {
  nodes: PageNode[];
  /** The same for as long as one element shows one text. */
  id: number;
  /** Pixels from the end of the list that the reading starts at, and from its left. */
  along: number;
  across: number;
  height: number;
  /** Its place in the whole list, where the page states it. */
  index?: number;
}

export interface ListLook {
  header: PageNode[];
  rows: ListRow[];
  /** The rows that the page says it has, not counting headers. */
  total?: number;
  /** Some rows are blank or alike, as they are while they wait for their content. */
  mayBeWaiting: boolean;
  /** The pixels that the list's pane shows. */
  view: number;
}

export interface Layout {
  viewport: { width: number; height: number };
  scroll: Point;
  page: { width: number; height: number };
  scrollsInPane: boolean;
  pixelRatio: number;
}

/** What the worker can ask of the content script in one frame. */
export interface ContentApi {
  collect(request: CollectRequest): Collected | Obstacle;
  hasText(request: { text: string }): boolean;
  locate(query: ElementQuery): { count: number; first: Described[] } | { badSelector: string };
  inspect(request: { handle: Handle; skipsForm?: boolean }): Inspected | Obstacle;
  presence(request: { handle: Handle }): 'visible' | 'hidden' | 'detached';
  focused(request: object): Described;

  announce(request: { token: string }): null;
  frameOwners(request: { tokens: string[] }): Promise<Record<string, Handle>>;

  /** For a frame, the point is in that frame's own viewport. */
  elementAtPoint(request: {
    point: Point;
  }): { handle: Handle; isFrame: boolean; point: Point } | Obstacle;
  /** From now on, scrolling makes points stale. */
  noteScreenshot(request: object): null;
  /** With a `point`, that one or none, and nothing is scrolled. */
  aim(request: {
    handle: Handle;
    attempt: number;
    point?: Point;
    mayBeDisabled?: boolean;
  }): Promise<Point | Obstacle>;
  throughFrame(request: { handle: Handle; point: Point }): Promise<Point | Obstacle>;
  /** `replace` selects all that the field holds, and `append` puts the caret at its end. */
  focus(request: {
    handle: Handle;
    purpose: 'keys' | 'replace' | 'append' | 'continue';
  }): Obstacle | null;
  /** Takes the focus from a field that was written to, and returns whether there was one. */
  leaveField(request: object): boolean;
  /** With no handle, any such gesture in this frame is a miss. */
  expectGesture(request: InputGuard & { token: string; handle?: Handle }): null;
  /** `focus` to replace a field's text, then `expectGesture`, in one round trip. */
  expectText(request: { token: string; handle: Handle }): Obstacle | null;
  /** Stops expecting. `lost` is certain: this frame was sent no such event. */
  concludeGesture(request: { token: string }): Promise<'hit' | 'missed' | 'lost' | 'unknown'>;

  /** Untrusted events that stand in for a click, or with `text` for its entry. */
  imitate(request: { handle: Handle; text?: string }): Obstacle | null;
  paste(request: { handle: Handle; text: string }): boolean | Obstacle;
  /** Blanks or removes the frames that other extensions have put here. */
  evictForeignFrames(request: { removes: boolean }): null;
  watchDrag(request: { handle: Handle; end: 'source' | 'destination' }): null;
  /** Since `watchDrag`. `droppedOn` is the text of the destination's part that was hit, if it differs. */
  dragHadEffect(request: object): { hasMoved: boolean; droppedOn?: string };
  nextFrame(request: object): Promise<null>;
  /** The file input that the element is, labels or holds. */
  fileInputOf(request: { handle: Handle }): { handle: Handle; isMultiple: boolean } | null;
  /** Adds a piece to the file at `index`. The first piece of the first file starts a new set. */
  receivePiece(request: {
    index: number;
    offset: number;
    name: string;
    mediaType: string;
    data: string;
  }): null;
  /** Gives away the files that were received. False when nothing took them. */
  giveFiles(
    request: { into: Handle } | { onto: Handle } | { byEvent: string },
  ): Promise<boolean | 'byPage' | Obstacle>;
  checkpoint(request: object): PageState;
  /** Sets what differs from the state, and returns whether anything did. */
  applyState(request: { state: PageState }): boolean;
  compareState(request: { state: PageState }): Difference[];
  setPreset(request: { handle: Handle; value: string }): Obstacle | { rejected: string } | null;
  chooseOptions(request: {
    handle: Handle;
    values: string[];
    /** Only say what would be chosen. */
    isTrial?: boolean;
  }):
    | Obstacle
    | { missing: string; options: string[] }
    | { single: true }
    | { alike: string[] }
    | { chosen: string };
  /** Notes the options that show before a drawn dropdown opens, which are therefore not its own. */
  noteOptions(request: { handle: Handle; isClosed: boolean }): null;
  findOption(request: { handle: Handle; label: string }): {
    named: Described[];
    offered: string[];
    isChosen: boolean;
  };
  readBack(request: { handle: Handle; written: string; reading?: Reading }): FieldState | Obstacle;
  scroll(request: ScrollRequest): { moved: boolean } | Obstacle;
  reveal(request: { handle: Handle }): Obstacle | null;
  /** `ofContent` waits only for nodes and text, not for styles and transitions. */
  quiet(request: { capMs: number; ofContent?: boolean }): Promise<null>;
  /** Resolves at the document's next change, or at the cap. */
  nextChange(request: { capMs: number }): Promise<null>;
  /** Picks the list that the next two calls work on. False when there is none. */
  startList(request: { handle?: Handle; isUpward: boolean; fromHere: boolean }): boolean | Obstacle;
  lookAtList(request: object): ListLook;
  /** Scrolls on from the rows last looked at. False when nothing moved. */
  advanceList(request: object): boolean;
  copyHtml(request: {
    root?: Handle;
    maxChars: number;
  }): { html: string; truncated: boolean } | Obstacle;
  queryLive(request: Selection & { root?: Handle }): Selected | Obstacle;
  secretValues(request: object): string[];
  survey(request: SurveyArgs): Survey;
  pick(request: {
    root?: Handle;
    mode: (typeof EXTRACT_MODES)[number];
    attribute: string;
    limit: number;
    maxChars: number;
  }): { value: string; isCut: boolean } | Obstacle;
  extract(request: {
    scriptId: Exclude<Builtin, 'article-clean'>;
    root?: Handle;
  }): { json: string } | Obstacle;
  articleRoot(request: object): Handle | null;
  /** `handles` are by ref. */
  serveHelpers(request: { channel?: string; handles?: Record<string, Handle> }): null;
  layout(request: object): Layout;
  /** The part of each that its containers show, in this frame's viewport. Null for one with none. */
  boxes(request: { handles: Handle[] }): (Box | null)[];
  /** Turns boxes in a child frame's viewport into boxes in this one's. */
  boxesThroughFrame(request: { handle: Handle; boxes: (Box | null)[] }): (Box | null)[];
  /** Marks the secret fields, and the frames that may be shown, until `unmark`. */
  mark(request: { attribute: string; shownFrames: Handle[]; css: string }): Promise<null>;
  /** False when a secret field or an ungranted frame has turned up that is not covered. */
  isCoverWhole(request: { attribute: string }): boolean;
  unmark(request: { attribute: string }): null;
}

export type ContentMethod = keyof ContentApi;
export type ContentArgs<M extends ContentMethod> = Parameters<ContentApi[M]>[0];
export type ContentResult<M extends ContentMethod> = Awaited<ReturnType<ContentApi[M]>>;

/** Travels as JSON text: Chrome's own serialiser drops whatever is nested over 100 deep. */
export type ContentReply<M extends ContentMethod> = { instance: string } & (
  { value: ContentResult<M> } | { error: string }
);
export type ContentEntry = (method: ContentMethod, args: unknown) => Promise<string>;

export function isObstacle(value: unknown): value is Obstacle {
  return typeof value === 'object' && value !== null && 'obstacle' in value;
}

/** The content-script instance that a handle belongs to. */
export function instanceOf(handle: Handle): string {
  return handle.slice(0, handle.indexOf(':'));
}

export interface SecretsNotice {
  secrets: string[];
}
