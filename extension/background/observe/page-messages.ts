// The alerts, toasts and errors that a page has shown since its last view.
import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import type { Observation } from '../../../bridge/protocol/results.ts';
import { WITHHELD } from '../../../bridge/protocol/secrets.ts';
import { collapse, escapeText, shorten } from '../../../bridge/protocol/text.ts';
import type { TabScope } from '../access/call.ts';
import { isGranted } from '../access/grants.ts';
import type { Frame } from '../page/frame.ts';
import { ignoreStale } from '../page/frames.ts';
import type { ReadablePage } from '../page/page.ts';

const MAX_KEPT = 20;
const MAX_TOLD = 5;
const MAX_CHARS = 300;

const lettersOf = (text: string): string => text.replace(/\[\d+\] \w+|[^\p{L}\p{N}]/gu, '');

/** Returns whether anyone wants them. */
export function notePageMessages(
  scope: TabScope | undefined,
  origin: string,
  texts: string[],
): boolean {
  if (!scope || scope.session.isHiddenFromAgent) return false;
  const { messages } = scope.tab;
  for (const text of texts) {
    // A counter or a progress bar says the same again with other figures.
    const key = text.replace(/\d+/g, '');
    messages.delete(key);
    keepNewest(messages.set(key, { origin, text }), MAX_KEPT);
  }
  return true;
}

/** Takes those that the lines of the view do not hold, with the sites that they are from. */
export async function takePageMessages(
  page: ReadablePage,
  frames: Frame[],
  lines: string[],
): Promise<{ messages: Observation['messages']; origins: string[] }> {
  const { tab, session } = page;
  const all = [...tab.messages.values()];
  tab.messages.clear();
  const inView = all.length > 0 ? lettersOf(lines.join(' ')) : '';
  const missed = all
    .filter(
      ({ origin, text }) =>
        origin !== '' &&
        isGranted(page, { origin, level: 'read', tab: tab.name }) &&
        !inView.includes(lettersOf(text)),
    )
    .slice(-MAX_TOLD);
  if (missed.length === 0) return { messages: undefined, origins: [] };
  const texts = missed.map(({ text }) => text);
  const shown = (
    await Promise.all(frames.map((frame) => ignoreStale(frame.ask('stillShown', { texts }))))
  ).flat();
  return {
    messages: texts.map((text) => ({
      text: escapeText(
        shorten(
          [...session.fieldSecrets].reduce(
            (kept, secret) => kept.replaceAll(secret, WITHHELD),
            collapse(text),
          ),
          MAX_CHARS,
        ),
      ),
      isGone: !shown.includes(text),
    })),
    origins: missed.map(({ origin }) => origin),
  };
}
