import '../messages/zod-setup.ts';
import browser from 'webextension-polyfill';
import type { InputReceipt, SecretsNotice } from '../messages/content.ts';
import type { PanelCommand } from '../messages/panel.ts';
import { cards } from './access/cards.ts';
import { readLaunchPreset, reloadIfStaged } from './callers/installation.ts';
import { openPanel } from './callers/notifications.ts';
import { isPanel, obey, onPanelConnect, publishState } from './callers/panel-ports.ts';
import { calls } from './callers/relay-calls.ts';
import { connection, isIdle } from './callers/relay-connection.ts';
import { addShareMenu, onShareCommand } from './callers/share-commands.ts';
import type { DebuggerEvent } from './debugger/tab-debugger.ts';
import { onDebuggerDetach, onDebuggerEvent } from './events/debugger-events.ts';
import { onPopup } from './events/popups.ts';
import * as tabEvents from './events/tab-events.ts';
import { onArrival } from './input/delivery.ts';
import { forgetCopies } from './observe/html-copies.ts';
import { closeIdleOffscreen } from './platform/offscreen.ts';
import { stateChanges } from './platform/state-changes.ts';
import { storage } from './platform/storage.ts';
import { sessions } from './sessions/sessions.ts';
import { accessSettings } from './stores/access-settings.ts';
import { activityLog } from './stores/activity-log.ts';
import { onDownloadCreated } from './stores/download-claims.ts';
import { recipeApprovals } from './stores/recipe-approvals.ts';
import { loadSessions, sweepSessions } from './tabs/lifecycle.ts';
import { updateNetworkRules } from './tabs/network-rules.ts';
import { loadOffer } from './tabs/sharing.ts';

/** Chrome allows this for an unpacked extension, and stretches it to 30 s for a packed one. */
const WAKE_EVERY_MINUTES = 3 / 60;

async function start(): Promise<void> {
  await storage.load();
  await accessSettings.load(await readLaunchPreset());
  await Promise.all([
    activityLog.load(),
    recipeApprovals.load(),
    loadOffer(),
    cards.load(),
    calls.load(),
    loadSessions(),
    tabEvents.noteActiveTabs(),
    chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true }),
    browser.action.setBadgeBackgroundColor({ color: '#c2410c' }),
    browser.alarms.create('wake', { periodInMinutes: WAKE_EVERY_MINUTES }),
  ]);
  stateChanges.subscribe(publishState);
  publishState();
  stateChanges.subscribe(() => void updateNetworkRules());
  stateChanges.subscribe(() => connection.tellMarkedSites());
  void updateNetworkRules();
  void connection.run();
}

const ready = start();

/** Listeners must be added at once for Chrome to wake the worker, but need the stored state. */
function whenReady<Args extends unknown[]>(
  listener: (...args: Args) => unknown,
): (...args: Args) => void {
  return (...args) => {
    // A tab that closes while its event is handled makes Chrome's calls fail, and that is all.
    ready.then(() => listener(...args)).catch((error: unknown) => console.debug(error));
  };
}

browser.runtime.onStartup.addListener(whenReady(publishState));
browser.runtime.onConnect.addListener((port) => onPanelConnect(port, ready));
browser.runtime.onMessage.addListener((message: unknown, sender: browser.Runtime.MessageSender) => {
  if (isPanel(sender)) return obey(message as PanelCommand, ready);
  const { secrets } = message as Partial<SecretsNotice>;
  if (!secrets) return onArrival(message as InputReceipt);
  for (const value of secrets) sessions.tabById(sender.tab?.id)?.session.noteSecret(value);
});
browser.notifications.onClicked.addListener(openPanel);
browser.alarms.onAlarm.addListener(
  whenReady(() => {
    forgetCopies();
    const gone = connection.countAbsences(
      sessions.live().flatMap(({ record }) => record.owner ?? []),
    );
    return Promise.all([
      sweepSessions((owner) => gone.has(owner)),
      closeIdleOffscreen(),
      connection.followPairing(),
      reloadIfStaged(isIdle),
    ]);
  }),
);

browser.runtime.onInstalled.addListener(whenReady(addShareMenu));
browser.contextMenus.onClicked.addListener(({ menuItemId }, tab) =>
  onShareCommand(menuItemId, tab?.id, ready),
);
browser.commands.onCommand.addListener((command, tab) => onShareCommand(command, tab?.id, ready));
browser.tabs.onReplaced.addListener(whenReady(tabEvents.onReplaced));
browser.tabs.onActivated.addListener(whenReady(tabEvents.onActivated));
browser.tabs.onRemoved.addListener(whenReady(tabEvents.onRemoved));
chrome.tabs.onUpdated.addListener(whenReady(tabEvents.onUpdated));
browser.webNavigation.onCommitted.addListener(whenReady(tabEvents.onCommitted));
browser.webNavigation.onCreatedNavigationTarget.addListener(whenReady(onPopup));
chrome.webNavigation.onErrorOccurred.addListener(whenReady(tabEvents.onErrorOccurred));
chrome.downloads.onCreated.addListener(onDownloadCreated);
chrome.debugger.onDetach.addListener(whenReady(onDebuggerDetach));
chrome.debugger.onEvent.addListener(
  whenReady((source, method, params) =>
    onDebuggerEvent(source, { method, params } as DebuggerEvent),
  ),
);
