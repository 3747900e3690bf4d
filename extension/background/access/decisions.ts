// What the person does in the panel. Nothing that arrives over the bridge leads here.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { PanelCommand } from '../../messages/panel.ts';
import { activityLog } from '../activity-log.ts';
import { connection } from '../connection/connection.ts';
import { recipeBook } from '../recipes/book.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { setControl, showTab } from '../sessions/control.ts';
import type { Session } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { shareTab, withdrawOffer } from '../sessions/sharing.ts';
import { handBack, releaseTab } from '../sessions/tabs.ts';
import { answerCard, isSettled } from './answers.ts';
import { cards } from './cards.ts';
import { isGranted, refusalOf } from './gate.ts';
import { policy } from './policy.ts';
import { removeRule, revoke, setRules } from './rule-changes.ts';

type SessionCommand = Extract<PanelCommand, { session: string }>;

async function applyToSession(session: Session, command: SessionCommand): Promise<void> {
  switch (command.type) {
    case 'revokeGrant':
      return revoke(command.origin, undefined, [session]);
    case 'setControl':
      if (command.control === 'takenOver') await showTab(session.currentTab);
      return setControl(session, command.control);
    case 'showTab':
      return showTab(session.tab(command.tab));
    case 'takeBack': {
      const tab = session.tab(command.tab);
      await releaseTab(tab);
      return handBack(tab, 'keep');
    }
  }
}

async function apply(command: PanelCommand): Promise<void> {
  switch (command.type) {
    case 'answer':
      return answerCard(command);
    case 'setRules':
      return setRules(command.rules);
    case 'removeRule':
      return removeRule(command.site);
    case 'shareTab':
      return shareTab(command.tabId, sessions.find(command.session ?? ''));
    case 'withdrawOffer':
      return withdrawOffer();
    case 'setMode':
      return policy.setMode(command.mode);
    case 'setAnswersInHost':
      return policy.setAnswersInHost(command.isOn);
    case 'setProfileName':
      return connection.rename(command.name);
    case 'setPairing':
      return connection.pairByCode(command.pairing);
    case 'decideRecipe':
      return recipeBook.decide(command.id, command.hash, command.state, command.unattended);
    case 'clearActivity':
      return activityLog.clear();
    default: {
      const session = sessions.find(command.session);
      if (session) await applyToSession(session, command);
    }
  }
}

function isAdmitted({ session, activeCall, admittedFor }: AgentTab): boolean {
  return activeCall !== undefined && admittedFor !== undefined && isGranted(session, admittedFor);
}

export async function decide(command: PanelCommand): Promise<void> {
  const admitted = sessions.live().flatMap(({ tabs }) => tabs.filter(isAdmitted));
  const needs = admitted.map(({ admittedFor }) => admittedFor);
  await apply(command);
  cards.remove(isSettled);
  // A call that only waits would not meet the gate again for a long time.
  for (const [index, { session, activeCall }] of admitted.entries()) {
    const need = needs[index];
    if (!need || !activeCall || isGranted(session, need)) continue;
    const revoked = new BrowserError('POLICY_DENIED', `The user has taken ${need.origin} away.`);
    session.interrupt(refusalOf(session, need) ?? revoked);
  }
}
