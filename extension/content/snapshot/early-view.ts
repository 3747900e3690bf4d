// A screen that was read a moment before it is asked for, kept only while the page shows no sign of change.
import { type Collected, descendants } from '../../view/nodes.ts';
import { elementOf } from '../dom/handles.ts';
import { notePlace } from '../dom/redrawn.ts';
import { shadowRootsMet } from '../dom/tree.ts';

const WATCHED = { subtree: true, childList: true, attributes: true, characterData: true };
/** With `load`, a picture may have moved what follows it. */
const SIGNS = [
  'scroll',
  'focusin',
  'focusout',
  'toggle',
  'load',
  'transitionrun',
  'animationstart',
];
const MAX_AGE_MS = 100;

let kept: { collected: Collected; state: string; at: number; stop: AbortController } | undefined;
const observer = new MutationObserver(drop);

/** What a script can change with no mutation and no event. */
function stateOf({ nodes }: Collected): string {
  const fields = descendants(nodes).flatMap((node) => {
    const field = node.kind === 'control' && (elementOf(node.handle) as HTMLInputElement);
    return field ? [[field.value, field.checked, field.indeterminate]] : [];
  });
  return JSON.stringify([location.href, innerWidth, innerHeight, scrollX, scrollY, ...fields]);
}

function drop(): void {
  observer.disconnect();
  kept?.stop.abort();
  kept = undefined;
}

export function keepEarlyView(collected: Collected): void {
  drop();
  const stop = new AbortController();
  kept = { collected, state: stateOf(collected), at: performance.now(), stop };
  for (const root of [document, ...shadowRootsMet()]) {
    observer.observe(root, WATCHED);
    for (const type of SIGNS) {
      root.addEventListener(type, drop, { capture: true, passive: true, signal: stop.signal });
    }
  }
}

export function takeEarlyView(): Collected | undefined {
  const isUsable =
    kept &&
    performance.now() - kept.at < MAX_AGE_MS &&
    observer.takeRecords().length === 0 &&
    stateOf(kept.collected) === kept.state;
  const collected = isUsable ? kept?.collected : undefined;
  drop();
  for (const node of descendants(collected?.nodes ?? [])) {
    const element = 'handle' in node && elementOf(node.handle);
    if (element) notePlace(element);
  }
  return collected;
}
