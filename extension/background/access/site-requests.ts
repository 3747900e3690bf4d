import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import { parseSite } from '../../../bridge/protocol/sites.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import type { Card } from '../../messages/cards.ts';
import type { Call } from '../call.ts';
import { cardBase, cards } from './cards.ts';
import { confirmAddress } from './confirmations.ts';
import { isGranted, modeOf, refusalOf, drivableSite, requireVisit } from './gate.ts';

export async function requestSites(
  args: OperationArgs<'session.request'>,
  call: Call,
): Promise<OperationResult<'session.request'>> {
  const { session } = call;
  const level: Level = args.level ?? (modeOf(session) === 'read-only' ? 'read' : 'act');
  const wanted = [...new Set(args.sites.map(parseSite))];
  // A pattern is judged as one more subdomain, which only a rule as wide as itself covers.
  const standing = (): OperationResult<'session.request'>['sites'] =>
    wanted.map((site) => ({
      site,
      level,
      granted: isGranted(session, { origin: site, level, tab: '' }),
      refusal: refusalOf(session, { origin: site, level })?.message,
    }));

  const open = standing().filter(({ granted, refusal }) => !granted && !refusal);
  if (open.length > 0) {
    const sites = open.map(({ site }) => site);
    const card: Card = {
      ...cardBase(call),
      kind: 'access',
      sites,
      needs: level,
      reason: collapse(args.reason),
    };
    if ((await cards.ask(card, call, 'these sites')) === false) {
      throw new BrowserError('USER_DENIED', `The user refused ${sites.join(', ')}.`);
    }
  }
  const sites = standing();
  return { status: sites.every(({ granted }) => granted) ? 'complete' : 'partial', sites };
}

/** No tab has this name, so "Once" holds for this call alone. */
const ELSEWHERE = 'elsewhere';

export async function requireVisits(
  { urls }: OperationArgs<'session.visit'>,
  call: Call,
): Promise<Record<string, never>> {
  const { session } = call;
  for (const url of urls) {
    await requireVisit(call, url, 'read', ELSEWHERE);
    await confirmAddress(call, url, ELSEWHERE);
  }
  for (const url of urls) session.noteRead(drivableSite(url));
  session.record.grants = session.record.grants.filter(({ tab }) => tab !== ELSEWHERE);
  return {};
}

export async function requirePermit(
  { permit, details }: OperationArgs<'session.permit'>,
  call: Call,
): Promise<Record<string, never>> {
  const mode = modeOf(call.session);
  if (mode === 'read-only') throw new BrowserError('POLICY_DENIED', 'The mode is read-only.');
  const card: Card = { ...cardBase(call), kind: 'permit', permit, details };
  if (mode === 'unrestricted' || (await cards.ask(card, call, 'this'))) return {};
  throw new BrowserError('USER_DENIED', 'The user did not allow it.');
}
