import type {
  OperationArgs,
  OperationName,
  OperationResult,
  OPERATIONS,
} from '../../../bridge/protocol/operations.ts';
import type { PageResult } from '../../../bridge/protocol/results.ts';
import { type Call, onTab, type PageCall } from '../access/call.ts';
import { cards } from '../access/cards.ts';
import { modeOf } from '../access/grants.ts';
import { requirePermit, requireVisits } from '../access/permits.ts';
import { requestSites } from '../access/site-requests.ts';
import { runBatch } from '../act/batch.ts';
import { openUrl, reload, traverse } from '../act/navigate.ts';
import { pick } from '../act/outputs.ts';
import { restore } from '../act/restore.ts';
import { takeScreenshot } from '../capture/screenshot.ts';
import { saveUrl } from '../files/save-url.ts';
import { readConsole } from '../inspect/read-console.ts';
import { readRequests } from '../inspect/read-requests.ts';
import { collectRows } from '../observe/collect-rows.ts';
import { keepCopy, query } from '../observe/html-copies.ts';
import { observe } from '../observe/observe.ts';
import { survey } from '../observe/survey.ts';
import { recordTape } from '../observe/tape.ts';
import { attachIfPossible, requirePage } from '../page/admission.ts';
import { originsOf, readableFrames } from '../page/frames.ts';
import { handOver } from '../page/handover.ts';
import { runRecipe } from '../recipes/run.ts';
import { evaluate } from '../script/evaluate.ts';
import { extract } from '../script/extract.ts';
import { recipeApprovals } from '../stores/recipe-approvals.ts';
import { halt } from '../tabs/control.ts';
import { endSession } from '../tabs/lifecycle.ts';
import { requestTab } from '../tabs/sharing.ts';
import { closeTab, listTabs } from '../tabs/tabs.ts';

/** Only an operation whose subject the gate checks is given a tab. */
type CallOf<N extends OperationName> = (typeof OPERATIONS)[N]['subject'] extends 'session'
  ? Call
  : PageCall;
type Handlers = {
  [N in OperationName]: (args: OperationArgs<N>, call: CallOf<N>) => Promise<OperationResult<N>>;
};

/** For a tab that the person has just given, or given back. */
async function resumeOn(call: PageCall): Promise<PageResult> {
  call.session.record.currentTab = call.tab.name;
  await requirePage(call, 'read');
  await attachIfPossible(call);
  try {
    return { observation: await observe(call, { acted: true }) };
  } finally {
    call.tab.debugger.stopDrivingSoon();
  }
}

/** Names the sites that a result may show, so that it can be purged when one is blocked. */
function withOrigins<Args, Result>(
  handler: (args: Args, call: PageCall) => Promise<Result>,
): typeof handler {
  return async (args, call) => {
    const origins = originsOf(await readableFrames(call));
    return { ...(await handler(args, call)), origins };
  };
}

export const HANDLERS: Handlers = {
  'tab.open': openUrl,
  'tab.history': ({ delta }, call) => traverse(call, delta),
  'tab.reload': (_args, call) => reload(call),
  'tab.restore': ({ stateId }, call) => restore(call, stateId),

  async 'tab.select'(_args, call) {
    call.session.record.currentTab = call.tab.name;
    return { observation: await observe(call) };
  },

  'tab.list': async (_args, { session }) => ({ tabs: await listTabs(session) }),

  async 'tab.close'(
    { tabs: names = [undefined] }: { tabs?: (string | undefined)[] },
    { session, signal },
  ) {
    const tabs = [...new Set(names.map((name) => session.tab(name)))];
    for (const tab of tabs) await closeTab(tab, signal);
    session.record.currentTab = (session.currentTab ?? session.tabs.at(-1))?.name;
    return { closed: tabs.map(({ name }) => name), tabs: await listTabs(session) };
  },

  'tab.request': async ({ reason }, call) => resumeOn(onTab(call, await requestTab(call, reason))),
  'tab.handover': async (args, call) => resumeOn(onTab(call, await handOver(args, call), args)),
  'page.read': async (args, call) => ({ observation: await observe(call, args) }),
  'page.screenshot': withOrigins(takeScreenshot),
  'page.collect': collectRows,
  'page.html': keepCopy,
  'page.query': query,
  'page.act': runBatch,
  'page.requests': readRequests,
  'page.console': readConsole,
  'page.evaluate': withOrigins(evaluate),
  'page.extract': withOrigins(extract),
  'page.tape': (_args, call) => recordTape(call),
  'page.pick': pick,
  'page.survey': survey,

  'recipe.run': runRecipe,
  'recipe.list': () => Promise.resolve({ standings: recipeApprovals.standings }),
  async 'file.stage'(piece, { session }) {
    await session.staged.add(piece);
    return {};
  },
  'file.download': ({ url }, call) => saveUrl(call, url),
  async 'file.list'({ timeoutMs }, call) {
    const { downloads } = call.session;
    await downloads.waitFor({ ...call, timeoutMs }, 0);
    return { downloads: downloads.report() };
  },

  'session.request': requestSites,
  'session.visit': requireVisits,
  'session.permit': requirePermit,
  'session.status': async (_args, { session }) => ({
    mode: modeOf(session),
    stopped: session.record.stopped,
    hold: session.record.hold,
    waitingCards: cards.all.filter((card) => card.session === session.record.name).length,
    tabs: await listTabs(session),
  }),

  async 'session.halt'(_args, { session }) {
    await halt(session);
    return {};
  },
  async 'session.end'(_args, { session }) {
    await endSession(session);
    return {};
  },
};
