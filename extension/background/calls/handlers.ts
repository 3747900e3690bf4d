import type { PageArgs } from '../../../bridge/protocol/operation.ts';
import type {
  OperationArgs,
  OperationName,
  OperationResult,
  OPERATIONS,
} from '../../../bridge/protocol/operations.ts';
import type { PageResult } from '../../../bridge/protocol/results.ts';
import { emulationSchema } from '../../../bridge/protocol/scripts.ts';
import type { Call } from '../access/call.ts';
import { modeOf } from '../access/grants.ts';
import { requirePermit, requireVisits } from '../access/permits.ts';
import { requestSites } from '../access/site-requests.ts';
import { runBatch } from '../act/batch.ts';
import { collectRows } from '../act/collect-rows.ts';
import { goAndObserve } from '../act/navigate.ts';
import { restore } from '../act/restore.ts';
import { takeScreenshot } from '../capture/screenshot.ts';
import { readUrl } from '../files/read-url.ts';
import { savePdf } from '../files/save-pdf.ts';
import { saveUrl } from '../files/save-url.ts';
import { readConsole } from '../inspect/read-console.ts';
import { readRequests } from '../inspect/read-requests.ts';
import { keepCopy, query } from '../observe/html-copies.ts';
import { observe } from '../observe/observe.ts';
import { listTools } from '../observe/page-tools.ts';
import { survey } from '../observe/survey.ts';
import { recordTape } from '../observe/tape.ts';
import { admit } from '../page/admission.ts';
import { originsOf, readableFrames } from '../page/frames.ts';
import { handOver } from '../page/handover.ts';
import type { Pages, ReadablePage } from '../page/page.ts';
import { getRecipe, listRecipes } from '../recipes/catalogue.ts';
import { runRecipe } from '../recipes/run-recipe.ts';
import { evaluate } from '../script/evaluate.ts';
import { extract } from '../script/extract.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { halt } from '../tabs/control.ts';
import { endSession } from '../tabs/lifecycle.ts';
import { acceptTab, requestTab } from '../tabs/sharing.ts';
import { closeTab, listTabs } from '../tabs/tabs.ts';

type LevelOf<N extends OperationName> = NonNullable<(typeof OPERATIONS)[N]['page']>;

/** It is given the kind of page that its operation declares, or else none. */
export type Handler<N extends OperationName> = (
  args: OperationArgs<N>,
  call: [LevelOf<N>] extends [never] ? Call : Pages[LevelOf<N>],
) => Promise<OperationResult<N>>;

/** For a tab that the person has just given, or given back. */
async function resumeOn(call: Call, tab: AgentTab, args: PageArgs = {}): Promise<PageResult> {
  call.session.record.currentTab = tab.name;
  const page = await admit(call, 'read', { ...args, tab: tab.name });
  return { observation: await observe(page, { acted: true }) };
}

/** Names the sites that a result may show, so that it can be purged when one is blocked. */
function withOrigins<Args, Page extends ReadablePage, Result>(
  handler: (args: Args, page: Page) => Promise<Result>,
): typeof handler {
  return async (args, call) => {
    const origins = originsOf(await readableFrames(call));
    return { ...(await handler(args, call)), origins };
  };
}

export const HANDLERS: { [N in OperationName]: Handler<N> } = {
  'tab.open': (args, call) =>
    goAndObserve(
      call,
      { kind: 'url', url: args.url, newTab: args.newTab, emulation: emulationSchema.parse(args) },
      args,
    ),
  'tab.history': (args, call) => goAndObserve(call, { kind: 'history', delta: args.delta }, args),
  'tab.reload': (args, call) => goAndObserve(call, { kind: 'reload' }, args),
  'tab.restore': ({ stateId }, call) => restore(call, stateId),

  async 'tab.select'(_args, call) {
    call.session.record.currentTab = call.tab.name;
    return { observation: await observe(call) };
  },

  'tab.list': (_args, call) => listTabs(call),

  async 'tab.close'({ tabs: names = [undefined] }: { tabs?: (string | undefined)[] }, call) {
    const { session, signal } = call;
    const tabs = [...new Set(names.map((name) => session.tab(name)))];
    const openerName = session.currentTab?.openerName;
    for (const tab of tabs) await closeTab({ ...call, tab }, signal);
    for (const { record } of session.tabs) record.closedPopup = undefined;
    const opener = session.tabs.find(({ name }) => name === openerName);
    session.record.currentTab = (session.currentTab ?? opener ?? session.tabs.at(-1))?.name;
    return { closed: tabs.map(({ name }) => name), ...(await listTabs(call)) };
  },

  'tab.request': async ({ reason }, call) => resumeOn(call, await requestTab(call, reason)),
  'tab.accept': (args, call) => acceptTab(call, args),
  'tab.handover': async (args, call) => resumeOn(call, await handOver(args, call), args),
  'page.read': async (args, call) => ({ observation: await observe(call, args) }),
  'page.screenshot': withOrigins(takeScreenshot),
  'page.collect': collectRows,
  'page.html': keepCopy,
  'page.query': query,
  'page.tools': (_args, call) => listTools(call),
  'page.act': runBatch,
  'page.requests': readRequests,
  'page.console': readConsole,
  'page.evaluate': withOrigins(evaluate),
  'page.extract': withOrigins(extract),
  'page.tape': (_args, call) => recordTape(call),

  'page.survey': survey,

  'recipe.run': runRecipe,
  'recipe.list': listRecipes,
  'recipe.get': getRecipe,
  async 'file.stage'(piece, { session }) {
    await session.staged.add(piece);
    return {};
  },
  'file.download': saveUrl,
  'file.pdf': (_args, call) => savePdf(call),
  'file.read': readUrl,
  async 'file.list'({ timeoutMs }, call) {
    const { downloads } = call.session;
    await downloads.waitFor({ ...call, timeoutMs }, 0);
    return { downloads: downloads.report() };
  },

  'session.request': requestSites,
  'session.visit': requireVisits,
  'session.permit': requirePermit,
  async 'session.status'(_args, call) {
    const { name, stopped, hold } = call.session.record;
    const waitingCards = call.stores.cards.all.filter((card) => card.session === name).length;
    return { mode: modeOf(call), stopped, hold, waitingCards, ...(await listTabs(call)) };
  },
  async 'session.halt'(_args, call) {
    await halt(call);
    return {};
  },
  async 'session.end'(_args, call) {
    await endSession(call);
    return {};
  },
};
