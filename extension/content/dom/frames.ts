import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { Handle } from '../../view/nodes.ts';
import { describe } from './handles.ts';
import { isFrame, nodesUnder } from './tree.ts';

// Chrome does not say which element holds a frame. So a granted frame posts a token to its
// parent, and the parent looks for the element whose window the token came from.

const PREFIX = '{"frameToken":"';
const WAIT_MS = 500;
const MAX_SENDERS = 200;

const senders = new Map<string, MessageEventSource>();
const heard = new Changes();

export function listenForFrames(): void {
  const listener = (event: MessageEvent): void => {
    const { data, source } = event as MessageEvent<unknown>;
    if (typeof data !== 'string' || !data.startsWith(PREFIX) || !source) return;
    event.stopImmediatePropagation();
    if (senders.size >= MAX_SENDERS) senders.clear();
    senders.set(data.slice(PREFIX.length, -2), source);
    heard.notify();
  };
  addEventListener('message', listener, { capture: true });
}

/** As JSON text, which a page's own message handler is least likely to trip over. */
export function announce({ token }: { token: string }): null {
  parent.postMessage(JSON.stringify({ frameToken: token }), '*');
  return null;
}

export async function frameOwners({
  tokens,
}: {
  tokens: string[];
}): Promise<Record<string, Handle>> {
  await heard.until(() => tokens.every((token) => senders.has(token)), WAIT_MS);
  const owners: Record<string, Handle> = {};
  for (const token of tokens) {
    const source = senders.get(token);
    senders.delete(token);
    if (!source) continue;
    const holdsSource = (node: Node): boolean =>
      node instanceof Element && isFrame(node) && node.contentWindow === source;
    const owner =
      [...document.querySelectorAll('iframe, frame')].find(holdsSource) ??
      nodesUnder(document.documentElement).find(holdsSource);
    if (owner) owners[token] = describe(owner as Element).handle;
  }
  return owners;
}
