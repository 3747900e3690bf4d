// When the document last changed, leaving out what changes all the time by itself, such as a clock.
import { Changes } from '../../../bridge/protocol/waiting.ts';
import { shadowRootOf, shadowRootsMet } from '../dom/tree.ts';

const WATCHED = { subtree: true, childList: true, attributes: true, characterData: true };
/** Changes to one node that are closer than this belong together. */
const RUN_GAP_MS = 600;
/** A node that has changed this often by itself will go on doing so. */
const RESTLESS_AFTER = 3;
const MAX_SEARCHED_FOR_ROOTS = 2000;

interface Run {
  lastAt: number;
  unprompted: number;
}

/** Apart, since a box whose text ticks may still get new elements that matter. */
const runs = {
  ofElements: new WeakMap<Node, Run>(),
  ofOthers: new WeakMap<Node, Run>(),
  ofScrolling: new WeakMap<Node, Run>(),
};
let watched = new WeakSet<Node>();
let listening = new AbortController();
const observer = new MutationObserver(noteMutations);
let isPrompted = false;
let waits = 0;
/** What has been added to the page, and not yet searched for shadow roots. */
let unsearched: Element[] = [];

export const lastChange = {
  changes: new Changes(),
  /** When it last changed at all, when its nodes or text did, and when it last scrolled. */
  at: { any: -Infinity, content: -Infinity, scroll: -Infinity },
};

const isInStep = (): boolean => isPrompted || waits > 0;

function isRestless(run: Run | undefined): boolean {
  return (
    run !== undefined &&
    run.unprompted >= RESTLESS_AFTER &&
    performance.now() - run.lastAt < RUN_GAP_MS
  );
}

function noteChange(...kinds: (keyof typeof lastChange.at)[]): void {
  for (const kind of kinds) lastChange.at[kind] = performance.now();
  lastChange.changes.notify();
}

/** Returns whether the node was changing by itself already. */
function extendRun(
  byNode: WeakMap<Node, Run>,
  node: Node,
  now: number,
  isAwaited: boolean,
): boolean {
  const earlier = byNode.get(node);
  const run = earlier && now - earlier.lastAt < RUN_GAP_MS ? earlier : undefined;
  if (run?.lastAt !== now) {
    byNode.set(node, { lastAt: now, unprompted: (run?.unprompted ?? 0) + Number(!isAwaited) });
  }
  return isRestless(run);
}

function noteScroll({ target }: Event): void {
  // The agent's and the person's own scrolling is no clock, however long it goes on.
  const isAwaited = isInStep() || target === document;
  if (extendRun(runs.ofScrolling, target as Node, performance.now(), isAwaited)) return;
  noteChange('any', 'content', 'scroll');
}

function noteMutations(records: MutationRecord[]): void {
  const now = performance.now();
  let [hasChanged, hasContentChanged] = [false, false];
  for (const { target, type, addedNodes } of records) {
    const added = [...addedNodes].filter((node) => node instanceof Element);
    const byNode = added.length > 0 ? runs.ofElements : runs.ofOthers;
    if (extendRun(byNode, target, now, isInStep())) continue;
    hasChanged = true;
    hasContentChanged ||= type !== 'attributes';
    if (isInStep()) {
      unsearched.push(...added.slice(0, MAX_SEARCHED_FOR_ROOTS - unsearched.length));
    }
  }
  if (hasContentChanged) noteChange('any', 'content');
  else if (hasChanged) noteChange('any');
}

function watch(root: Document | ShadowRoot): void {
  if (watched.has(root)) return;
  watched.add(root);
  observer.observe(root, WATCHED);
  root.addEventListener('scroll', noteScroll, {
    capture: true,
    passive: true,
    signal: listening.signal,
  });
}

/** A new component may fill its shadow root a moment after it has been added. */
function findNewRoots(): void {
  const parts: (Element | ShadowRoot)[] = unsearched;
  unsearched = [];
  let left = MAX_SEARCHED_FOR_ROOTS;
  for (const part of parts) {
    const walker = document.createTreeWalker(part, NodeFilter.SHOW_ELEMENT);
    for (let node: Node | null = part; node && left > 0; node = walker.nextNode(), left -= 1) {
      const mayHost = node instanceof Element && (node.shadowRoot ?? node.localName.includes('-'));
      const root = mayHost && shadowRootOf(node as Element);
      if (root) parts.push(root);
    }
  }
}

/** Takes in the shadow roots that have been met since the last call. Returns all that is watched. */
export function watchChanges(): (Document | ShadowRoot)[] {
  if (!watched.has(document) && waits > 0) unsearched.push(document.documentElement);
  noteMutations(observer.takeRecords());
  findNewRoots();
  const roots = [document, ...shadowRootsMet()];
  roots.forEach(watch);
  return roots;
}

/** What changes from now until the end of the next wait may be an input's doing. */
export function expectChanges(): void {
  isPrompted = true;
  watchChanges();
}

export async function whileWaiting<T>(wait: () => Promise<T>): Promise<T> {
  waits += 1;
  try {
    return await wait();
  } finally {
    waits -= 1;
    isPrompted = false;
  }
}

export function changesByItself(element: Element): boolean {
  return isRestless(runs.ofOthers.get(element));
}

/** The page may be the person's alone from now on. */
export function stopWatching(): void {
  observer.disconnect();
  listening.abort();
  listening = new AbortController();
  watched = new WeakSet();
}
