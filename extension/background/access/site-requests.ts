import type { Level } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import { parseSite } from '../../../bridge/protocol/sites.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import type { Card } from '../../messages/cards.ts';
import type { Call } from './call.ts';
import { askCard, cardBase } from './cards.ts';
import { isGranted, modeOf, refusalOf } from './grants.ts';

export async function requestSites(
  args: OperationArgs<'session.request'>,
  call: Call,
): Promise<OperationResult<'session.request'>> {
  const level: Level = args.level ?? (modeOf(call) === 'read-only' ? 'read' : 'act');
  const wanted = [...new Set(args.sites.map(parseSite))];
  // A pattern is judged as one more subdomain, which only a rule as wide as itself covers.
  const standing = (): OperationResult<'session.request'>['sites'] =>
    wanted.map((site) => ({
      site,
      level,
      granted: isGranted(call, { origin: site, level, tab: '' }),
      refusal: refusalOf(call, { origin: site, level })?.message,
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
    if ((await askCard(call, card, 'these sites')) === false) {
      throw new BrowserError('USER_DENIED', `The user refused ${sites.join(', ')}.`);
    }
  }
  const sites = standing();
  return { status: sites.every(({ granted }) => granted) ? 'complete' : 'partial', sites };
}
