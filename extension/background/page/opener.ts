import type { OpenerBefore } from '../sessions/change-log.ts';
import { openerOf } from '../tabs/openers.ts';
import { listFrames } from './frame-tree.ts';
import type { ReadablePage } from './page.ts';
import { search } from './search.ts';

/** An opener that hangs must not hold up its popup. */
const OPENER_WAIT_MS = 2000;

/** A popup may close, and the text is then looked for in its opener. Only what is granted there is read. */
export async function lookAtOpener(
  page: ReadablePage,
  text: string,
): Promise<OpenerBefore | undefined> {
  const tab = openerOf(page);
  if (!tab) return undefined;
  const signal = AbortSignal.any([page.signal, tab.closed, AbortSignal.timeout(OPENER_WAIT_MS)]);
  const frames = await listFrames({ ...page, tab, signal }).catch(() => []);
  const answers = await Promise.all(
    frames
      .filter((frame) => frame.isReadable)
      .map((frame) => search(frame, 'hasText', { text }).catch(() => false)),
  );
  return { tab: tab.name, hadText: answers.includes(true) };
}
