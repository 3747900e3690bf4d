// What the person does in the panel. Nothing that arrives over the bridge leads here.
import type { PanelCommand } from '../../messages/panel.ts';
import { activityLog } from '../activity-log.ts';
import { connection } from '../connection/connection.ts';
import { recipeBook } from '../recipes/book.ts';
import { setControl, showTab } from '../sessions/control.ts';
import type { Session } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { shareTab, withdrawOffer } from '../sessions/sharing.ts';
import { handBack, releaseTab } from '../sessions/tabs.ts';
import { storage } from '../storage.ts';
import { answerCard } from './answers.ts';
import { watchAdmitted } from './enforcement.ts';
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
    case 'deleteSetAside':
      return storage.setAsideKeys.includes(command.key) ? storage.remove(command.key) : undefined;
    case 'clearActivity':
      return activityLog.clear();
    default: {
      const session = sessions.find(command.session);
      if (session) await applyToSession(session, command);
    }
  }
}

export async function decide(command: PanelCommand): Promise<void> {
  const enforce = watchAdmitted();
  await apply(command).finally(enforce);
}
