import { hold, open, type Open, undecided } from './holding.ts';
import { absoluteUrl, sleep, wrap } from './wrap.ts';

/** A later click on a link is no part of the input that caused the change. */
const SAME_INPUT_MS = 1000;
const ANSWER_WAIT_MS = 3000;

const heldNow = (): Open[] => [...undecided].flatMap((id) => open.get(id) ?? []);

/** A page often sends something and leaves at once. Were it let go, what is held would be lost. */
function postponeLeaving(event: NavigateEvent): void {
  const { destination, navigationType, cancelable, formData, downloadRequest } = event;
  const held = heldNow();
  const isLater =
    event.userInitiated && held.every(({ claimedAt }) => Date.now() - claimedAt > SAME_INPUT_MS);
  if (held.length === 0 || isLater || !cancelable || destination.sameDocument) return;
  if (formData || downloadRequest !== null || navigationType === 'traverse') return;
  event.preventDefault();
  const { url } = destination;
  void afterHeld(held).then(() => {
    if (navigationType === 'reload') location.reload();
    else if (navigationType === 'replace') location.replace(url);
    else location.assign(url);
  });
}

/** The answers are waited for too, since the page would take them with it. */
async function afterHeld(all: Open[]): Promise<void> {
  await Promise.all(all.map(({ verdict }) => verdict));

  await Promise.race([Promise.all(all.map(({ over }) => over)), sleep(ANSWER_WAIT_MS)]);
}

export function wrapNavigation(): void {
  navigation.addEventListener('navigate', postponeLeaving);
  // These cannot be cancelled once they have begun.
  const postpone = (
    _self: unknown,
    args: unknown[],
    original: (...args: unknown[]) => void,
  ): void => {
    const held = heldNow();
    if (held.length === 0) original(...args);
    else void afterHeld(held).then(() => original(...args));
  };
  for (const name of ['back', 'forward', 'go']) wrap(History.prototype, name, postpone);
  wrap(window, 'close', postpone);

  // A popup's first request leaves before any debugger can attach, so it opens blank and waits.
  wrap(window, 'open', (_self, args: Parameters<Window['open']>, original: Window['open']) => {
    const [address, name, features] = args;
    const url = absoluteUrl(address ?? 'about:blank');
    const held = hold({ transport: 'page', method: 'GET', url, mayOpenTab: true }, () => undefined);
    if (!held) return original(...args);
    const isDetached = /noopener|noreferrer/.test(features ?? '');
    const popup = isDetached ? null : original('', name, features);
    void held.verdict.then((verdict) => {
      if (verdict !== 'refuse') {
        return popup ? popup.location.assign(url) : original(url, name, features);
      }
      if (popup?.location.href === 'about:blank') popup.close();
    });
    return popup;
  });
}
