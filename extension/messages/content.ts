import type { Locator } from '../../bridge/protocol/targets.ts';
import type { Box, Collected, Handle } from '../view/nodes.ts';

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
}

/** What the worker needs in order to choose how to act, and whether to ask first. */
export interface Inspected extends Described {
  entry: 'text' | 'preset' | 'options' | 'toggle' | 'file' | 'none';
  checked: boolean;
  expanded: boolean;
  hasListPopup: boolean;
  /** Everything that labels it, seen or not. */
  labels: string[];
  language: string;
  link?: { url: string; opensTab: boolean; downloads: boolean };
  /** The form that activating it, or Enter in it, would submit. */
  form?: FormSummary;
}

export interface FormSummary {
  method: string;
  action: string;
  submitLabel: string;
  /** Secret values are already replaced. */
  fields: { name: string; value: string }[];
}

/** Why an element cannot be acted on. All but `stale` may pass with time. */
export type Obstacle =
  | { obstacle: 'stale' | 'hidden' | 'disabled' | 'readonly' | 'moving' | 'unfocusable' }
  | { obstacle: 'covered'; by: Described };

export type Gesture = 'pointer' | 'key' | 'text';

/** Sent by the content script at the first trusted event of an expected gesture. */
export interface Arrival {
  token: string;
  hit: boolean;
}

export interface FieldState {
  /** Absent for a secret field. */
  value?: string;
  /** Against what was last written: the same, the same but for punctuation or case, or not. */
  match: 'same' | 'reformatted' | 'different';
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
}

export type ElementQuery = Omit<Locator, 'within' | 'framePath' | 'index' | 'indexReason'> & {
  within?: Handle;
  includeHidden?: boolean;
  /** How many matches to pass over. */
  skip?: number;
};

/** What the worker can ask of the content script in one frame. */
export interface ContentApi {
  collect(request: CollectRequest): Collected | Obstacle;
  hasText(request: { text: string }): boolean;
  locate(query: ElementQuery): { count: number; first: Described[] } | { badSelector: string };
  inspect(request: { handle: Handle }): Inspected | Obstacle;
  presence(request: { handle: Handle }): 'visible' | 'hidden' | 'detached';
  focused(request: object): Described;

  announce(request: { token: string }): null;
  frameOwners(request: { tokens: string[] }): Promise<Record<string, Handle>>;

  aim(request: { handle: Handle; attempt: number }): Promise<Point | Obstacle>;
  throughFrame(request: { handle: Handle; point: Point }): Promise<Point | Obstacle>;
  focus(request: { handle: Handle; selectAll: boolean }): Obstacle | null;
  /** With no handle, any such gesture in this frame is a miss. */
  expectGesture(request: { token: string; gesture: Gesture; handle?: Handle }): null;
  /** Stops expecting. `lost` is certain: this frame was sent no such event. */
  concludeGesture(request: { token: string }): Promise<'hit' | 'missed' | 'lost' | 'unknown'>;

  setPreset(request: { handle: Handle; value: string }): Obstacle | { rejected: string } | null;
  chooseOptions(request: {
    handle: Handle;
    values: string[];
  }): Obstacle | { missing: string; options: string[] } | { single: true } | { chosen: string };
  readBack(request: { handle: Handle; written: string }): FieldState | Obstacle;
  scroll(request: ScrollRequest): { moved: boolean } | Obstacle;
  reveal(request: { handle: Handle }): Obstacle | null;
  quiet(request: { capMs: number }): Promise<null>;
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
