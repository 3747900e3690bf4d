import browser from 'webextension-polyfill';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import {
  PANEL_PAGE,
  type PanelCommand,
  type PanelReply,
  type PanelState,
  type SessionSummary,
} from '../../messages/panel.ts';
import { cards } from '../access/cards.ts';
import { storage } from '../platform/storage.ts';
import type { Session } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';
import { accessSettings } from '../stores/access-settings.ts';
import { activityLog } from '../stores/activity-log.ts';
import { recipeApprovals } from '../stores/recipe-approvals.ts';
import { offeredTab } from '../tabs/sharing.ts';
import { drawAttention } from './notifications.ts';
import { decide } from './panel-commands.ts';
import { connection } from './relay-connection.ts';

const STEPS_SHOWN = 3;
const ENTRIES_SHOWN = 50;
const PUBLISH_AFTER_MS = 30;

const ports = new Set<browser.Runtime.Port>();
let published = '';
let isDue = false;

function summaryOf({ record, tabs, control, doing }: Session): SessionSummary {
  return {
    name: record.name,
    label: record.label,
    control,
    tabs: tabs.map(({ id, name, record: { isShared = false } }) => ({
      id,
      name,
      isShared,
      isCurrent: name === record.currentTab,
    })),
    grants: record.grants.map(({ origin, level, tab }) => ({
      origin,
      level,
      once: tab !== undefined,
    })),
    doing,
    steps: activityLog.entries
      .filter(({ session }) => session === record.label)
      .slice(-STEPS_SHOWN)
      .reverse(),
  };
}

function panelState(): PanelState {
  return {
    connection: connection.state,
    cards: cards.all,
    rules: accessSettings.rules,
    ownOrigins: accessSettings.ownOrigins,
    sessions: sessions
      .live()
      .map(summaryOf)
      .filter(
        ({ name, tabs, grants, control }) =>
          tabs.length > 0 ||
          grants.length > 0 ||
          control !== 'running' ||
          cards.all.some((card) => card.session === name),
      ),
    offeredTab: offeredTab(),
    recipes: recipeApprovals.entries,
    activity: activityLog.entries.slice(-ENTRIES_SHOWN).reverse(),
    mode: accessSettings.mode,
    answersInHost: accessSettings.answersInHost,
    profileName: connection.profileName,
    isPairedByCode: connection.isPairedByCode,
    launched: accessSettings.launch !== undefined,
    damaged: accessSettings.damaged,
    setAside: storage.setAsideKeys,
    storageProblem: storage.problem,
  };
}

function publish(): void {
  isDue = false;
  const state = ports.size > 0 ? panelState() : undefined;
  const text = JSON.stringify([state, ports.size, cards.all.map(({ id }) => id)]);
  if (text === published) return;
  published = text;
  for (const port of ports) port.postMessage(state);
  void drawAttention(ports.size > 0);
}

/** Tells each open panel, and the badge, of any change. Those that come together go out as one. */
export function publishState(): void {
  if (!isDue) setTimeout(publish, PUBLISH_AFTER_MS);
  isDue = true;
}

/** A content script can send and connect too, and lives in a page's process. It decides nothing. */
export function isPanel(sender: browser.Runtime.MessageSender | undefined): boolean {
  return sender?.url === browser.runtime.getURL(PANEL_PAGE);
}

export async function obey(command: PanelCommand, ready: Promise<void>): Promise<PanelReply> {
  try {
    await ready;
    await decide(command);
    return {};
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

export function onPanelConnect(port: browser.Runtime.Port, ready: Promise<void>): void {
  if (!isPanel(port.sender)) return port.disconnect();
  ports.add(port);

  port.onDisconnect.addListener(() => {
    ports.delete(port);
    void ready.then(publishState);
  });
  published = '';
  void ready.then(publishState);
}
