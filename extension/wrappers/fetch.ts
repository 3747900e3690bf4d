import { copyOf, describeBody, describeRequest } from './bodies.ts';
import { hold } from './holding.ts';
import { absoluteUrl, wrap } from './wrap.ts';

type FetchArgs = [input: RequestInfo | URL, init?: RequestInit];

/** A wrapper of the page's own, under this one, may expect the shape that it was given. */
const isPlain = (value: unknown): boolean =>
  Boolean(value) && Object.getPrototypeOf(value) === Object.prototype;

/** The same arguments, but safe from what the page does to them while the request is held. */
function frozen([input, init]: FetchArgs, url: string): FetchArgs {
  const place = input instanceof Request ? input : url;
  if (!init) return [place];
  if (init instanceof Request) return [place, init];
  const { headers, body } = init;

  return [
    place,
    {
      ...init,
      headers: isPlain(headers) ? { ...headers } : headers && new Headers(headers),
      body: copyOf(body),
    },
  ];
}

function heldFetch(_self: unknown, args: FetchArgs, original: typeof fetch): Promise<Response> {
  const [input, init] = args;
  const request = input instanceof Request ? input : undefined;
  const method = String(init?.method ?? request?.method ?? 'GET').toUpperCase();
  const url = request?.url ?? absoluteUrl(input);
  const signal = init?.signal ?? request?.signal;
  if (signal?.aborted) return original(...args);
  const held = hold({ transport: 'request', method, url }, () =>
    request && init?.body === undefined ? describeRequest(request) : describeBody(init?.body),
  );
  if (!held) return original(...args);

  const kept = frozen(args, url);
  signal?.addEventListener('abort', () => held.withdraw());
  return held.verdict.then((verdict) => {
    if (verdict === 'refuse') {
      signal?.throwIfAborted();
      throw new TypeError('Failed to fetch');
    }
    return original(...kept).then(
      (response) => {
        held.end(response.status);
        return response;
      },
      (error: unknown) => {
        held.end();
        throw error;
      },
    );
  });
}

export function wrapFetch(): void {
  wrap(window, 'fetch', heldFetch);
  wrap(
    Navigator.prototype,
    'sendBeacon',
    (_self, args: Parameters<Navigator['sendBeacon']>, original: Navigator['sendBeacon']) => {
      const [url, body] = [absoluteUrl(args[0]), args[1]];
      const held = hold({ transport: 'beacon', method: 'POST', url }, () => describeBody(body));
      if (!held) return original(...args);
      const kept = copyOf(body);
      void held.verdict.then((verdict) => verdict !== 'refuse' && original(url, kept));
      return true;
    },
  );
}
