/** Runs in the page's own world, so it may use nothing from this module. */
export function installListenerProbe(eventName: string): void {
  const listen = Reflect.get(EventTarget.prototype, 'addEventListener');
  const pressing = /^(click|dblclick|(mouse|pointer)(down|up))$/;
  const wheelEvent = `${eventName}:wheel`;

  const confirm = (event: Event): void => {
    const target = event.currentTarget;
    if (!target || event.composedPath()[0] !== target) return;
    // React listens for everything at its root.
    const isRoot = Object.keys(target).some((key) =>
      /^(_reactListening|__reactContainer)/.test(key),
    );
    if (!isRoot) event.preventDefault();
  };

  // An empty place to drop on has no other sign.
  const confirmIfEmpty = (event: Event): void => {
    if (!(event.currentTarget as Element).firstElementChild) confirm(event);
  };

  // Chrome lists listeners only for a whole document at once, at a cost that follows its size.
  EventTarget.prototype.addEventListener = new Proxy(listen, {
    apply(original, target: unknown, args: unknown[]): unknown {
      const [type] = args;
      if (target instanceof Element && typeof type === 'string' && pressing.test(type)) {
        listen.call(target, eventName, confirm);
      } else if (target instanceof Element && type === 'drop') {
        listen.call(target, eventName, confirmIfEmpty);
      } else if (type === 'wheel' || type === 'mousewheel') {
        listen.call(target ?? window, wheelEvent, confirm);
      }
      return Reflect.apply(original, target, args) as unknown;
    },
  });

  // jQuery keeps the selectors for which its listener on the document acts.
  const isServedByJquery = (target: unknown): boolean => {
    const { jQuery } = window as {
      jQuery?: {
        _data?(owner: Node, key: string): Record<string, { selector?: string }[]> | undefined;
      };
    };
    const handlers = jQuery?._data?.(document, 'events')?.click ?? [];
    return handlers.some(({ selector }) => {
      try {
        return selector && selector !== '*' && (target as Element).matches(selector);
      } catch {
        return false;
      }
    });
  };

  const confirmByProperty = (event: Event): void => {
    const target = event.composedPath()[0] as unknown as Record<string, unknown>;
    const propsKey = Object.keys(target).find((key) => key.startsWith('__reactProps$'));
    const props = propsKey && (target[propsKey] as Record<string, unknown>);
    const names =
      event.type === wheelEvent
        ? ['onWheel']
        : ['onClick', 'onDoubleClick', 'onMouseDown', 'onPointerDown'];
    const hasOwn = names.some((name) =>
      props ? props[name] : target[name.toLowerCase().replace('double', 'dbl')],
    );
    // Svelte and Solid keep a delegated handler on its element.
    const isDelegated =
      event.type === eventName && ['__click', '$$click'].some((key) => Object.hasOwn(target, key));
    if (hasOwn || isDelegated || (event.type === eventName && isServedByJquery(target))) {
      event.preventDefault();
    }
  };
  for (const type of [eventName, wheelEvent]) {
    listen.call(window, type, confirmByProperty, { capture: true });
  }
  // The listeners that the page has added so far are not known, and any may be for the wheel.
  if (document.readyState !== 'loading') listen.call(window, wheelEvent, confirm);
}
