// Whether anything comes of an action that may have been a stray one.
import { idOf } from '../dom/handles.ts';
import { contains, selfAndAncestors } from '../dom/tree.ts';
import { isPopup } from './options.ts';
import { tell } from './actions.ts';

const EFFECT_WITHIN_MS = 500;
/** What a request brings may show much later. */
const ANSWER_WITHIN_MS = 10_000;
const MAX_CLIMB = 3;

let stopWatching = (): void => undefined;

/** A clock changes only its text. A field that gets the focus is only styled for that. */
export function watchForEffect(node: Element, { ignoresStyle = false } = {}): void {
  stopWatching();
  const near = new Set<Node>(ignoresStyle ? [] : selfAndAncestors(node).take(MAX_CLIMB));
  // A calendar or a list of suggestions may be in the page already, and show by a class.
  const isInPopup = (target: Node): boolean =>
    target instanceof Element &&
    selfAndAncestors(target)
      .take(MAX_CLIMB)
      .some((each) => !contains(each, node) && each.childElementCount > 0 && isPopup(each));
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
        isInPopup(target) ||
        (attributeName === 'style' && !ignoresStyle)
      );
    }
    const hasElements = [...addedNodes, ...removedNodes].some((each) => each instanceof Element);
    return hasElements || (target instanceof Element && contains(node, target) && !ignoresStyle);
  };
  const confirm = (): void => {
    stopWatching();
    // The action itself may be told only when the button is released.
    hadEffect.add(node);
    tell({ type: 'confirm', element: idOf(node) });
  };
  const observer = new MutationObserver((records) => records.some(isEffect) && confirm());
  const at = performance.now();
  const isItsRequest = ({ startTime, initiatorType }: PerformanceResourceTiming): boolean =>
    startTime >= at && startTime < at + EFFECT_WITHIN_MS && /^(fetch|xmlhttp)/.test(initiatorType);
  const requests = new PerformanceObserver(
    (list) => (list.getEntries() as PerformanceResourceTiming[]).some(isItsRequest) && confirm(),
  );
  if (!ignoresStyle) requests.observe({ type: 'resource' });
  hadEffect.delete(node);
  for (const root of new Set([document, node.getRootNode()])) {
    observer.observe(root, { subtree: true, childList: true, attributes: true });
  }
  const timers = [
    setTimeout(() => observer.disconnect(), EFFECT_WITHIN_MS),
    setTimeout(() => requests.disconnect(), ANSWER_WITHIN_MS),
  ];
  stopWatching = () => {
    timers.forEach(clearTimeout);
    observer.disconnect();
    requests.disconnect();
  };
}

export const hadEffect = new WeakSet<Element>();
