// What the person does in the panel. Nothing that arrives over the bridge leads here.
import type { PanelCommand, RecipeCommand } from '../../messages/panel.ts';
import type { SessionScope } from '../access/call.ts';
import { setKind } from '../access/kinds.ts';
import { removeRule, restoreRule, revoke, setRules } from '../access/rule-changes.ts';
import { watchAdmitted } from '../calls/enforcement.ts';
import type { Stores } from '../stores/stores.ts';
import { setControl, showTab } from '../tabs/control.ts';
import { shareTab } from '../tabs/sharing.ts';
import { handBack } from '../tabs/tabs.ts';
import { answerCard } from './card-answers.ts';
import type { RecipeCommands } from './recipe-commands.ts';
import type { RelayConnection } from './relay-connection.ts';

type SessionCommand = Extract<PanelCommand, { session: string }>;

async function applyToSession(scope: SessionScope, command: SessionCommand): Promise<void> {
  const { session } = scope;
  switch (command.type) {
    case 'revokeGrant':
      return revoke(command.origin, undefined, [session]);
    case 'revokeWaiver':
      session.record.waivers = session.record.waivers.filter(
        ({ origin, consequence }) =>
          origin !== command.origin || consequence !== command.consequence,
      );
      return session.save();
    case 'setControl':
      if (command.control === 'takenOver') await showTab(session.currentTab);
      return setControl(scope, command.control);
    case 'showTab':
      return showTab(session.tab(command.tab));
    case 'takeBack':
      return handBack({ ...scope, tab: session.tab(command.tab) }, 'keep');
  }
}

async function apply(
  stores: Stores,
  connection: RelayConnection,
  command: Exclude<PanelCommand, RecipeCommand>,
): Promise<void> {
  const { storage, settings, sessions, offer, tasks, decisions } = stores;
  switch (command.type) {
    case 'answer':
      return answerCard(stores, command);
    case 'setRules':
      return setRules(stores, command.rules);
    case 'removeRule':
      return removeRule(stores, command.site);
    case 'restoreRule':
      return restoreRule(stores, command.site);
    case 'setKind':
      return setKind(stores, command.kind, command.answer);
    case 'shareTab':
      return shareTab(stores, command.tabId, sessions.find(command.session ?? ''));
    case 'withdrawOffer':
      return offer.withdraw();
    case 'setMode':
      if (command.mode !== settings.mode) decisions.add({ deed: 'mode', subject: command.mode });
      return settings.setMode(command.mode);
    case 'setAnswersInHost':
      if (command.isOn !== settings.answersInHost) {
        decisions.add({ deed: command.isOn ? 'hostAnswers' : 'noHostAnswers' });
      }
      return settings.setAnswersInHost(command.isOn);
    case 'setProfileName':
      return connection.rename(command.name);
    case 'setPairing':
      return connection.pairByCode(command.pairing);
    case 'deleteSetAside':
      return storage.setAsideKeys.includes(command.key) ? storage.remove(command.key) : undefined;
    case 'deleteTasks':
      return tasks.remove(({ id }) => command.ids.includes(id));
    case 'clearDecisions':
      return decisions.clear();
    case 'dropQuote':
      return stores.panel.update({ quote: undefined });
    default: {
      const session = sessions.find(command.session);
      if (session) await applyToSession({ stores, session }, command);
    }
  }
}

export async function decide(
  stores: Stores,
  connection: RelayConnection,
  recipes: RecipeCommands,
  command: PanelCommand,
): Promise<void> {
  if (recipes.takes(command)) return recipes.apply(command);
  const enforce = watchAdmitted(stores);
  await apply(stores, connection, command).finally(enforce);
}
