import {
  covers,
  type Level,
  type Mode,
  type SiteMode,
  stricterMode,
} from '../../../bridge/protocol/access.ts';
import { isInDomains } from '../../../bridge/protocol/domains.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import {
  isLinkLocal,
  isPrivateHost,
  levelByRules,
  rulesFor,
  siteMatches,
  siteOf,
} from '../../../bridge/protocol/sites.ts';
import type { Card } from '../../messages/cards.ts';
import type { Need } from '../sessions/agent-tab.ts';
import type { Session } from '../sessions/session.ts';
import { accessSettings } from '../stores/access-settings.ts';
import type { Asker } from './call.ts';
import { cardBase, cards } from './cards.ts';
import { pendingSensitiveSites, requireCrossing } from './sensitive.ts';

export function modeOf(session: Session): Mode {
  return stricterMode(accessSettings.mode, session.requestedMode);
}

/** A site's own mode stands in for the browser's, unless that is read-only. Config only tightens it. */
export function modeOn(session: Session, origin: string): Mode | SiteMode {
  const own = rulesFor(accessSettings.rules, origin).find(({ mode }) => mode)?.mode;
  const chosen =
    accessSettings.mode === 'read-only' ? accessSettings.mode : (own ?? accessSettings.mode);
  return stricterMode<Mode | SiteMode>(chosen, session.requestedMode);
}

/** Why no card could grant this. */
export function refusalOf(
  session: Session,
  { origin, level }: Omit<Need, 'tab'>,
): BrowserError | undefined {
  const denied = (message: string): BrowserError => new BrowserError('POLICY_DENIED', message);
  if (accessSettings.isProtected(origin)) {
    return denied(`${origin} is DSH or its relay, which no agent may drive.`);
  }
  if (levelByRules(accessSettings.rules, origin) === 'blocked') {
    return denied(`The user has blocked ${origin}.`);
  }
  const { domains, avoids } = accessSettings.launch ?? {};
  if (domains && !isInDomains(domains, origin)) {
    return denied(`${origin} is outside the sign-in profile's domains.`);
  }
  const host = URL.parse(origin)?.hostname ?? '';
  if (avoids && (isLinkLocal(host) || (avoids === 'private' && isPrivateHost(host)))) {
    return denied(`${origin} is a private address (config: allowPrivateHosts).`);
  }
  if (level !== 'read' && modeOn(session, origin) === 'read-only') {
    return denied('The mode is read-only, so nothing can be clicked, typed or changed.');
  }
  return undefined;
}

function isOverCeiling(session: Session, { level, tab }: Need): boolean {
  return !covers(session.ceilingOf(tab) ?? level, level);
}

export function isGranted(session: Session, need: Need): boolean {
  if (refusalOf(session, need) || isOverCeiling(session, need)) return false;
  if (modeOf(session) === 'unrestricted') return true;
  if (covers(levelByRules(accessSettings.rules, need.origin), need.level)) return true;
  return session.record.grants.some(
    ({ origin, level, tab = need.tab }) =>
      siteMatches(origin, need.origin) && tab === need.tab && covers(level, need.level),
  );
}

/** Whether a request may go there with no question. */
export function mayVisit(session: Session, origin: string, tab: string): boolean {
  return (
    isGranted(session, { origin, level: 'read', tab }) &&
    pendingSensitiveSites(session, origin).length === 0
  );
}

/** The check that never asks. It runs before each input, and before and after each read. */
export function assertGranted(session: Session, need: Need): void {
  if (isGranted(session, need)) return;
  throw (
    refusalOf(session, need) ??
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
  while (!isGranted(session, need)) {
    const refusal = refusalOf(session, need);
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
      afterSensitive: pendingSensitiveSites(session, origin),
    };
    if ((await cards.ask(card, asker, what)) === false) {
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
