// What belongs to one call or one input. A tab points at these, so that Chrome's events can find them.
import type { Protocol } from 'devtools-protocol';
import type { Level } from '../../../bridge/protocol/access.ts';
import type { Consequence } from '../../messages/cards.ts';
import type { Reading } from '../../messages/content.ts';
import type { TaskChange } from '../../messages/tasks.ts';
import type { Handle } from '../../view/nodes.ts';
import type { CallState } from './call-state.ts';

/** A level wanted on a site, by one tab of a session. */
export interface Need {
  origin: string;
  level: Level;
  tab: string;
}

/** A navigation that the agent has asked for, and that is not over. */
export interface OwnNavigation {
  /** A `revisit` is a reload or a step in history. A `file` is a URL that is being saved. */
  kind: 'open' | 'revisit' | 'file';
  hasCommitted?: boolean;
  /** A page was asked for, and the site answered with a download. */
  wasFile?: boolean;
}

export interface FileRead {
  maxBytes: number;
  /** The body has a character for each byte. */
  answer?: { status: number; body: string };
}

/** An address that reads like a command, which the agent may open. */
export type AllowedAddress = Pick<TaskChange, 'site' | 'path' | 'grade' | 'allowedBy'>;

/** A value that a field held when it was last read back. */
export interface KeptValue {
  documentId: string;
  handle: Handle;
  label: string;
  written: string;
  reading?: Reading;
  isTick: boolean;
  writtenAt: number;
  readAt: number;
  /** What to tell the agent, once it has turned out to be gone. */
  loss?: string;
}

/** One call's use of one tab. */
export interface TabUse {
  call: CallState;
  /** The grant by which the call last passed the gate, and the address that it passed for. */
  need?: Need;
  url?: string;
  navigation?: OwnNavigation;
  /** Until its request leaves. */
  command?: AllowedAddress;
  /** Present if the answer is to be taken as it is sent, and not shown. */
  fileRead?: FileRead;
  /** How often the current step has had to clear other extensions' frames away. */
  evictions: number;
}

/** One input of the agent's, with what came of it. A dialog or a popup can follow it after its call has ended. */
export interface InputRecord {
  at: number;
  /** The hosts that may now open a popup. */
  hosts: string[];
  /** The address of a link that is about to open a tab, and has been asked about. */
  link?: string;
  /** The address of a popup that the page has opened with no tie to itself. */
  detachedPopup?: string;
  /** What the person confirmed, so that the page's own "are you sure" needs no second card. */
  confirmed?: Consequence;
  /** The file picker that the page asked for, and that was kept shut. */
  picker?: Protocol.Page.FileChooserOpenedEvent & { sessionId?: string };
  /** What a page's tool has thrown. */
  thrown?: string;
  /** What an HTML5 drag carries. */
  dragged?: Protocol.Input.DragData;
}

/** Whether the page that is on its way is one that the agent asked for, by its URL or from history. */
export function isOpeningPage(use: TabUse | undefined): boolean {
  const navigation = use?.navigation;
  return navigation !== undefined && navigation.kind !== 'file' && !navigation.hasCommitted;
}

export function isSavingFile(use: TabUse | undefined): boolean {
  return use?.navigation?.kind === 'file';
}
