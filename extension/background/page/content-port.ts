// One port to each document's content script. A call over it is quicker than running a script there.
import { type BirpcReturn, createBirpc } from 'birpc';
import browser from 'webextension-polyfill';
import contentScript from '../../content/index.ts?iife';
import type { ContentEnd, WorkerEnd } from '../../messages/content-methods.ts';
import type { TabScope } from '../access/call.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { pageIsGone } from './obstacles.ts';

/** In an object, since a promise would take the proxy's every property for a method. */
interface ContentPort {
  remote: BirpcReturn<ContentEnd, WorkerEnd>;
}

const portsByTab = new WeakMap<AgentTab, Map<string, Promise<ContentPort>>>();

async function connect(
  { stores, tab }: TabScope,
  documentId: string,
  onClosed: () => void,
): Promise<ContentPort> {
  await browser.scripting.executeScript({
    target: { tabId: tab.id, documentIds: [documentId] },
    injectImmediately: true,
    files: [contentScript],
  });
  const port = browser.tabs.connect(tab.id, { documentId });
  const remote = createBirpc<ContentEnd, WorkerEnd>(
    { receipt: (receipt) => stores.receipts.add(receipt) },
    {
      post: (data) => port.postMessage(data),
      on: (listener) => port.onMessage.addListener(listener),
      timeout: -1,
    },
  );
  const close = (): void => {
    // Or Chrome logs it as unchecked.
    void browser.runtime.lastError;
    tab.closed.removeEventListener('abort', close);
    onClosed();
    remote.$close(pageIsGone());
    port.disconnect();
  };
  port.onDisconnect.addListener(close);
  tab.closed.addEventListener('abort', close);
  return { remote };
}

/** It puts the content script into the document if need be, so that document must be granted. */
export function portTo(scope: TabScope, documentId: string): Promise<ContentPort> {
  const ports = portsByTab.get(scope.tab) ?? new Map<string, Promise<ContentPort>>();
  portsByTab.set(scope.tab, ports);
  const known = ports.get(documentId);
  if (known) return known;
  const forget = (): void => void ports.delete(documentId);
  const port = connect(scope, documentId, forget);
  ports.set(documentId, port);
  port.catch(forget);
  return port;
}
