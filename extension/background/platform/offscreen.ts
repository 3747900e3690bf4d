import browser from 'webextension-polyfill';
import { abortable } from '../../../bridge/protocol/waiting.ts';
import {
  OFFSCREEN_PAGE,
  type OffscreenApi,
  type OffscreenMethod,
  type OffscreenRequest,
} from '../../messages/offscreen.ts';

const IDLE_MS = 60_000;

/** Opening and closing take turns, since Chrome allows one such page and no second request for it. */
let turn: Promise<unknown> = Promise.resolve();
let lastAsked = 0;

function setOpen(isWanted: () => boolean): Promise<void> {
  const change = turn.then(async () => {
    const isOpen = await chrome.offscreen.hasDocument();
    if (isOpen && !isWanted()) await chrome.offscreen.closeDocument();
    if (isOpen || !isWanted()) return;
    await chrome.offscreen.createDocument({
      url: OFFSCREEN_PAGE,
      reasons: ['DOM_PARSER', 'WORKERS'],
      justification: 'Reads the text of PDFs, and queries kept copies of pages.',
    });
  });
  turn = change.catch(() => undefined);
  return change;
}

const isInUse = (): boolean => Date.now() - lastAsked < IDLE_MS;

export async function closeIdleOffscreen(): Promise<void> {
  if (!isInUse()) await setOpen(isInUse);
}

export async function askOffscreen<M extends OffscreenMethod>(
  method: M,
  args: OffscreenRequest<M>['args'],
  signal: AbortSignal,
): Promise<Awaited<ReturnType<OffscreenApi[M]>>> {
  lastAsked = Date.now();
  await setOpen(isInUse);
  const request: OffscreenRequest<M> = { offscreen: method, args };
  type Answer = Awaited<ReturnType<OffscreenApi[M]>>;
  return await abortable(browser.runtime.sendMessage<unknown, Answer>(request), signal);
}
