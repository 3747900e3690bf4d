import { covers, type Level, type Mode, stricterMode } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { levelByRules, siteOf } from '../../../bridge/protocol/sites.ts';
import type { Card, ConfirmCard } from '../../messages/panel.ts';
import type { Asker } from '../call.ts';
import type { Session } from '../sessions/session.ts';
import { cards } from './cards.ts';
import { policy } from './policy.ts';

/** A level wanted on a site, by one tab of a session. */
export interface Need {
  origin: string;
  level: Level;
  tab: string;
}

export function modeOf(session: Session): Mode {
  return stricterMode(policy.mode, session.requestedMode);
}

/** Why no card could grant this. */
export function refusalOf(
  session: Session,
  { origin, level }: Omit<Need, 'tab'>,
): BrowserError | undefined {
  const denied = (message: string): BrowserError => new BrowserError('POLICY_DENIED', message);
  if (policy.isProtected(origin)) {
    return denied(`${origin} is DSH or its relay, which no agent may drive.`);
  }
  if (levelByRules(policy.rules, origin) === 'blocked') {
    return denied(`The user has blocked ${origin}.`);
  }
  if (level !== 'read' && modeOf(session) === 'read-only') {
    return denied('The mode is read-only, so nothing can be clicked, typed or changed.');
  }
  return undefined;
}

export function isGranted(session: Session, need: Need): boolean {
  if (refusalOf(session, need)) return false;
  if (modeOf(session) === 'unrestricted') return true;
  if (covers(levelByRules(policy.rules, need.origin), need.level)) return true;
  return session.record.grants.some(
    ({ origin, level, tab = need.tab }) =>
      origin === need.origin && tab === need.tab && covers(level, need.level),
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

function cardBase(
  { session }: Asker,
  origin: string,
): Pick<Card, 'id' | 'session' | 'sessionLabel' | 'origin' | 'createdAt'> {
  const { name, label } = session.record;
  return {
    id: crypto.randomUUID(),
    session: name,
    sessionLabel: label,
    origin,
    createdAt: Date.now(),
  };
}

/** Returns once the site is granted, asking the person if no rule decides. */
export async function requireSite(
  asker: Asker,
  url: string,
  level: Level,
  tab: string,
): Promise<void> {
  const need = { origin: drivableSite(url), level, tab };
  while (!isGranted(asker.session, need)) {
    const refusal = refusalOf(asker.session, need);
    if (refusal) throw refusal;
    const what = `${level === 'read' ? 'opening' : 'acting on'} ${need.origin}`;
    const card: Card = {
      ...cardBase(asker, need.origin),
      kind: 'site',
      url,
      needs: level,
      tabs: [tab],
    };
    if ((await cards.ask(card, asker, what)) === false) {
      throw new BrowserError('USER_DENIED', `The user refused ${what}.`);
    }
  }
}

export type Confirmation = Pick<
  ConfirmCard,
  'origin' | 'consequence' | 'verb' | 'key' | 'element' | 'fields' | 'binding'
>;

/** Where an operation asks before a consequential action. Returns whether it had to. */
export async function requireConfirmation(
  asker: Asker,
  confirmation: Confirmation,
): Promise<boolean> {
  const { session } = asker;
  const { origin, consequence } = confirmation;
  const isWaived = (): boolean =>
    (modeOf(session) === 'autonomous' && consequence !== 'upload') ||
    modeOf(session) === 'unrestricted' ||
    session.record.waivers.some(
      (waiver) => waiver.origin === origin && waiver.consequence === consequence,
    );
  if (isWaived()) return false;

  const what = `a consequential action (${consequence}) on ${origin}`;
  const allowed = await cards.ask(
    { ...cardBase(asker, origin), kind: 'confirm', ...confirmation },
    asker,
    what,
  );
  if (allowed || isWaived()) return true;
  if (allowed === false) throw new BrowserError('USER_DENIED', `The user refused ${what}.`);
  throw (
    refusalOf(session, { origin, level: 'act' }) ??
    new BrowserError(
      'TARGET_STALE',
      'The page or its grant changed while the user was being asked. Nothing was done.',
    )
  );
}
