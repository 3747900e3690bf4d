// What an answer to each kind of card brings about.
import { covers, type Level } from '../../../bridge/protocol/access.ts';
import type { HostAnswerMessage } from '../../../bridge/protocol/messages.ts';
import { levelByRules } from '../../../bridge/protocol/sites.ts';
import {
  type AccessCard,
  type Card,
  type CardAnswer,
  type ConfirmCard,
  isWaivable,
  type SiteCard,
} from '../../messages/cards.ts';
import type { SessionScope } from '../access/call.ts';
import { hostQuestionFor } from '../access/host-questions.ts';
import { allowKind } from '../access/kinds.ts';
import { relax, setLevel } from '../access/rule-changes.ts';
import { allowCrossing } from '../access/sensitive.ts';
import { isSettled } from '../access/settled-cards.ts';
import type { Stores } from '../stores/stores.ts';
import { setControl } from '../tabs/control.ts';
import { endInterruption } from '../tabs/turns.ts';
import { shareTab } from '../tabs/sharing.ts';

async function grantAlways(stores: Stores, sites: string[], level: Level): Promise<void> {
  // A site may have been blocked since its card went up.
  const lacking = sites.filter((site) => {
    const standing = levelByRules(stores.settings.rules, site);
    return standing !== 'blocked' && !covers(standing, level);
  });
  await setLevel(stores, lacking, level);
}

async function answerSite(
  { stores, session }: SessionScope,
  card: SiteCard,
  answer: CardAnswer,
): Promise<void> {
  const { origin, needs } = card;
  const { choice, level: chosen = needs } = answer;
  const level = covers(chosen, needs) ? chosen : needs;
  if (choice === 'block') return setLevel(stores, [origin], 'blocked');
  allowCrossing(session, card.afterSensitive, origin);
  if (card.isForSharedTab) {
    for (const tab of session.tabs) if (card.tabs.includes(tab.name)) tab.record.ceiling = needs;
  } else if (choice === 'always') return grantAlways(stores, [origin], level);
  const tabs = choice === 'once' || card.isForSharedTab ? card.tabs : [undefined];
  session.record.grants.push(...tabs.map((tab) => ({ origin, level, tab })));
}

async function answerAccess(
  { stores, session }: SessionScope,
  card: AccessCard,
  answer: CardAnswer,
): Promise<void> {
  const { needs: level } = card;
  const sites = card.sites.filter((site) => answer.sites?.includes(site) ?? true);
  if (answer.choice === 'always') await grantAlways(stores, sites, level);
  else session.record.grants.push(...sites.map((origin) => ({ origin, level })));
  stores.cards.remove(({ id }) => id === card.id);
}

async function answerConfirmation(
  scope: SessionScope,
  card: ConfirmCard,
  { choice }: CardAnswer,
): Promise<void> {
  const { stores, session } = scope;
  const { origin, consequence, change } = card;
  if (choice === 'session' && isWaivable(consequence)) {
    session.record.waivers.push({ origin, consequence });
    return stores.cards.remove(({ id }) => id === card.id);
  }
  const isOffered = change?.offers.includes(choice) === true;
  // Before the answer, so that whoever waits for it finds the rule too.
  const keeping =
    isOffered &&
    (choice === 'session' || choice === 'always'
      ? allowKind(scope, change.kind, choice)
      : relax(stores, origin));
  stores.cards.answer(card, true);
  await keeping;
}

async function apply(scope: SessionScope, card: Card, answer: CardAnswer): Promise<void> {
  const { stores, session } = scope;
  const isNo = answer.choice === 'deny';
  if (card.kind === 'handover') {
    stores.cards.answer(card, !isNo);
    return setControl(scope, 'running');
  }
  if (isNo) return stores.cards.answer(card, false);
  if (card.kind === 'permit') return stores.cards.answer(card, true);
  if (card.kind === 'site') return answerSite(scope, card, answer);
  if (card.kind === 'access') return answerAccess(scope, card, answer);
  if (card.kind === 'confirm') return answerConfirmation(scope, card, answer);
  if (answer.tabId !== undefined) await shareTab(stores, answer.tabId, session, answer.level);
}

function subjectOf(card: Card): string | undefined {
  if (card.kind === 'permit') return card.permit;
  if (card.kind === 'access') return card.sites.join(', ');
  return card.kind === 'confirm' && card.element.role !== 'site' ? card.element.name : undefined;
}

export async function answerCard(
  stores: Stores,
  answer: CardAnswer,
  place: 'card' | 'host' = 'card',
): Promise<void> {
  const card = stores.cards.all.find(({ id }) => id === answer.card);
  const session = card && stores.sessions.find(card.session);
  if (!card || !session) return;
  stores.tasks.addStep(session, {
    deed: ['deny', 'block'].includes(answer.choice) ? 'denied' : 'allowed',
    subject: subjectOf(card),
    place: 'origin' in card ? card.origin : undefined,
  });
  session.record.answeredIn = place;
  await apply({ stores, session }, card, answer);
  // Whoever looks a form over before they answer does not mean to hold it up.
  await endInterruption({ stores, session });
  stores.cards.remove((each) => isSettled(stores, each));
  await session.save();
}

/** The one answer that arrives over the bridge. It counts only for a card that the host may answer. */
export async function answerFromHost(
  { stores, session }: SessionScope,
  message: HostAnswerMessage,
): Promise<void> {
  const card = stores.cards.all.find(({ id }) => id === message.card);
  if (card?.session !== session.record.name || !hostQuestionFor(stores.settings, card)) return;
  if (message.answer === 'unavailable') {
    if (stores.settings.launch?.headless) stores.cards.giveUp(card);
    return;
  }
  const yes = card.kind === 'confirm' ? 'once' : 'session';
  await answerCard(
    stores,
    {
      card: card.id,
      choice: message.answer === 'yes' ? yes : 'deny',
      level: 'act',
    },
    'host',
  );
}
