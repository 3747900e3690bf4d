// What the person does in the panel. Nothing that arrives over the bridge leads here.
import type { PanelCommand } from '../../messages/panel.ts';
import { removeRule, revoke, setRules } from '../access/rule-changes.ts';
import { watchAdmitted } from '../calls/enforcement.ts';
import { storage } from '../platform/storage.ts';
import type { Session } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { accessSettings } from '../stores/access-settings.ts';
import { activityLog } from '../stores/activity-log.ts';
import { recipeApprovals } from '../stores/recipe-approvals.ts';
import { setControl, showTab } from '../tabs/control.ts';
import { shareTab, withdrawOffer } from '../tabs/sharing.ts';
import { handBack, releaseTab } from '../tabs/tabs.ts';
import { answerCard } from './card-answers.ts';
import { connection } from './relay-connection.ts';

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
      return accessSettings.setMode(command.mode);
    case 'setAnswersInHost':
      return accessSettings.setAnswersInHost(command.isOn);
    case 'setProfileName':
      return connection.rename(command.name);
    case 'setPairing':
      return connection.pairByCode(command.pairing);
    case 'decideRecipe':
      return recipeApprovals.decide(command.id, command.hash, command.state, command.unattended);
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
