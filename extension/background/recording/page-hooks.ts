/**
 * Runs in the page's own world, so it may use nothing from this module. No event tells of a dialog's
 * answer, or of a file input that is in no document.
 */
export function hookPage(eventName: string, isOn: boolean): void {
  const key = Symbol.for(eventName);
  const undo = Reflect.get(window, key) as (() => void) | undefined;
  undo?.();
  if (!isOn) return;
  const tell = (detail: object): boolean => dispatchEvent(new CustomEvent(eventName, { detail }));
  const undos: (() => void)[] = [];
  const wrap = (
    owner: object,
    name: string,
    around: (run: () => unknown, self: unknown, args: unknown[]) => unknown,
  ): void => {
    const original = Reflect.get(owner, name) as (...args: unknown[]) => unknown;
    const wrapped = new Proxy(original, {
      apply: (target, self, args: unknown[]) =>
        around(() => Reflect.apply(target, self, args), self, args),
    });
    Reflect.set(owner, name, wrapped);
    undos.push(() => Reflect.get(owner, name) === wrapped && Reflect.set(owner, name, original));
  };
  for (const name of ['alert', 'confirm', 'prompt']) {
    wrap(window, name, (run, _self, [message = '']) => {
      const answer = run();
      tell({ dialog: message, accept: answer !== false && answer !== null, text: answer });
      return answer;
    });
  }
  const noteOpening = (run: () => unknown, input: unknown, [event]: unknown[]): unknown => {
    const isClick = !(event instanceof Event) || event.type === 'click';
    if (!isClick || !(input instanceof HTMLInputElement) || input.type !== 'file') return run();
    tell({});
    const onEnd = (): boolean => input.isConnected || tell({ files: input.files?.length ?? 0 });
    for (const type of ['input', 'cancel']) input.addEventListener(type, onEnd, { once: true });
    return run();
  };
  for (const name of ['click', 'showPicker', 'dispatchEvent']) {
    wrap(HTMLInputElement.prototype, name, noteOpening);
  }
  Object.defineProperty(window, key, {
    configurable: true,
    value: () => undos.splice(0).forEach((each) => each()),
  });
}
