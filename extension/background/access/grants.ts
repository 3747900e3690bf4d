import {
  covers,
  type Level,
  type Mode,
  type SiteMode,
  stricterMode,
} from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isInDomains, isLinkLocal, isPrivateHost } from '../../../bridge/protocol/hosts.ts';
import { levelByRules, rulesFor, siteMatches, siteOf } from '../../../bridge/protocol/sites.ts';
import type { Card } from '../../messages/cards.ts';
import type { Session } from '../sessions/session.ts';
import type { Need } from '../sessions/tab-use.ts';
import type { Asker, SessionScope } from './call.ts';
import { askCard, cardBase } from './cards.ts';
import { pendingSensitiveSites, requireCrossing } from './sensitive.ts';

export function modeOf({ stores: { settings }, session }: SessionScope): Mode {
  return stricterMode(settings.mode, session.requestedMode);
}

/** A site's own mode stands in for the browser's, unless that is read-only. Config only tightens it. */
export function modeOn(
  { stores: { settings }, session }: SessionScope,
  origin: string,
): Mode | SiteMode {
  const own = rulesFor(settings.rules, origin).find(({ mode }) => mode)?.mode;
  const chosen = settings.mode === 'read-only' ? settings.mode : (own ?? settings.mode);
  return stricterMode<Mode | SiteMode>(chosen, session.requestedMode);
}

/** Why no card could grant this. */
export function refusalOf(
  scope: SessionScope,
  { origin, level }: Omit<Need, 'tab'>,
): BrowserError | undefined {
  const { settings } = scope.stores;
  const denied = (message: string): BrowserError => new BrowserError('POLICY_DENIED', message);
  if (settings.isProtected(origin)) {
    return denied(`${origin} is DSH or its relay, which no agent may drive.`);
  }
  if (levelByRules(settings.rules, origin) === 'blocked') {
    return denied(`The user has blocked ${origin}.`);
  }
  const { domains, avoids } = settings.launch ?? {};
  if (domains && !isInDomains(domains, origin)) {
    return denied(`${origin} is outside the sign-in profile's domains.`);
  }
  const host = URL.parse(origin)?.hostname ?? '';
  if (avoids && (isLinkLocal(host) || (avoids === 'private' && isPrivateHost(host)))) {
    return denied(`${origin} is a private address (config: allowPrivateHosts).`);
  }
  if (level !== 'read' && modeOn(scope, origin) === 'read-only') {
    return denied('The mode is read-only, so nothing can be clicked, typed or changed.');
  }
  return undefined;
}

function isOverCeiling(session: Session, { level, tab }: Need): boolean {
  return !covers(session.ceilingOf(tab) ?? level, level);
}

export function isGranted(scope: SessionScope, need: Need): boolean {
  const {
    stores: { settings },
    session,
  } = scope;
  if (refusalOf(scope, need) || isOverCeiling(session, need)) return false;
  if (modeOf(scope) === 'unrestricted') return true;
  if (covers(levelByRules(settings.rules, need.origin), need.level)) return true;
  return session.record.grants.some(
    ({ origin, level, tab = need.tab }) =>
      siteMatches(origin, need.origin) && tab === need.tab && covers(level, need.level),
  );
}

/** Whether a request may go there with no question. */
export function mayVisit(scope: SessionScope, origin: string, tab: string): boolean {
  return (
    isGranted(scope, { origin, level: 'read', tab }) &&
    pendingSensitiveSites(scope, origin).length === 0
  );
}

/** The check that never asks. It runs before each input, and before and after each read. */
export function assertGranted(scope: SessionScope, need: Need): void {
  if (isGranted(scope, need)) return;
  throw (
    refusalOf(scope, need) ??
    new BrowserError(
      'POLICY_DENIED',
      `${need.origin} is not granted at the level "${need.level}".`,
      {
        hint: 'Call again: the user will be asked.',
      },
    )
  );
}

export function drivableSite(url: string): string {
  const origin = siteOf(url);
  if (origin) return origin;
  const scheme = URL.parse(url)?.protocol ?? 'unknown';
  throw new BrowserError(
    'POLICY_DENIED',
    `Only http and https pages are driven, not ${scheme} ones.`,
    {
      hint: 'Open an http or https URL.',
    },
  );
}

async function requireGrant(asker: Asker, url: string, need: Need): Promise<void> {
  const { session } = asker;
  const { origin, level, tab } = need;
  while (!isGranted(asker, need)) {
    const refusal = refusalOf(asker, need);
    if (refusal) throw refusal;
    const isForSharedTab = isOverCeiling(session, need);
    const what = `${level === 'read' ? 'opening' : 'acting on'} ${origin}${isForSharedTab ? ' in the tab that they shared' : ''}`;
    const card: Card = {
      ...cardBase(asker),
      kind: 'site',
      origin,
      url,
      needs: level,
      tabs: [tab],
      isForSharedTab,
      afterSites: session.record.sitesRead.filter((site) => site !== origin).slice(-3),
      afterSensitive: pendingSensitiveSites(asker, origin),
    };
    if ((await askCard(asker, card, what)) === false) {
      throw new BrowserError('USER_DENIED', `The user refused ${what}.`);
    }
  }
}

/** Returns once the site is granted, asking the person if no rule decides. */
export async function requireSite(
  asker: Asker,
  url: string,
  level: Level,
  tab: string,
): Promise<void> {
  const origin = drivableSite(url);
  await requireGrant(asker, url, { origin, level, tab });
  if (level !== 'read') await requireCrossing(asker, origin);
}

/** The same before a request goes to the URL, which can carry what the session has read. */
export async function requireVisit(
  asker: Asker,
  url: string,
  level: Level,
  tab: string,
): Promise<void> {
  const origin = drivableSite(url);
  await requireGrant(asker, url, { origin, level, tab });
  await requireCrossing(asker, origin, url);
}
