// What an answer to each kind of card brings about.
import { covers, type Level } from '../../../bridge/protocol/access.ts';
import type { HostAnswerMessage } from '../../../bridge/protocol/messages.ts';
import { levelByRules } from '../../../bridge/protocol/sites.ts';
import type { AccessCard, Card, CardAnswer, ConfirmCard, SiteCard } from '../../messages/cards.ts';
import { cards } from '../access/cards.ts';
import { hostQuestionFor } from '../access/host-questions.ts';
import { setLevel } from '../access/rule-changes.ts';
import { allowCrossing } from '../access/sensitive.ts';
import { isSettled } from '../access/settled-cards.ts';
import type { Session } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { accessSettings } from '../stores/access-settings.ts';
import { activityLog } from '../stores/activity-log.ts';
import { setControl } from '../tabs/control.ts';
import { shareTab } from '../tabs/sharing.ts';

async function grantAlways(sites: string[], level: Level): Promise<void> {
  // A site may have been blocked since its card went up.
  const lacking = sites.filter((site) => {
    const standing = levelByRules(accessSettings.rules, site);
    return standing !== 'blocked' && !covers(standing, level);
  });
  await setLevel(lacking, level);
}

async function answerSite(card: SiteCard, session: Session, answer: CardAnswer): Promise<void> {
  const { origin, needs } = card;
  const { choice, level: chosen = needs } = answer;
  const level = covers(chosen, needs) ? chosen : needs;
  if (choice === 'block') return setLevel([origin], 'blocked');
  allowCrossing(session, card.afterSensitive, origin);
  if (card.isForSharedTab) {
    for (const tab of session.tabs) if (card.tabs.includes(tab.name)) tab.record.ceiling = needs;
  } else if (choice === 'always') return grantAlways([origin], level);
  const tabs = choice === 'once' || card.isForSharedTab ? card.tabs : [undefined];
  session.record.grants.push(...tabs.map((tab) => ({ origin, level, tab })));
}

async function answerAccess(card: AccessCard, session: Session, answer: CardAnswer): Promise<void> {
  const { needs: level } = card;
  const sites = card.sites.filter((site) => answer.sites?.includes(site) ?? true);
  if (answer.choice === 'always') await grantAlways(sites, level);
  else session.record.grants.push(...sites.map((origin) => ({ origin, level })));
  cards.remove(({ id }) => id === card.id);
}

function answerConfirmation(card: ConfirmCard, session: Session, { choice }: CardAnswer): void {
  if (choice !== 'session') return cards.answer(card, true);
  session.record.waivers.push({ origin: card.origin, consequence: card.consequence });
  cards.remove(({ id }) => id === card.id);
}

async function apply(card: Card, session: Session, answer: CardAnswer): Promise<void> {
  const isNo = answer.choice === 'deny';
  if (card.kind === 'handover') {
    cards.answer(card, !isNo);
    return setControl(session, 'running');
  }
  if (isNo) return cards.answer(card, false);
  if (card.kind === 'permit') return cards.answer(card, true);
  if (card.kind === 'site') return answerSite(card, session, answer);
  if (card.kind === 'access') return answerAccess(card, session, answer);
  if (card.kind === 'confirm') return answerConfirmation(card, session, answer);
  if (answer.tabId !== undefined) await shareTab(answer.tabId, session, answer.level);
}

function subjectOf(card: Card): string | undefined {
  if (card.kind === 'permit') return card.permit;
  if (card.kind === 'access') return card.sites.join(', ');
  return card.kind === 'confirm' && card.element.role !== 'site' ? card.element.name : undefined;
}

export async function answerCard(answer: CardAnswer): Promise<void> {
  const card = cards.all.find(({ id }) => id === answer.card);
  const session = card && sessions.find(card.session);
  if (!card || !session) return;
  activityLog.add(session, {
    deed: ['deny', 'block'].includes(answer.choice) ? 'denied' : 'allowed',
    subject: subjectOf(card),
    place: 'origin' in card ? card.origin : undefined,
  });
  await apply(card, session, answer);
  cards.remove(isSettled);
  await session.save();
}

/** The one answer that arrives over the bridge. It counts only for a card that the host may answer. */
export async function answerFromHost(
  sessionName: string,
  message: HostAnswerMessage,
): Promise<void> {
  const card = cards.all.find(({ id }) => id === message.card);
  if (card?.session !== sessionName || !hostQuestionFor(card)) return;
  if (message.answer === 'unavailable') {
    if (accessSettings.launch?.headless) cards.giveUp(card);
    return;
  }
  const yes = card.kind === 'confirm' ? 'once' : 'session';
  await answerCard({
    card: card.id,
    choice: message.answer === 'yes' ? yes : 'deny',
    level: 'act',
  });
}
