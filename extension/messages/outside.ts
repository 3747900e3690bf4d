// What a page asks of Chrome that would happen outside the page, where the agent can neither see nor answer it.
import { MEBIBYTE } from '../../bridge/protocol/bytes.ts';

/** The debugger's function in each document, for what a page asks before it has a messenger. */
export const OUTSIDE_BINDING = 'dshChromeAgentOutside';

export const MAX_COPIED_CHARS = 2000;
export const MAX_PDF_BYTES = 40 * MEBIBYTE;

export type OutsideRequest =
  | { kind: 'print' | 'paste' }
  /** The page is about to open this in a tab that has no tie to it. */
  | { kind: 'newTab'; url: string }
  /** The page is about to leave for this blob. The data is in base64. */
  | { kind: 'pdfFile'; url: string; data: string }
  /** `detail` is the address, the text or the permission's name. */
  | {
      kind: 'printFrame' | 'printPopup' | 'copy' | 'permission' | 'blockedPermission' | 'download';
      detail: string;
    };
