// Answers the messengers, whose pages hold a change until they hear from here.
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { ChangeMessage, ChangeReply } from '../../messages/changes.ts';
import type { Stores } from '../stores/stores.ts';
import type { HeldRequest } from '../stores/traffic.ts';
import { restartAtNextInput } from '../tabs/holding.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { interrupt } from '../tabs/turns.ts';
import { noteOutcome } from './answers.ts';
import { decide } from './decisions.ts';
import { onOutsideRequest } from './outside.ts';
import { dropPass, issuePass } from './passes.ts';
import { agentTabOf, findTraffic, isPersonsPage, type TrafficScope } from './scope.ts';

/** Chrome stops a worker that leaves a message unanswered for minutes, so the page asks again. */
const REPLY_WITHIN_MS = 20_000;
const GAVE_UP = 'the page gave up on it meanwhile';

type Question = Extract<ChangeMessage, { change: 'ask' }>;

async function answer(
  scope: TrafficScope,
  question: Question,
  sender: string,
): Promise<ChangeReply> {
  const { id, outgoing, isWaiting, isLeaving } = question;
  const { held } = scope.traffic;
  const known = held.get(id);
  if (known) {
    const reply = await Promise.race([known.verdict, sleep(isWaiting ? REPLY_WITHIN_MS : 0)]);
    if (reply) held.delete(id);
    return reply ?? { verdict: 'wait' };
  }
  const loss = (): string | undefined => (held.get(id)?.isLost ? GAVE_UP : undefined);
  const decision = await decide(scope, {
    id,
    outgoing,
    sender,
    isLeaving,
    wasHeld: isWaiting,
    loss,
  });
  if (decision.verdict === 'wait') {
    const verdict: HeldRequest['verdict'] = decision.answer.then(async (isAllowed) => {
      if (loss()) held.delete(id);
      if (isAllowed) await issuePass(scope, id, outgoing, decision.entry);
      return { verdict: isAllowed ? 'send' : 'refuse' };
    });
    held.set(id, { verdict, isLost: false });
  } else if (decision.verdict !== 'refuse') await issuePass(scope, id, outgoing, decision.entry);
  return { verdict: decision.verdict };
}

function withdraw(scope: TrafficScope, id: string): void {
  const held = scope.traffic.held.get(id);
  if (held) held.isLost = true;
  if (!held || scope.traffic.passes.some((pass) => pass.id === id)) dropPass(scope, id);
}

export async function onChangeMessage(
  stores: Stores,
  message: ChangeMessage & { touchedAt: number },
  tabId: number | undefined,
  sender: string,
): Promise<ChangeReply> {
  const scope = findTraffic(stores, tabId);
  if (!scope) {
    // What was held when the person took the page is never sent. What comes after is theirs.
    return {
      verdict: message.change === 'ask' && message.isWaiting ? 'refuse' : 'send',
      isOver: true,
    };
  }
  const { session, traffic } = scope;
  const tab = agentTabOf(scope);
  const isWatched = tab !== undefined && session.mayActIn(tab);
  const isCertain = message.change === 'interrupt';
  if (isCertain && isWatched) void interrupt(scope);
  if (traffic.noteTouch(message.touchedAt, isCertain)) await updateNetworkRules(stores);
  const reply = message.change === 'ask' ? await answer(scope, message, sender) : {};
  if (message.change === 'outside' && tab) {
    reply.isAgents = await onOutsideRequest({ ...scope, tab }, sender, message.request);
  }
  if (message.change === 'touch' && !isPersonsPage(scope) && traffic.isTouched) {
    reply.isPersonsTurn = true;
    restartAtNextInput(traffic);
  }
  if (message.change === 'outcome') noteOutcome(scope, message.id, message.status);
  if (message.change === 'withdraw') withdraw(scope, message.id);

  const isOver =
    !isWatched && isPersonsPage(scope) && traffic.isTouched && traffic.page.refusals.length === 0;
  if (isOver) traffic.state.holding = undefined;
  if (isOver && !agentTabOf(scope)) stores.traffic.remove(traffic.state.tabId);
  return { ...reply, isOver };
}
