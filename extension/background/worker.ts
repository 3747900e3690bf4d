import '../messages/zod-setup.ts';
import browser from 'webextension-polyfill';
import { messageOf } from '../../bridge/protocol/errors.ts';
import { readLaunchPreset } from './callers/installation.ts';
import { openPanel } from './callers/notifications.ts';
import { addPageMenu, onMenuClick, onShareCommand } from './callers/page-menu.ts';
import { PanelPorts } from './callers/panel-ports.ts';
import { RecipeCommands } from './callers/recipe-commands.ts';
import { RelayCalls } from './callers/relay-calls.ts';
import { RelayConnection } from './callers/relay-connection.ts';
import { onNotificationClick } from './callers/run-notifications.ts';
import { dispatch } from './calls/dispatch.ts';
import type { DebuggerEvent } from './debugger/tab-debugger.ts';
import { onContentMessage } from './events/content-messages.ts';
import { onDebuggerDetach, onDebuggerEvent } from './events/debugger-events.ts';
import { onPopup } from './events/popups.ts';
import * as tabEvents from './events/tab-events.ts';
import { onNewDocument } from './guard/documents.ts';
import { prepareNewPage } from './page/preparing.ts';
import { IndexedTable } from './platform/indexed-table.ts';
import { NetworkRuleSet } from './platform/network-rule-set.ts';
import { Offscreen } from './platform/offscreen.ts';
import { PageScripts } from './platform/page-scripts.ts';
import type { DownloadItem } from './stores/download-claims.ts';
import { createStores, loadStores, type Stores } from './stores/stores.ts';
import { loadSessions, sweepSessions } from './tabs/lifecycle.ts';
import { updateNetworkRules } from './tabs/network-rules.ts';

/** Chrome allows this for an unpacked extension, and stretches it to 30 s for a packed one. */
const WAKE_EVERY_MINUTES = 3 / 60;

const stores = createStores({
  localArea: browser.storage.local,
  sessionArea: browser.storage.session,
  table: new IndexedTable(),
  offscreen: new Offscreen(),
  networkRules: new NetworkRuleSet(),
  pageScripts: new PageScripts(),
});
const calls = new RelayCalls(stores, (...call) => dispatch(stores, ...call));
const connection = new RelayConnection(stores, calls);
const recipes = new RecipeCommands(stores);
const panels = new PanelPorts(stores, connection, recipes);
connection.hasOwnWork = () => !recipes.isIdle;

async function start(): Promise<void> {
  // Content scripts can read local storage unless told otherwise.
  // eslint-disable-next-line no-restricted-syntax -- The polyfill lacks this method.
  await chrome.storage.local.setAccessLevel({ accessLevel: 'TRUSTED_CONTEXTS' });
  await loadStores(stores, await readLaunchPreset());
  await Promise.all([
    calls.load(),
    loadSessions(stores),
    tabEvents.noteActiveTabs(stores),
    chrome.sidePanel.setPanelBehavior({ openPanelOnActionClick: true }),
    browser.action.setBadgeBackgroundColor({ color: '#c2410c' }),
    browser.alarms.create('wake', { periodInMinutes: WAKE_EVERY_MINUTES }),
  ]);
  await recipes.start().catch((error: unknown) => stores.storage.noteProblem(messageOf(error)));
  panels.start();
  for (const { changes } of [stores.settings, stores.sessions]) {
    changes.subscribe(() => void updateNetworkRules(stores));
  }
  stores.settings.changes.subscribe(() => connection.tellMarkedSites());
  void updateNetworkRules(stores);
  void connection.run();
}

async function tidyUp(): Promise<void> {
  stores.htmlCopies.dropExpired();
  const gone = connection.countAbsences(
    stores.sessions.live().flatMap(({ record }) => record.owner ?? []),
  );
  await Promise.all([
    sweepSessions(stores, (owner) => gone.has(owner)),
    stores.offscreen.closeIfIdle(),
    connection.followPairing(),
    connection.takeUpNewBuild(),
  ]);
}

const ready = start();

/** Listeners must be added at once for Chrome to wake the worker, but need the stored state. */
function whenReady<Args extends unknown[]>(
  listener: (stores: Stores, ...args: Args) => unknown,
): (...args: Args) => void {
  return (...args) => {
    // A tab that closes while its event is handled makes Chrome's calls fail, and that is all.
    ready.then(() => listener(stores, ...args)).catch((error: unknown) => console.debug(error));
  };
}

// Having a listener is what starts the worker with Chrome.
browser.runtime.onStartup.addListener(() => undefined);
browser.runtime.onInstalled.addListener(whenReady(addPageMenu));
browser.runtime.onConnect.addListener((port) => panels.connect(port, ready));
browser.runtime.onMessage.addListener((message: unknown, sender: browser.Runtime.MessageSender) =>
  onContentMessage(stores, recipes.recorder, ready, message, sender),
);
recipes.recorder.listenFromStart(ready);
browser.notifications.onClicked.addListener(openPanel);
browser.notifications.onClicked.addListener(whenReady(onNotificationClick));
browser.alarms.onAlarm.addListener(whenReady(tidyUp));
// At any alarm, since a schedule may have had to wait for another run of its recipe.
browser.alarms.onAlarm.addListener(whenReady(() => recipes.scheduler.tick()));
browser.contextMenus.onClicked.addListener((info, tab) => onMenuClick(stores, info, tab, ready));
browser.commands.onCommand.addListener((command, tab) =>
  onShareCommand(stores, command, tab?.id, ready),
);
browser.tabs.onReplaced.addListener(whenReady(tabEvents.onReplaced));
browser.tabs.onActivated.addListener(whenReady(tabEvents.onActivated));
browser.tabs.onRemoved.addListener(whenReady(tabEvents.onRemoved));
browser.tabs.onUpdated.addListener(whenReady(tabEvents.onUpdated));
browser.webNavigation.onCommitted.addListener(whenReady(onNewDocument));
browser.webNavigation.onCommitted.addListener(whenReady(tabEvents.onCommitted));
browser.webNavigation.onCommitted.addListener(whenReady(prepareNewPage));
browser.webNavigation.onCreatedNavigationTarget.addListener(whenReady(onPopup));
browser.webNavigation.onErrorOccurred.addListener(whenReady(tabEvents.onErrorOccurred));
browser.downloads.onCreated.addListener((item) => stores.downloadClaims.add(item as DownloadItem));
chrome.debugger.onDetach.addListener(whenReady(onDebuggerDetach));
chrome.debugger.onEvent.addListener(
  whenReady((_stores, source, method, params) =>
    onDebuggerEvent(stores, source, { method, params } as DebuggerEvent),
  ),
);
