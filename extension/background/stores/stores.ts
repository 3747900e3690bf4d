import { messageOf } from '../../../bridge/protocol/errors.ts';
import type { LaunchPreset } from '../../../bridge/protocol/installation.ts';
import { Changes } from '../../../bridge/protocol/waiting.ts';
import { type Draft, draftSchema } from '../../messages/drafts.ts';
import { lastingRun, type Run, runSchema } from '../../messages/runs.ts';
import { type Schedule, scheduleSchema } from '../../messages/schedules.ts';
import { Cipher } from '../platform/cipher.ts';
import { Database, type Table } from '../platform/database.ts';
import type { NetworkRuleSet } from '../platform/network-rule-set.ts';
import type { Offscreen } from '../platform/offscreen.ts';
import type { PageScripts } from '../platform/page-scripts.ts';
import { LocalStorage, SessionStorage, type StorageArea } from '../platform/storage.ts';
import { Sessions } from '../sessions/sessions.ts';
import { AccessSettings } from './access-settings.ts';
import { CardList } from './card-list.ts';
import { DecisionLog } from './decision-log.ts';
import { DownloadClaims } from './download-claims.ts';
import { HtmlCopies } from './html-copies.ts';
import { InputReceipts } from './input-receipts.ts';
import { KindRules } from './kind-rules.ts';
import { PanelState } from './panel-state.ts';
import { Popups } from './popups.ts';
import { RecipeApprovals } from './recipe-approvals.ts';
import { RecordList } from './record-list.ts';
import { TabOffer } from './tab-offer.ts';
import { TaskLog } from './task-log.ts';
import { Traffic } from './traffic.ts';

/** The parts of Chrome that the stores are built on. A unit test gives its own. */
export interface Platform {
  localArea: StorageArea;
  sessionArea: StorageArea;
  table: Table;
  offscreen: Offscreen;
  networkRules: NetworkRuleSet;
  pageScripts: PageScripts;
}

/** All of the worker's state. It is made once, and each function that needs it is given it. */
export interface Stores extends Pick<Platform, 'offscreen' | 'networkRules' | 'pageScripts'> {
  /** Notified when any store that has `changes` of its own is. */
  changes: Changes;
  storage: LocalStorage;
  sessionStorage: SessionStorage;
  database: Database;
  settings: AccessSettings;
  kinds: KindRules;
  traffic: Traffic;
  cards: CardList;
  tasks: TaskLog;
  decisions: DecisionLog;
  panel: PanelState;
  recipeApprovals: RecipeApprovals;
  drafts: RecordList<Draft>;
  runs: RecordList<Run>;
  schedules: RecordList<Schedule>;
  sessions: Sessions;
  offer: TabOffer;
  popups: Popups;
  receipts: InputReceipts;
  htmlCopies: HtmlCopies;
  downloadClaims: DownloadClaims;
  /** For each window, its active tab and the one that was active before. */
  activeTabs: Map<number, { tabId: number; previous?: number }>;
}

export function createStores({ localArea, sessionArea, table, ...services }: Platform): Stores {
  const changes = new Changes();
  const storage = new LocalStorage(localArea, new Changes(changes));
  const sessionStorage = new SessionStorage(sessionArea);
  const database = new Database(table, storage, new Cipher(sessionStorage));
  const settings = new AccessSettings(storage, sessionStorage, new Changes(changes));
  const tasks = new TaskLog(storage, settings, new Changes(changes));
  const decisions = new DecisionLog(storage, new Changes(changes));
  const sessions = new Sessions({
    storage,
    sessionStorage,
    pageScripts: services.pageScripts,
    changes: new Changes(changes),
    onRead: (session, origin) => tasks.addSite(session, origin),
    onChange: (session, change) => tasks.noteChange(session, change),
  });
  return {
    ...services,
    changes,
    storage,
    sessionStorage,
    database,
    settings,
    tasks,
    decisions,
    sessions,
    panel: new PanelState(new Changes(changes)),
    kinds: new KindRules(storage, new Changes(changes)),
    traffic: new Traffic(sessionStorage),
    cards: new CardList(sessionStorage, new Changes(changes)),
    recipeApprovals: new RecipeApprovals(storage, decisions, new Changes(changes)),
    drafts: new RecordList(database, 'draft', { schema: draftSchema }, new Changes()),
    runs: new RecordList(database, 'run', { schema: runSchema }, new Changes(), lastingRun),
    schedules: new RecordList(database, 'schedule', { schema: scheduleSchema }, new Changes()),
    offer: new TabOffer(sessionStorage, sessions.changes),
    popups: new Popups(),
    receipts: new InputReceipts(),
    htmlCopies: new HtmlCopies(),
    downloadClaims: new DownloadClaims(),
    activeTabs: new Map(),
  };
}

/** Reads what an earlier worker has stored, apart from its sessions, which need Chrome's tabs. */
export async function loadStores(stores: Stores, launch: LaunchPreset | undefined): Promise<void> {
  const { storage, settings, kinds, traffic, tasks, recipeApprovals, offer, cards } = stores;
  await storage.load();
  await settings.load(launch);
  // An "always ask" may have been among them.
  if (!(await kinds.load())) await settings.noteDamage();
  await Promise.all([traffic, tasks, recipeApprovals, offer, cards].map((store) => store.load()));
  await stores.decisions.load(tasks);
  // The agents' work needs none of these, so it goes on if Chrome cannot open the database.
  await Promise.all(
    [stores.drafts, stores.runs, stores.schedules].map((list) => list.load()),
  ).catch((error: unknown) => storage.noteProblem(messageOf(error)));
}
