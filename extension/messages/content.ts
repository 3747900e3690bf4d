import type { Locator } from '../../bridge/protocol/targets.ts';
import type { ItemFields } from '../view/column-names.ts';
import type { Box, ControlNode, Handle, PageNode } from '../view/nodes.ts';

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
  nameFrom?: ControlNode['nameFrom'];
  /** The text of the row that it stands in. */
  row?: string;
  href?: string;
  /** Where in the page it is. Only a locator's matches have it, when there are several. */
  place?: string;
}

/** What the worker needs in order to choose how to act, and whether to ask first. */
export interface Inspected extends Described {
  inputKind: 'text' | 'preset' | 'options' | 'toggle' | 'file' | 'none';
  checked: boolean | 'mixed';
  expanded: boolean;
  hasListPopup: boolean;
  isOneLine: boolean;
  isEmpty: boolean;
  /** For one of the boxes that a code is split over, how many more characters it takes. */
  room?: number;
  /** A cell of a grid, or the grid itself, where the first key may open an editor. */
  isCell: boolean;
  /** Text that a click turns into a field, or a field that a click opens for writing. */
  editsOnClick: boolean;
  /** The list that the last `select` has left open lies over it. */
  isUnderList: boolean;
  /** A field that nobody sees, through which a sheet or a terminal takes its keys. */
  isUnseen: boolean;
  /** For a slider that the page draws itself. */
  range?: { now: number; min: number; max: number };
  /** What Chrome would show outside the page, under the pointer. */
  title?: string;
  isSecret: boolean;
  locator?: Locator;
  /** The values of the document's secret fields, to be masked in the requests that input may start. */
  secrets: string[];
  /** It keeps a document and a selection of its own, which the DOM only mirrors. */
  editor?: 'rich' | 'lexical' | 'code' | 'terminal';
  /** Nothing is left to press after a choice in it, so the choice itself may act. */
  actsOnChange: boolean;
  /** Everything that labels it, seen or not. */
  labels: string[];
  /** The text of the dialog that it stands in. */
  question?: string;
  isInForm: boolean;
  /** The heading that it stands under. */
  heading?: string;
  /** What its place in the page shows that it is for. `opens` is for a menu, a tab or a section. */
  purpose?: 'opens' | 'opensDialog' | 'formats';
  /** Its name, less what differs from row to row. */
  commonName: string;
  /** Its `name` or `id`, by which a request may know it. */
  fieldName: string;
  /** One that `isPlain` leads to a page, as far as its markup shows. */
  link?: { url: string; opensTab: boolean; downloads: boolean; isPlain: boolean };
  /** The form that activating it, or Enter in it, would submit. */
  form?: FormSummary;
}

export interface FormSummary {
  method: string;
  action: string;
  submitLabel: string;
  opensTab: boolean;
  /** It names an address of its own, which a script's form seldom does. */
  hasAction: boolean;
  isSearch: boolean;
  /** Chrome would show a message, and send nothing. */
  isInvalid: boolean;
  /** Changes with any value that it would send, hidden and secret ones included. */
  revision: number;
  fields: PageField[];
}

/** A field as the person sees it, and as a form would send it. Secret values are already replaced. */
export interface PageField {
  label: string;
  value: string;
  type: 'text' | 'password' | 'choice' | 'toggle' | 'hidden' | 'other';
  name: string;
  id: string;
  /** What is sent under its name. A box that is not ticked sends nothing. */
  sent: string[];
  /** It no longer holds what the page came with. */
  isChanged: boolean;
}

/** What a script's control may act on. */
export interface Surroundings {
  fields: PageField[];
  /** The lines near it that name a sum of money. */
  amounts: string[];
  /** Changes with any of the fields' values, secret ones included. */
  revision: number;
}

export const NO_SURROUNDINGS: Surroundings = { fields: [], amounts: [], revision: 0 };

export const SECRET_VALUE = '••••';

/** Why an element cannot be acted on. All but `stale` may pass with time. */
export type Obstacle =
  | { obstacle: 'stale' | 'hidden' | 'disabled' | 'readonly' | 'moving' | 'unfocusable' | 'frame' }
  /** A clear cover draws nothing. */
  | { obstacle: 'covered'; by: Described; isClear?: boolean };

export type Gesture = 'pointer' | 'hover' | 'key' | 'text';

export interface InputGuard {
  gesture: Gesture;
  /** How many times the button is pressed and released. Without it only the first press counts. */
  clicks?: number;
  /** Chrome would show its own menu, in front of whatever the person is doing. */
  opensMenu?: boolean;
  /** The text is for a field that is first to get the focus, with all of it selected. */
  replaces?: boolean;
  /** The key or the text that is sent, and whether the person may be using the tab too. */
  sent?: string;
  isShared?: boolean;
  /** The keys that follow, each of which is then expected with no further word. */
  following?: { token: string; sent: string }[];
}

/** Sent by the content script at the first trusted event of an expected gesture, and at its last. */
export interface InputReceipt {
  token: string;
  hit: boolean;
  /** Whether every press and release reached the element. Undefined until that is known. */
  clickCompleted?: boolean;
  /** The press made the page put back what a filled field had held, so the click was stopped. */
  hasOldValue?: boolean;
}

/** How a field is compared with what was written: as its whole value, as a part, as a choice, or as a slider's number. */
export type Reading = 'whole' | 'typed' | 'chosen' | 'number';

export interface FieldState {
  /** Absent for a secret field. */
  value?: string;
  /** Against what was last written: the same, the same but for punctuation or case, or not. With `passedOn` it keeps no text. */
  match: 'same' | 'reformatted' | 'different' | 'unreadable' | 'passedOn';
  /** A dropdown's list is still showing. */
  isOpen?: boolean;
}

export type Replacement =
  /** `whole` is what the field is to hold afterwards. Unless the piece is selected, all of that has to be written. */
  | { whole: string; isSelected: boolean }
  | { count: number }
  | { maxLength: number }
  /** The editor's text can be read only from a selection. */
  | { needsAllSelected: true };

/** What an input has changed, in words that are already escaped. */
export interface Effects {
  changes: string[];
  /** The text that it has selected. */
  selection?: string;
}

/** A step of less than a screen keeps some of it in view to read on from. */
export const STEP_SHARE = 0.8;

/** A code or a card number may be split over boxes of up to this size, which pass the focus on. */
export const MAX_BOX_CHARS = 6;

/** Past the end of any list. */
export const FAR_PX = 10_000_000;

/** Where the wheel is to be turned, in this frame's viewport. */
export interface WheelTurn {
  handle: Handle;
  point: Point;
  deltaX: number;
  deltaY: number;
  /** The element itself listens for the wheel, and not only its window. */
  isExpected: boolean;
}

export interface ScrollRequest {
  handle?: Handle;
  direction?: 'down' | 'up' | 'left' | 'right';
  edge?: 'top' | 'bottom';
  page?: number;
  deltaY?: number;
  skipsWheel?: boolean;
}

export interface CollectRequest {
  scope: 'screen' | 'page';
  root?: Handle;
  /** The part of this frame that its parent shows. */
  window?: Box;
  /** Only the words are wanted, so the page is not asked what can be clicked. */
  isPlain?: boolean;
  withLocators?: boolean;
  /** The agent will not be shown it, so it does not count as seen. */
  isUnshown?: boolean;
  /** Rows that cannot hold this text may be left out. */
  find?: string;
}

export type ElementQuery = Omit<Locator, 'within' | 'framePath' | 'index' | 'indexReason'> & {
  within?: Handle;
  includeHidden?: boolean;
  /** In place of the matches, what is shown around the hidden ones. */
  wantsHolders?: boolean;
  /** How many matches to pass over. */
  skip?: number;
  /** One element is wanted, so matches that leave no choice count as one. */
  choosesFor?: 'click' | 'any';
};

/** A row of a list, as one look at the list found it. */
export interface ListRow {
  nodes: PageNode[];
  /** The same for as long as one element shows one text. */
  id: string;
  /** Pixels from the end of the list that the reading starts at, and from its left. */
  along: number;
  across: number;
  height: number;
  /** Its place in the whole list, where the page states it. */
  index?: number;
}

/** A row that a recipe's loop goes through. */
export interface LoopRow {
  handle: Handle;
  key: string;
  /** Its place in the whole list, where the page states it. */
  place?: string;
  fields?: ItemFields;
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
  /** The wheel has moved its rows since the last look. */
  isShifted: boolean;
}

export interface Layout {
  viewport: { width: number; height: number };
  scroll: Point;
  page: { width: number; height: number };
  scrollsInPane: boolean;
  pixelRatio: number;
}

export type OptionMatch =
  | Obstacle
  | { missing: string; options: string[] }
  | { single: true }
  | { alike: string[] }
  | { chosen: string; isMenu?: boolean };

export function isObstacle(value: unknown): value is Obstacle {
  return typeof value === 'object' && value !== null && 'obstacle' in value;
}

/** The content-script instance that a handle belongs to. */
export function instanceOf(handle: Handle): string {
  return handle.slice(0, handle.indexOf(':'));
}

/** Alerts, toasts and errors that a page has just shown. The reply says whether anyone still wants them. */
export interface MessagesNotice {
  shown: string[];
}

export interface SecretsNotice {
  secrets: string[];
}
