// A sign-in as Playwright saves it. This works over the pipe, which only a launched browser has.
import { z } from 'zod';
import { isInDomains } from '../protocol/hosts.ts';
import type { BrowserProcess } from './browser-process.ts';

const cookieSchema = z.looseObject({
  name: z.string(),
  value: z.string(),
  domain: z.string().min(1),
  path: z.string().default('/'),
  expires: z.number().default(-1),
  httpOnly: z.boolean().optional(),
  secure: z.boolean().optional(),
  sameSite: z.enum(['Strict', 'Lax', 'None']).optional(),
});
type Cookie = z.infer<typeof cookieSchema>;

const itemsSchema = z.array(z.object({ name: z.string(), value: z.string() }));

export const storageStateSchema = z.looseObject({
  cookies: z.array(cookieSchema),
  origins: z
    .array(
      z.looseObject({
        origin: z.url({ protocol: /^https?$/ }),
        localStorage: itemsSchema.default([]),
      }),
    )
    .default([]),
});
export type StorageState = z.infer<typeof storageStateSchema>;

const isWithin = (domains: string[], { domain }: Cookie): boolean =>
  isInDomains(domains, `http://${domain.replace(/^\./, '')}`);

/** One that is for a wider domain is narrowed, so that it reaches no other of its subdomains. */
function cookiesFor(domains: string[], cookie: Cookie): Cookie[] {
  if (isWithin(domains, cookie)) return [cookie];
  const inside = domains.filter(
    (domain) => cookie.domain.startsWith('.') && domain.endsWith(cookie.domain.toLowerCase()),
  );
  return inside.map((domain) => ({ ...cookie, domain: `.${domain}` }));
}

/** Runs an expression on a blank page of the origin. No request reaches the site. */
async function inOrigin(
  browser: BrowserProcess,
  origin: string,
  expression: string,
): Promise<unknown> {
  const { targetId } = await browser.send<{ targetId: string }>('Target.createTarget', {
    url: 'about:blank',
    background: true,
  });
  const { sessionId } = await browser.send<{ sessionId: string }>('Target.attachToTarget', {
    targetId,
    flatten: true,
  });
  browser.onEvent = ({ method, params }) => {
    if (method !== 'Fetch.requestPaused') return;
    const answer = {
      requestId: (params as { requestId: string }).requestId,
      responseCode: 200,
      responseHeaders: [{ name: 'content-type', value: 'text/html' }],
      body: btoa('<p>'),
    };
    browser.send('Fetch.fulfillRequest', answer, sessionId).catch(() => undefined);
  };
  try {
    await browser.send('Network.enable', {}, sessionId);
    await browser.send('Network.setBypassServiceWorker', { bypass: true }, sessionId);
    await browser.send('Fetch.enable', {}, sessionId);
    await browser.send('Page.navigate', { url: origin }, sessionId);
    const { result, exceptionDetails } = await browser.send<{
      result: { value: unknown };
      exceptionDetails?: object;
    }>('Runtime.evaluate', { expression, returnByValue: true }, sessionId);
    if (exceptionDetails) throw new Error(`the local storage of ${origin} could not be used`);
    return result.value;
  } finally {
    await browser.send('Target.closeTarget', { targetId });
  }
}

export async function loadState(
  browser: BrowserProcess,
  state: StorageState,
  domains: string[],
): Promise<void> {
  const cookies = state.cookies
    .flatMap((cookie) => cookiesFor(domains, cookie))
    .map(({ name, value, domain, path, expires, httpOnly, secure, sameSite }) => ({
      name,
      value,
      domain,
      path,
      httpOnly,
      secure,
      // Chrome drops a cookie that says "None" and is not secure.
      sameSite: sameSite === 'None' && !secure ? undefined : sameSite,
      expires: expires < 0 ? undefined : expires,
    }));
  await browser.send('Storage.setCookies', { cookies });
  for (const { origin, localStorage } of state.origins) {
    if (!isInDomains(domains, origin) || localStorage.length === 0) continue;
    await inOrigin(
      browser,
      origin,
      `for (const { name, value } of ${JSON.stringify(localStorage)}) localStorage.setItem(name, value)`,
    );
  }
}

const isSame = (a: Cookie, b: Cookie): boolean =>
  a.name === b.name && a.domain === b.domain && a.path === b.path;

/** The cookies for the file. One that was narrowed goes back under its wider domain. */
async function updatedCookies(
  browser: BrowserProcess,
  loaded: Cookie[],
  domains: string[],
): Promise<Cookie[]> {
  const { cookies } = await browser.send<{ cookies: Cookie[] }>('Storage.getCookies');
  const current = cookies
    .filter((cookie) => cookiesFor(domains, cookie).length > 0)
    .map(({ name, value, domain, path, expires, httpOnly, secure, sameSite = 'Lax' }): Cookie => ({
      name,
      value,
      domain,
      path,
      expires,
      httpOnly,
      secure,
      sameSite,
    }));
  const others = loaded.filter((cookie) => !isWithin(domains, cookie));
  const isRefreshed = (cookie: Cookie): boolean => current.some((each) => isSame(each, cookie));
  const copiesOf = (wide: Cookie[]): Cookie[] => {
    const narrowed = wide.flatMap((cookie) => cookiesFor(domains, cookie));
    return current.filter((each) =>
      narrowed.some((copy) => isSame(copy, each) && copy.value === each.value),
    );
  };
  // Or the site would get the old value beside the new one.
  const outdated = copiesOf(others.filter(isRefreshed)).map((cookie) => ({
    ...cookie,
    expires: 1,
  }));
  if (outdated.length > 0) await browser.send('Storage.setCookies', { cookies: outdated });
  const copies = copiesOf(others);
  return [
    ...others.filter((cookie) => !isRefreshed(cookie)),
    ...current.filter((cookie) => !copies.includes(cookie)),
  ];
}

/** What is not of the domains stays as it was. */
export async function updatedState(
  browser: BrowserProcess,
  state: StorageState,
  domains: string[],
): Promise<StorageState> {
  const cookies = await updatedCookies(browser, state.cookies, domains);
  const origins: StorageState['origins'] = [];
  for (const entry of state.origins) {
    const reading = 'Object.entries(localStorage).map(([name, value]) => ({ name, value }))';
    origins.push(
      isInDomains(domains, entry.origin)
        ? {
            ...entry,
            localStorage: itemsSchema.parse(await inOrigin(browser, entry.origin, reading)),
          }
        : entry,
    );
  }
  return { ...state, cookies, origins };
}
