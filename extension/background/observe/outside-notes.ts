// What pages have asked of Chrome, as far as the agent may learn of it.
import type { OutsideNote } from '../../../bridge/protocol/results.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { MAX_COPIED_CHARS } from '../../messages/outside.ts';
import { printUrl } from '../../view/header.ts';
import { isGranted } from '../access/grants.ts';
import { ignoreStale, readableFrames } from '../page/frames.ts';
import type { ReadablePage } from '../page/page.ts';
import type { KeptNote } from '../sessions/outside-notes.ts';

/** A button beside a secret field may copy what no view has met yet. */
async function learnSecrets(page: ReadablePage): Promise<void> {
  for (const frame of await readableFrames(page)) {
    for (const value of (await ignoreStale(frame.ask('secretValues', {}))) ?? []) {
      page.session.noteSecret(value);
    }
  }
}

function shownDetail(
  { session }: ReadablePage,
  { kind, detail, isDetailHidden }: KeptNote,
): string | undefined {
  if (!detail || isDetailHidden) return undefined;
  switch (kind) {
    case 'copy':
      return shorten(session.secrets.mask(detail), MAX_COPIED_CHARS);
    case 'printFrame':
    case 'printPopup':
      return siteOf(detail) && printUrl(detail);
    case 'download':
    case 'blockedPopup':
    case 'pdfFrame':
      return detail.startsWith('data:') ? 'data:' : printUrl(detail);
    default:
      return detail;
  }
}

/** They stay with the session until `forget` is called, so that a view that fails loses none. */
export async function outsideNotesFor(
  page: ReadablePage,
): Promise<{ notes: OutsideNote[]; origins: string[]; forget: () => void }> {
  const { session, tab, signal } = page;
  // A copy waits for a view of its own tab, whose secret fields can then be read.
  const due = (await session.outside.due(signal)).filter(
    (note) => note.kind !== 'copy' || (note.tab === tab.name && !tab.activity.dialog),
  );
  const told = due.filter(
    ({ origin, tab }) => origin !== '' && isGranted(page, { origin, level: 'read', tab }),
  );
  if (told.some(({ kind }) => kind === 'copy')) await learnSecrets(page);
  for (const { origin } of told) session.noteRead(origin);
  return {
    notes: told.map((note) => ({
      kind: note.kind,
      tab: note.tab,
      detail: shownDetail(page, note),
    })),
    origins: told.map(({ origin }) => origin),
    forget: () => session.outside.forget(due),
  };
}
