import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { MARKER_HIDDEN } from '../tabs/marker.ts';
import type { Frame } from './frame.ts';
import { childrenByOwner, framesOf, ignoreStale } from './frames.ts';
import type { ReadablePage } from './page.ts';

const MAX_TRIES = 3;

/**
 * Paints secret fields and all frames grey, but for the frames marked as granted, so that one
 * which turns up late is covered too. A user's style sheet beats the page's.
 */
function coverFor(attribute: string): string {
  const covered = `:is(iframe, frame, object, embed, fencedframe):not([${attribute}=shown]),
    [${attribute}=secret]`;
  // A PDF keeps the text that lies under paint, so there it is not drawn at all.
  return `@media print { ${covered} { content-visibility: hidden !important; visibility: hidden !important; } }
  ${covered} {
      background: #888 !important;
      filter: contrast(0) !important;
      -webkit-text-fill-color: transparent !important;
      text-shadow: none !important;
      transition: none !important;
  }
  ${MARKER_HIDDEN}`;
}

/** Returns the function that takes the cover off, and says whether it held. */
async function cover(
  page: ReadablePage,
  frame: Frame,
  attribute: string,
): Promise<() => Promise<boolean>> {
  const target = { tabId: page.tab.id, documentIds: [frame.documentId] };
  const sheet = { target, css: coverFor(attribute), origin: 'USER' as const };
  const shownFrames = [...(await childrenByOwner(page, frame)).keys()];
  // In this order, so that no granted frame is covered for a moment.
  const marking = frame.ask('mark', { attribute, shownFrames, css: sheet.css });
  const outcomes = await Promise.allSettled([marking, browser.scripting.insertCSS(sheet)]);
  return async () => {
    const held = await frame.ask('isCoverWhole', { attribute }).catch(() => false);
    await browser.scripting.removeCSS(sheet).catch(() => undefined);
    await frame.ask('unmark', { attribute }).catch(() => undefined);
    return held && outcomes.every(({ status }) => status === 'fulfilled');
  };
}

async function tryMasked<T>(page: ReadablePage, capture: () => Promise<T>): Promise<T | undefined> {
  const attribute = `data-${crypto.randomUUID().slice(0, 8)}`;
  const all = await framesOf(page);
  all[0].assertGranted('read');
  const frames = all.filter((frame) => frame.isReadable);
  const covers = await Promise.all(
    frames.map((frame) => ignoreStale(cover(page, frame, attribute))),
  );
  let result: T;
  let held: boolean[];
  try {
    result = await capture();
  } finally {
    held = await Promise.all(covers.map(async (uncover) => (await uncover?.()) ?? false));
  }
  // A document that was shown may have given way to another site's while the picture was taken.
  const after = await framesOf(page);
  const isSteady = frames.every((frame, index) => {
    const now = after.find(({ frameId }) => frameId === frame.frameId);
    return held[index] && now?.documentId === frame.documentId && now.isReadable;
  });
  return isSteady ? result : undefined;
}

/** Takes a picture in which no secret field and no ungranted frame shows. */
export async function masked<T>(page: ReadablePage, capture: () => Promise<T>): Promise<T> {
  for (let tries = 0; tries < MAX_TRIES; tries += 1) {
    const result = await tryMasked(page, capture);
    if (result !== undefined) return result;
  }
  throw new BrowserError(
    'ACTION_FAILED',
    'The page kept changing its frames or secret fields, so no safe picture could be taken.',
    { hint: 'Wait for it to finish loading, then try again.' },
  );
}
