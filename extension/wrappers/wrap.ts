/** Replaces a method with a proxy, which keeps its name and still prints as native code. */
export function wrap<Self, Args extends unknown[], Result>(
  owner: object,
  name: string,
  replacement: (self: Self, args: Args, original: (...args: Args) => Result) => Result,
): void {
  const method = Reflect.get(owner, name) as (...args: Args) => Result;
  const apply = (_method: unknown, self: Self, args: Args): Result =>
    replacement(self, args, (...given) => Reflect.apply(method, self, given));
  Reflect.set(owner, name, new Proxy(method, { apply }));
}

/** An address that cannot be parsed is left for the browser to refuse. */
export function absoluteUrl(address: unknown): string {
  return URL.parse(String(address), document.baseURI)?.href ?? '';
}

/** It sets no timer that `wrapTimers` would take for the page's. */
export function sleep(delayMs: number): Promise<unknown> {
  return new Promise((resolve) => AbortSignal.timeout(delayMs).addEventListener('abort', resolve));
}
