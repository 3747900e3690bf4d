// The content script's only use of Chrome's runtime. The polyfill would add an eighth to its size.
import { type BirpcReturn, createBirpc } from 'birpc';
import type { ContentEnd, WorkerEnd } from '../../messages/content-methods.ts';
import type { InputReceipt } from '../../messages/content.ts';

let worker: BirpcReturn<WorkerEnd, ContentEnd> | undefined;

/** Each worker opens a port of its own, and so does one whose page has come back from Chrome's cache. */
export function answerWorker(functions: ContentEnd, onClosed: () => void): void {
  chrome.runtime.onConnect.addListener((port) => {
    let isOpen = true;
    port.onDisconnect.addListener(() => {
      isOpen = false;
      onClosed();
    });
    worker = createBirpc<WorkerEnd, ContentEnd>(functions, {
      post: (data) => isOpen && port.postMessage(data),
      on: (listener) => port.onMessage.addListener(listener),
      eventNames: ['receipt'],
    });
  });
}

/** Sent at once, because the gesture may be about to unload this document. */
export function sendReceipt(receipt: InputReceipt): void {
  worker?.receipt(receipt).catch(() => undefined);
}

/** Gives the worker's reply, or undefined if there is none, as after a reload of the extension. */
export async function tellWorker(message: object): Promise<unknown> {
  try {
    return await chrome.runtime.sendMessage(message);
  } catch {
    return undefined;
  }
}
