import { covers, type Level, type Mode, type RuleLevel } from '../../../bridge/protocol/access.ts';
import { levelByRules, parseSite, siteMatches } from '../../../bridge/protocol/sites.ts';
import type { Card, Choice, ConfirmCard, PanelCommand, SiteCard } from '../../messages/panel.ts';
import type { Session } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { cards } from './cards.ts';
import { isGranted, refusalOf } from './gate.ts';
import { policy } from './policy.ts';

// What the person does in the panel. Nothing that arrives over the bridge leads here.

function isSettled(card: Card): boolean {
  const session = sessions.find(card.session);
  const { origin } = card;
  if (
    !session ||
    refusalOf(session, { origin, level: card.kind === 'site' ? card.needs : 'act' })
  ) {
    return true;
  }
  return (
    card.kind === 'site' &&
    card.tabs.every((tab) => isGranted(session, { origin, level: card.needs, tab }))
  );
}

/** Taking access away from a site also takes what sessions were given there. */
async function revoke(site: string, kept: RuleLevel | undefined, from: Session[]): Promise<void> {
  for (const session of from) {
    const { record } = session;
    record.grants = record.grants.filter(
      ({ origin, level }) => !siteMatches(site, origin) || covers(kept, level),
    );
    record.waivers = record.waivers.filter(
      ({ origin }) => !siteMatches(site, origin) || covers(kept, 'act'),
    );
    await session.save();
  }
}

async function setRule(site: string, level: RuleLevel): Promise<void> {
  await Promise.all([policy.setRule(site, level), revoke(site, level, sessions.live())]);
}

async function answerSite(
  card: SiteCard,
  session: Session,
  choice: Choice,
  chosen: Level = card.needs,
): Promise<void> {
  const { origin } = card;
  const level = covers(chosen, card.needs) ? chosen : card.needs;
  if (choice === 'deny') return cards.answer(card, false);
  if (choice === 'block') return setRule(origin, 'blocked');
  if (choice === 'always') {
    if (!covers(levelByRules(policy.rules, origin), level)) await policy.setRule(origin, level);
    return;
  }
  const tabs = choice === 'once' ? card.tabs : [undefined];
  session.record.grants.push(...tabs.map((tab) => ({ origin, level, tab })));
  await session.save();
}

async function answerConfirmation(
  card: ConfirmCard,
  session: Session,
  choice: Choice,
): Promise<void> {
  if (choice !== 'session') return cards.answer(card, choice === 'once');
  session.record.waivers.push({ origin: card.origin, consequence: card.consequence });
  cards.remove(({ id }) => id === card.id);
  await session.save();
}

async function answer(cardId: string, choice: Choice, level?: Level): Promise<void> {
  const card = cards.all.find(({ id }) => id === cardId);
  const session = card && sessions.find(card.session);
  if (!card || !session) return;
  if (card.kind === 'site') await answerSite(card, session, choice, level);
  else await answerConfirmation(card, session, choice);
}

async function setMode(mode: Mode): Promise<void> {
  if (mode !== 'unrestricted' || policy.launch) await policy.setMode(mode);
}

async function apply(command: PanelCommand): Promise<void> {
  switch (command.type) {
    case 'answer':
      return answer(command.card, command.choice, command.level);
    case 'setRule':
      return setRule(parseSite(command.site), command.level);
    case 'removeRule':
      await Promise.all([
        policy.removeRule(command.site),
        revoke(command.site, undefined, sessions.live()),
      ]);
      return;
    case 'revokeGrant':
      return revoke(
        command.origin,
        undefined,
        sessions.live().filter(({ record }) => record.name === command.session),
      );
    case 'setStopped':
      return sessions.find(command.session)?.setStopped(command.stopped);
    case 'setMode':
      return setMode(command.mode);
  }
}

export async function decide(command: PanelCommand): Promise<void> {
  await apply(command);
  cards.remove(isSettled);
}
