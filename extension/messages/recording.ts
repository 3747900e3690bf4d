// What the recorder in a page, the worker and the panel say of a recording.
import type { JournalEntry } from '../../bridge/protocol/recipes/entries.ts';
import type { Inspected } from './content.ts';

/** Where the recorder keeps its entry point, in its isolated world. */
export const RECORDER_ENTRY = 'dshChromeAgentRecorder';
/** By this event the page's own world tells the recorder of a dialog or a file picker. */
export const PAGE_EVENT = 'dsh-chrome-agent:recorded';

/** What the person can point at. */
export type Pointing = 'value' | 'list' | 'success' | 'next';

/** What cannot be recorded. The panel has words for each. */
export type Unrecordable =
  'canvas' | 'drag' | 'editor' | 'clipboard' | 'unnamed' | 'tab' | 'missed';

/** One thing that the person has done. */
export interface Action extends Omit<JournalEntry, 'seq'> {
  /** The same for each action on one element. */
  element: string;
  at: number;
  isSecret?: boolean;
  /** It counts only if something comes of it. */
  isTentative?: boolean;
  /** A later value for the same element takes its place. */
  isCorrectable?: boolean;
  /** It follows a click on the same control so closely that the two may be a double-click. */
  isRepeat?: boolean;
  /** It has put its element back as it was. */
  isUndone?: boolean;
  /** The last actions on those elements have only led up to it. */
  supersedes?: string[];
  /** For the grade of what it makes the page send. */
  control?: Inspected;
}

export type RecorderEvent =
  | { type: 'action'; action: Action; hasFrames: boolean; framePlace?: number }
  /** Something has come of the tentative action. */
  | { type: 'confirm'; element: string }
  /** The page has taken a field's value, and has reset the field. */
  | { type: 'used'; element: string }
  /** A dropdown no longer shows an option that was chosen in it. */
  | { type: 'unchoose'; element: string; value: string }
  | { type: 'next'; locator: NonNullable<JournalEntry['row']>['rows'] }
  | { type: 'pointed'; isMiss?: boolean }
  /** The focus has gone to a frame, which may have been written anew since it got its recorder. */
  | { type: 'frameFocus' };

export interface RecorderMessage {
  recorded: RecorderEvent;
}

/** What the worker asks of the recorder in a frame. */
export interface Recorder {
  start(pointing: Pointing | null): void;
  /** Resolves once the worker has heard all that was typed. */
  stop(): Promise<void>;
  /** A selector for the frame at that place among the window's frames, if one will last. */
  frameSelector(place: number): string | null;
}

/** What the panel shows of a recording. */
export interface RecordingState {
  id: string;
  tabIds: number[];
  entries: JournalEntry[];
  pointing?: Pointing;
  /** What they pointed at last was not what was asked for. */
  hasMissed?: boolean;
  /** They want to finish, but it has sent a change, and nothing after that would show whether it worked. */
  needsCheck: boolean;
}
