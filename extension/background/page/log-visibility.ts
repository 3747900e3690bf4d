import type { Level } from '../../../bridge/protocol/access.ts';
import type { Observation } from '../../../bridge/protocol/results.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { isGranted, refusalOf } from '../access/grants.ts';
import { hasFailed, type LoggedRequest } from '../sessions/request-log.ts';
import { ignoreStale, readableFrames } from './frames.ts';
import type { ReadablePage } from './page.ts';

/** A missing picture or tracker is no sign that an action went wrong. */
const TELLING_TYPES = new Set(['xhr', 'fetch', 'document', 'script']);

interface Logged {
  origins: (string | undefined)[];
}

/** Judged by the grants of now, since one may have been taken away. */
export function grantedAmong<T extends Logged>(
  page: ReadablePage,
  items: T[],
  level: Level = 'read',
): T[] {
  const verdicts = new Map<string | undefined, boolean>();
  const isOpen = (origin: string | undefined): boolean => {
    if (!verdicts.has(origin)) {
      verdicts.set(
        origin,
        origin !== undefined && isGranted(page, { origin, level, tab: page.tab.name }),
      );
    }
    return verdicts.get(origin) === true;
  };
  return items.filter(({ origins }) => origins.every(isOpen));
}

/** The page could send a request to any site. Its answer is shown only if the agent, or the page, may read it. */
export function mayShowAnswer(page: ReadablePage, entry: LoggedRequest, level: Level): boolean {
  const { url, method, error, origins, requestHeaders, responseHeaders } = entry;
  const need = { origin: siteOf(url) ?? '', level, tab: page.tab.name };
  if (isGranted(page, need)) return true;
  if (error || refusalOf(page, { ...need, level: 'read' })) return false;
  const sharedWith = responseHeaders?.['access-control-allow-origin'];
  return (
    sharedWith === origins[0] ||
    (sharedWith === '*' && method === 'GET' && requestHeaders?.origin !== undefined)
  );
}

/** Learns the values of secret fields, and notes whose data is about to be shown. */
export async function prepareToShow(page: ReadablePage, items: Logged[]): Promise<void> {
  const { session, tab } = page;
  for (const { origins } of items) if (origins[0]) session.noteRead(origins[0]);
  if (tab.activity.dialog) return;
  const asking = (await readableFrames(page)).map((frame) =>
    ignoreStale(frame.ask('secretValues', {})),
  );
  for (const value of (await Promise.all(asking)).flat()) session.secrets.add(value ?? '');
}

export function problemsOf(page: ReadablePage): Observation['problems'] {
  const { console, requests, actedAt } = page.tab.recorder;
  const allErrors = grantedAmong(
    page,
    console.ring.items.filter(({ level }) => level === 'error'),
  ).map(({ at, text }) => ({ at, key: text.split('\n')[0] }));
  const allFailures = grantedAmong(
    page,
    requests.ring.items.filter((each) => TELLING_TYPES.has(each.type) && hasFailed(each)),
  ).map(({ startedAt, id, type, url }) => ({ at: startedAt, key: type === 'script' ? url : id }));
  // What goes wrong at every load of a page says nothing of the action that led there.
  const hasLoaded = requests.ring.items.some(
    ({ type, startedAt }) => type === 'document' && startedAt >= actedAt,
  );
  const countNew = (items: { at: number; key: unknown }[]): number => {
    const known = new Set(
      items.filter(({ at }) => hasLoaded && at < actedAt).map(({ key }) => key),
    );
    return items.filter(({ at, key }) => at >= actedAt && !known.has(key)).length;
  };
  const counts = {
    errors: countNew(allErrors),
    failedRequests: countNew(allFailures),
  };
  return counts.errors + counts.failedRequests > 0 ? counts : undefined;
}
