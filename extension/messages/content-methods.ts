// What the worker can ask of the content script in one frame. A method's level is the interface that it stands in.
import type { Builtin } from '../../bridge/protocol/scripts.ts';
import { EXTRACT_MODES } from '../../bridge/protocol/steps.ts';
import type { Position } from '../../bridge/protocol/targets.ts';
import type { Survey, SurveyArgs } from '../../bridge/protocol/unattended-operations.ts';
import type { Box, Collected, Handle } from '../view/nodes.ts';
import type { Selected, Selection } from '../view/selection.ts';
import type {
  CollectRequest,
  Described,
  Effects,
  ElementQuery,
  FieldState,
  InputGuard,
  InputReceipt,
  Inspected,
  Layout,
  ListLook,
  LoopRow,
  Obstacle,
  OptionMatch,
  PageField,
  Point,
  Reading,
  Replacement,
  ScrollRequest,
  Surroundings,
  WheelTurn,
} from './content.ts';
import type { Difference, PageState } from './page-state.ts';
import type { ToolDefinition, ToolOutcome } from './page-tools.ts';

/** These go through a whole document, so they run in slices, by `startSearch`. */
export interface Searches {
  /** For the scope `page`. */
  collectAll(request: CollectRequest): Collected | Obstacle;
  hasText(request: { text: string }): boolean;
  locate(query: ElementQuery): { count: number; first: Described[] } | { badSelector: string };
  /** The first shown matches of each query, which goes by a role, a label or a selector. */
  locateEach(request: { wanted: { query: ElementQuery; limit: number }[] }): Described[][];
}

/** With an `id`, the search is paused until `continueSearch`. */
type SearchProgress = { result: unknown } | { id: number };

/** These need `read`. They may scroll, and change nothing else that the page keeps. */
export interface ReadMethods {
  collect(request: CollectRequest): Promise<Collected | Obstacle>;
  startSearch(request: { name: keyof Searches; args: unknown }): Promise<SearchProgress>;
  continueSearch(request: { id: number }): Promise<SearchProgress>;
  /** Reports the alerts that the page came with, as if they had just appeared. */
  reportMessages(request: object): Promise<null>;
  /** Those of the texts that it has reported which still show. */
  stillShown(request: { texts: string[] }): string[];
  inspect(request: { handle: Handle; skipsForm?: boolean }): Inspected | Obstacle;
  /** If the element has gone, those of the whole document. */
  surroundings(request: { handle: Handle }): Surroundings;
  presence(request: { handle: Handle }): 'visible' | 'hidden' | 'detached';
  focused(request: object): Described;
  hasFocusLeftFrame(request: object): boolean;

  announce(request: { token: string }): null;
  frameOwners(request: { tokens: string[] }): Promise<Record<string, Handle>>;

  /** For a frame, the point is in that frame's own viewport. */
  elementAtPoint(request: {
    point: Point;
    isFromScreenshot: boolean;
  }): { handle: Handle; isFrame: boolean; point: Point } | Obstacle;
  /** With `size`, the position lies outside the element. */
  pointIn(request: { handle: Handle; position: Position }): Point | { size: string } | Obstacle;
  /** From now on, scrolling makes points stale. */
  noteScreenshot(request: object): null;
  throughFrame(request: { handle: Handle; point: Point }): Promise<Point | Obstacle>;
  watchDrag(request: { handle: Handle; end: 'source' | 'destination' }): null;
  /** Since `watchDrag`. `droppedOn` is the text of the destination's part that was hit, if it differs. */
  dragHadEffect(request: object): Effects & { move?: string; isGone: boolean; droppedOn?: string };
  /** What the last click has changed, in words. */
  takeEffects(request: { ofDrag?: boolean }): Effects;
  nextFrame(request: object): Promise<null>;
  /** The file input that the element is, labels or holds. */
  fileInputOf(request: { handle: Handle }): { handle: Handle; isMultiple: boolean } | null;
  checkpoint(request: object): PageState;
  compareState(request: { state: PageState }): Difference[];
  /** Notes the options that show before a drawn dropdown opens, which are therefore not its own. */
  noteOptions(request: { handle: Handle; isClosed: boolean }): null;
  findOption(request: { handle: Handle; label: string }): {
    named: Described[];
    offered: string[];
    isChosen: boolean;
    /** The search field that the dropdown holds, or that its opening has shown. */
    search?: Handle;
  };
  readBack(request: { handle: Handle; written: string; reading?: Reading }): FieldState | Obstacle;
  sliderValue(request: { handle: Handle }): number | Obstacle;
  /** A `WheelTurn` is for a part that only the wheel moves. */
  scroll(request: ScrollRequest): { moved: boolean } | WheelTurn | Obstacle;
  /** Until `wheelHadEffect`, the wheel scrolls nothing but by the page's own listeners. */
  expectWheel(request: { handle: Handle }): null;
  /** Whether the element's content has changed since then. */
  wheelHadEffect(request: object): Promise<boolean>;
  reveal(request: { handle: Handle }): Obstacle | null;
  /**
   * `ofContent` waits only for nodes and text, not for styles and transitions. With `since`, the time of
   * the step, it ends as soon as the page has nothing under way that began after that.
   */
  quiet(request: {
    capMs: number;
    ofContent?: boolean;
    since?: number;
    /** The screen is read meanwhile, if there is a wait. */
    isViewNext?: boolean;
  }): Promise<{ showsSpinner: boolean }>;
  idle(request: { since: number; until: number }): Promise<null>;
  spinnersGone(request: { capMs: number }): Promise<boolean>;
  /** Resolves once a new document has added nothing and loaded nothing for a while. */
  startedUp(request: object): Promise<null>;
  /** When the last timer that an input has set runs out. */
  timersDue(request: object): number;
  /** Picks the list that the next two calls work on. With none, it may name the canvas that fills its place. */
  startList(request: {
    handle?: Handle;
    isUpward: boolean;
    fromHere: boolean;
  }): Promise<
    { found: true; toStart?: WheelTurn } | { found: false; canvas?: Described } | Obstacle
  >;
  lookAtList(request: object): Promise<ListLook>;
  /** Scrolls on from the rows last looked at. False when nothing moved. */
  advanceList(request: object): boolean | WheelTurn;
  /** `key` is a selector for the part of a row that tells it from the others. */
  listRows(request: {
    query: ElementQuery;
    key?: string;
    withFields: boolean;
  }): LoopRow[] | { badSelector: string };
  /** What the row's element stands for now. Null if it has gone. */
  rowNow(request: { handle: Handle; key?: string }): LoopRow | null;
  /** Whether anything moved. */
  scrollToRow(request: { handle: Handle }): boolean;
  /** Whether a list's "Next" has a page to go to. */
  leadsOn(request: { handle: Handle }): boolean;
  asksToSignIn(request: object): boolean;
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
  /** Null where Chrome has WebMCP off. */
  listTools(request: object): Promise<ToolDefinition[] | null>;
  /** The fields of a tool's form that this input would change, as they would then be. */
  toolFields(request: { name: string; input: Record<string, unknown> }): Promise<PageField[]>;
  /** Waits for the call up to the cap. Null if it was not made in this document. */
  toolOutcome(request: {
    id: string;
    capMs: number;
    cancels: boolean;
  }): Promise<ToolOutcome | null>;
  httpStatus(request: object): number | null;
  /** What `chooseOptions` would choose. */
  matchOptions(request: { handle: Handle; values: string[] }): OptionMatch;
}

/** These need `act`, and can be called only as part of an input that the gate has let through. */
export interface ActMethods {
  /** With a `point`, that one or none, and nothing is scrolled. */
  aim(request: {
    handle: Handle;
    attempt: number;
    point?: Point;
    mayBeDisabled?: boolean;
  }): Promise<Point | Obstacle>;
  /** `replace` selects all that the field holds, and `append` puts the caret at its end. */
  focus(request: {
    handle: Handle;
    purpose: 'keys' | 'replace' | 'append' | 'continue';
  }): Obstacle | null;
  /** Takes the focus from a field that was written to, and closes its calendar if that covers the button. */
  leaveField(request: { handle: Handle }): 'stayed' | 'left';
  /** Outlines it for a moment, for the person who watches. */
  markTarget(request: { handle: Handle }): null;
  /** `focus` to replace a field's text, then `expectGesture`, in one round trip. */
  expectText(request: InputGuard & { token: string; handle: Handle }): Obstacle | null;
  /** Untrusted events that stand in for a click, or with `text` for its entry. */
  imitate(request: { handle: Handle; text?: string }): Obstacle | null;
  /** `text` is what is to take the piece's place. */
  selectPiece(request: {
    handle: Handle;
    piece: string;
    text: string;
    isAllSelected: boolean;
  }): Replacement | Obstacle;
  /** For an editor that a key has just opened. If that key is not all that it holds, its text is selected. */
  holdsFirstKey(request: { handle: Handle; key: string }): boolean;
  paste(request: { handle: Handle; text: string }): boolean | Obstacle;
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
  /** Sets what differs from the state, and returns whether anything did. */
  applyState(request: { state: PageState }): boolean;
  /** False, with nothing done, if the tool is no longer as it was defined. */
  callTool(request: { id: string; tool: ToolDefinition; input: object | string }): Promise<boolean>;
  setPreset(request: { handle: Handle; value: string }): Obstacle | { rejected: string } | null;
  chooseOptions(request: { handle: Handle; values: string[] }): OptionMatch;
}

export interface ScriptMethods {
  /** `handles` are by ref. */
  serveHelpers(request: { channel: string; handles?: Record<string, Handle> }): null;
}

/** These need only `read`, since they also run in the frames around a target. Only the gate can call them. */
export interface GateMethods {
  /** With no handle, any such gesture in this frame is a miss. */
  expectGesture(request: InputGuard & { token: string; handle?: Handle }): null;
  stopExpecting(request: object): null;
  /** Stops expecting. `lost` is certain: this frame was sent no such event. */
  concludeGesture(request: { token: string }): Promise<'hit' | 'missed' | 'lost' | 'unknown'>;

  /** Blanks or removes the frames that other extensions have put here. Never sent to a shared tab. */
  evictForeignFrames(request: { removes: boolean }): null;
  stopHelpers(request: object): null;
}

export interface MethodsByLevel {
  read: ReadMethods & GateMethods;
  act: ActMethods;
  script: ScriptMethods;
}

export type ContentApi = ReadMethods & ActMethods & ScriptMethods & GateMethods;
export type ContentMethod = keyof ContentApi;
export type ContentArgs<M extends ContentMethod> = Parameters<ContentApi[M]>[0];
export type ContentResult<M extends ContentMethod> = Awaited<ReturnType<ContentApi[M]>>;

/** Travels as JSON text: Chrome's own serialiser drops whatever is nested over 100 deep. */
export type ContentReply<M extends ContentMethod> = { instance: string } & (
  { value: ContentResult<M> } | { error: string }
);
export type ContentEntry = (
  method: ContentMethod,
  args: unknown,
  probeEvent?: string,
) => Promise<string>;

/** The two ends of the port between a document and the worker. `args` is JSON text too. */
export interface ContentEnd {
  call(method: ContentMethod, args: string, probeEvent: string): Promise<string>;
}
export interface WorkerEnd {
  receipt(receipt: InputReceipt): void;
}
