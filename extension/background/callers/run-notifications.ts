import browser from 'webextension-polyfill';
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import type { Difference, Run } from '../../messages/runs.ts';
import type { Stores } from '../stores/stores.ts';

const PREFIX = 'run:';
const MAX_LINES = 3;
const MAX_LINE_CHARS = 100;

const t = (word: string, ...substitutions: string[]): string =>
  browser.i18n.getMessage(word, substitutions);

function lineOf({ label, before, after }: Difference): string {
  const change =
    before === undefined
      ? `+ ${after}`
      : after === undefined
        ? `− ${before}`
        : `${before} → ${after}`;
  return shorten(collapse(label ? `${label}: ${change}` : change), MAX_LINE_CHARS);
}

/** A notification can show on a locked screen, so it holds no words of a sensitive site. */
function messageFor({ state, failure, differences, isPrivate }: Run): string {
  if (failure?.needsSignIn) return t('noticeSignIn');
  if (failure) return t(failure.effect === 'sent' ? 'noticeMayHaveSent' : 'noticeFailed');
  if (state === 'interrupted' || state === 'running') return t('noticeInterrupted');
  if (!differences) return t('noticeLook');
  const lines = isPrivate ? [] : differences.first.slice(0, MAX_LINES).map(lineOf);
  return [
    ...lines,
    ...(differences.count > lines.length
      ? [t('noticeDifferences', String(differences.count))]
      : []),
  ].join('\n');
}

export function notifyOfRun(run: Run): void {
  void browser.notifications.create(PREFIX + run.id, {
    type: 'basic',
    iconUrl: browser.runtime.getURL('icons/128.png'),
    title: run.name,
    message: messageFor(run),
  });
}

/** The panel that opens shows that run. */
export function onNotificationClick({ panel }: Stores, id: string): void {
  if (!id.startsWith(PREFIX)) return;
  panel.update({ wantedRun: id.slice(PREFIX.length) });
  void browser.notifications.clear(id);
}
