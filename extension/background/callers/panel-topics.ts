import type { Changes } from '../../../bridge/protocol/waiting.ts';
import type { SessionSummary, Topic, Topics } from '../../messages/panel.ts';
import { summaryOfTask } from '../../messages/tasks.ts';
import type { Recorder } from '../recording/recorder.ts';
import type { Session } from '../sessions/session.ts';
import type { Stores } from '../stores/stores.ts';
import type { RelayConnection } from './relay-connection.ts';

const STEPS_SHOWN = 3;

export type TopicSources = {
  [T in Topic]: {
    /** The value can have changed only when one of these has. */
    changes: Changes[];
    read(): Topics[T];
  };
};

function summaryOf({ tasks }: Stores, session: Session): SessionSummary {
  const { record, tabs, control, doing, isBusy } = session;
  return {
    name: record.name,
    label: record.label,
    control,
    chat: record.chat,
    isInterrupted: record.isInterrupted,
    isAtWork: record.isInTurn === true || (isBusy && doing !== undefined),
    isResting: record.isInTurn === false,
    tabs: tabs.map(({ id, name, record: { isShared = false } }) => ({
      id,
      name,
      isShared,
      isCurrent: name === record.currentTab,
    })),
    leftTabs: record.leftTabs.map(({ id }) => id),
    grants: record.grants.map(({ origin, level, tab }) => ({
      origin,
      level,
      once: tab !== undefined,
    })),
    kinds: record.kinds,
    waivers: record.waivers,
    doing,
    steps: tasks.latestOf(session)?.steps.slice(-STEPS_SHOWN).reverse() ?? [],
  };
}

export function topicSources(
  stores: Stores,
  connection: RelayConnection,
  recorder: Recorder,
): TopicSources {
  const { storage, settings, cards, sessions, offer, recipeApprovals, tasks, decisions, panel } =
    stores;
  const isWorthShowing = ({
    name,
    tabs,
    grants,
    kinds,
    waivers,
    control,
  }: SessionSummary): boolean =>
    [tabs, grants, kinds, waivers].some(({ length }) => length > 0) ||
    control !== 'running' ||
    cards.all.some((card) => card.session === name);
  return {
    status: {
      changes: [connection.changes, storage.changes, tasks.changes, decisions.changes],
      read: () => ({
        connection: connection.state,
        profileName: connection.profileName,
        isPairedByCode: connection.isPairedByCode,
        port: connection.port,
        isNew: decisions.entries.length === 0 && tasks.all.length === 0,
        setAside: storage.setAsideKeys,
        storageProblem: storage.problem,
      }),
    },
    access: {
      changes: [settings.changes, stores.kinds.changes],
      read: () => {
        const { rules, ownOrigins, mode, answersInHost, launch, damaged } = settings;
        return {
          rules,
          kinds: stores.kinds.all,
          ownOrigins,
          mode,
          answersInHost,
          launched: launch !== undefined,
          damaged,
        };
      },
    },
    cards: { changes: [cards.changes], read: () => cards.all },
    sessions: {
      changes: [sessions.changes, cards.changes, tasks.changes],
      read: () => ({
        sessions: sessions
          .live()
          .map((session) => summaryOf(stores, session))
          .filter(isWorthShowing),
        offeredTab: offer.current?.tabId,
      }),
    },
    recipes: { changes: [recipeApprovals.changes], read: () => recipeApprovals.entries },
    recording: { changes: [recorder.changes], read: () => recorder.state ?? null },
    drafts: {
      changes: [stores.drafts.changes],
      read: () => stores.drafts.all.sort((a, b) => b.createdAt - a.createdAt),
    },
    schedules: { changes: [stores.schedules.changes], read: () => stores.schedules.all },
    wantedRun: { changes: [panel.changes], read: () => panel.wantedRun ?? null },
    runs: {
      changes: [stores.runs.changes],
      read: () => stores.runs.all.sort((a, b) => b.startedAt - a.startedAt),
    },
    tasks: { changes: [tasks.changes], read: () => tasks.all.map(summaryOfTask).reverse() },
    decisions: { changes: [decisions.changes], read: () => decisions.entries.toReversed() },
    chatHosts: { changes: [connection.chatHosts.changes], read: () => connection.chatHosts.all },
    quote: { changes: [panel.changes], read: () => panel.quote ?? null },
  };
}
