/** A console helper, which Chrome lends to the script below while it starts. */
declare const getEventListeners: (target: EventTarget) => Record<string, unknown>;

/** Runs in the page's own world, so it may use nothing from this module. */
function installProbe(eventName: string): void {
  const listenersOf = getEventListeners;
  const answer = (event: Event): void => {
    const [element] = event.composedPath();
    if (!element) return;
    // React listens at its root, and keeps each element's handlers in a property.
    const propsKey = Object.keys(element).find((key) => key.startsWith('__reactProps$'));
    const props = propsKey ? (Reflect.get(element, propsKey) as Record<string, unknown>) : {};
    const isRoot = Object.keys(element).some((key) =>
      /^(_reactListening|__reactContainer)/.test(key),
    );
    const { click, mousedown, pointerdown, dblclick } = isRoot
      ? ({} as Record<string, unknown>)
      : listenersOf(element);
    if (click ?? mousedown ?? pointerdown ?? dblclick ?? props.onClick ?? props.onMouseDown) {
      event.preventDefault();
    }
  };
  addEventListener(eventName, answer, { capture: true });
}

/** A script that tells the content script, which cannot see them, which elements have click handlers. */
export function listenerProbeSource(eventName: string): string {
  return `(${installProbe.toString()})(${JSON.stringify(eventName)})`;
}
