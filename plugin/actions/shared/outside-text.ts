import {
  type OutsideKind,
  type Permission,
  PERMISSIONS,
} from '../../../bridge/protocol/outside.ts';
import type { OutsideNote } from '../../../bridge/protocol/results.ts';

const NO_DIALOG = 'No print dialog was opened.';
const SAVE_PDF = 'target.download with pdf: true';
const IF_NEEDED = 'If the task needs it, call target.handover.';

/** `details` are the page's words, and are never put into these sentences. */
type Wording = (subject: string, details: string[]) => string;

const namesOf = (details: string[]): string =>
  new Intl.ListFormat('en').format(details.map((name) => PERMISSIONS[name as Permission]));

const WORDINGS: Record<OutsideKind, Wording> = {
  print: (subject) => `${subject} asked to print. ${NO_DIALOG} ${SAVE_PDF} saves it as a PDF.`,
  printFrame: (subject, details) =>
    `${subject} asked to print one of its frames. ${NO_DIALOG} ${SAVE_PDF} saves the whole page as a PDF.${details.length > 0 ? ' For the frame alone, first open its URL:' : ''}`,
  printPopup: (subject, details) =>
    `${subject} asked to print a window that it opened. ${NO_DIALOG} ${SAVE_PDF} saves a tab as a PDF.${details.length > 0 ? " That window's URL:" : ' That window has no URL, so only the user can print it, after target.handover.'}`,
  copy: (subject, details) =>
    details.length > 0
      ? `${subject} copied this text. The user's clipboard is unchanged.`
      : `${subject} copied something that is no text. The user's clipboard is unchanged.`,
  paste: (subject) =>
    `${subject} tried to read the user's clipboard, and was refused. Type the text instead.`,
  permission: (subject, details) =>
    `${subject} asked for ${namesOf(details)}. Only the user can answer Chrome's prompt. ${IF_NEEDED}`,
  blockedPermission: (subject, details) =>
    `${subject} asked for ${namesOf(details)}, which Chrome does not allow this site. Only the user can change that. ${IF_NEEDED}`,
  password: (subject) =>
    `${subject} made a request that wants an HTTP password. Only the user can give it, in Chrome's own box. ${IF_NEEDED}`,
  download: (_subject, details) =>
    `Chrome holds back ${details.length} more ${details.length === 1 ? 'download' : 'downloads'} until the user allows this site to download several files. Save an http or https URL with target.download. For any other, call target.handover.`,
  blockedPopup: (subject) =>
    `${subject} tried to open more tabs than Chrome allows it. Open or download an http or https URL yourself. For any other, call target.handover.`,
  pdf: (subject) => `${subject} is the text of a PDF. ${SAVE_PDF} saves the file itself.`,
  pdfFrame: (subject) =>
    `${subject} has a frame with the text of a PDF. target.download saves the file itself by this URL:`,
  pdfViewer: (subject) =>
    `${subject} is a PDF in Chrome's viewer, which cannot be read here. Open its URL with newTab, or save it by ${SAVE_PDF}.`,
};

/** A sentence for each kind and tab, with the page's words that go below it. */
export function wordOutside(
  notes: OutsideNote[],
  shownTab: string,
): { sentence: string; pageSays: string[] }[] {
  const groups = new Map(notes.map((note) => [`${note.kind} ${note.tab}`, note]));
  return [...groups.values()].map(({ kind, tab }) => {
    const details = notes.flatMap(
      (note) => (note.kind === kind && note.tab === tab && note.detail) || [],
    );
    return {
      sentence: WORDINGS[kind](tab === shownTab ? 'The page' : `The page in ${tab}`, details),
      pageSays: /permission/i.test(kind) ? [] : details,
    };
  });
}
