/** Runs in the page's own world, so it may use nothing from this module. */
function installProbe(eventName: string): void {
  const listen = Reflect.get(EventTarget.prototype, 'addEventListener');
  const pressing = /^(click|dblclick|(mouse|pointer)(down|up))$/;

  const confirm = (event: Event): void => {
    const element = event.currentTarget;
    if (!element || event.composedPath()[0] !== element) return;
    // React listens for everything at its root.
    const isRoot = Object.keys(element).some((key) =>
      /^(_reactListening|__reactContainer)/.test(key),
    );
    if (!isRoot) event.preventDefault();
  };

  // Chrome lists listeners only for a whole document at once, at a cost that follows its size.
  EventTarget.prototype.addEventListener = new Proxy(listen, {
    apply(original, target: unknown, args: unknown[]): unknown {
      const isPressable =
        target instanceof Element && typeof args[0] === 'string' && pressing.test(args[0]);
      if (isPressable) listen.call(target, eventName, confirm);
      return Reflect.apply(original, target, args) as unknown;
    },
  });

  const confirmByProperty = (event: Event): void => {
    const [element] = event.composedPath();
    if (!(element instanceof HTMLElement || element instanceof SVGElement)) return;
    const propsKey = Object.keys(element).find((key) => key.startsWith('__reactProps$'));
    const props = propsKey ? (Reflect.get(element, propsKey) as Record<string, unknown>) : {};
    // Svelte and Solid keep a delegated handler on its element.
    const delegated = ['__click', '$$click'].some((key) => Object.hasOwn(element, key));
    const own = propsKey
      ? (props.onClick ?? props.onMouseDown)
      : (element.onclick ?? element.onmousedown);
    if (own || delegated) event.preventDefault();
  };
  listen.call(window, eventName, confirmByProperty, { capture: true });
}

/** A script that tells the content script, which cannot see them, which elements have click handlers. */
export function listenerProbeSource(eventName: string): string {
  return `(${installProbe.toString()})(${JSON.stringify(eventName)})`;
}
