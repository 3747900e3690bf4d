// Whether anything comes of an action that may have been a stray one.
import { idOf } from '../dom/handles.ts';
import { contains, selfAndAncestors } from '../dom/tree.ts';
import { tell } from './actions.ts';

const EFFECT_WITHIN_MS = 500;
const MAX_CLIMB = 3;

let stopWatching = (): void => undefined;

/** A clock changes only its text. A field that gets the focus is only styled for that. */
export function watchForEffect(node: Element, { ignoresStyle = false } = {}): void {
  stopWatching();
  const near = new Set<Node>(ignoresStyle ? [] : selfAndAncestors(node).take(MAX_CLIMB));
  const isEffect = ({
    type,
    target,
    addedNodes,
    removedNodes,
    attributeName,
  }: MutationRecord): boolean => {
    if (type === 'attributes') {
      return (
        attributeName?.startsWith('aria-') === true ||
        attributeName === 'open' ||
        attributeName === 'hidden' ||
        near.has(target) ||
        (attributeName === 'style' && !ignoresStyle)
      );
    }
    const hasElements = [...addedNodes, ...removedNodes].some((each) => each instanceof Element);
    return hasElements || (target instanceof Element && contains(node, target) && !ignoresStyle);
  };
  const observer = new MutationObserver((records) => {
    if (!records.some(isEffect)) return;
    stopWatching();
    // The action itself may be told only when the button is released.
    hadEffect.add(node);
    tell({ type: 'confirm', element: idOf(node) });
  });
  hadEffect.delete(node);
  for (const root of new Set([document, node.getRootNode()])) {
    observer.observe(root, { subtree: true, childList: true, attributes: true });
  }
  const timer = setTimeout(() => observer.disconnect(), EFFECT_WITHIN_MS);
  stopWatching = () => {
    clearTimeout(timer);
    observer.disconnect();
  };
}

export const hadEffect = new WeakSet<Element>();
