import browser from 'webextension-polyfill';
import { hasCode } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import type { Observation } from '../../../bridge/protocol/results.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { collapse, escapeText, shorten } from '../../../bridge/protocol/text.ts';
import { shorterDiff } from '../../view/diff.ts';
import { printTitle, printUrl } from '../../view/header.ts';
import { layout } from '../../view/layout.ts';
import { descendants } from '../../view/nodes.ts';
import { matcherOf, printMatches, printSections } from '../../view/readings.ts';
import { printScreen } from '../../view/screen.ts';
import { isGranted } from '../access/grants.ts';
import type { OpenDialog } from '../debugger/page-activity.ts';
import { currentUrl, readmit } from '../page/admission.ts';
import { originsOf } from '../page/frames.ts';
import { checkKeptValues, takeLosses } from '../page/kept-values.ts';
import { problemsOf } from '../page/log-visibility.ts';
import type { ReadablePage } from '../page/page.ts';
import { showViewersAsText } from '../page/pdfs.ts';
import { hasRefsToCarry, withCarriedRefs } from './carried-refs.ts';
import { takeCheckpoint } from './checkpoints.ts';
import { outsideNotesFor } from './outside-notes.ts';
import { takePageMessages } from './page-messages.ts';
import { collectPage, collectSubtree } from './page-nodes.ts';
import { firstPage, laterPage, type PageBudget } from './pages.ts';
import type { Stitched } from './stitch.ts';

/** What the plugin words for one, with its path and hash. */
const CHARS_PER_DOWNLOAD = 400;
const CHARS_PER_NOTE = 200;
const FIELD_ROLES = new Set(['textbox', 'searchbox', 'combobox', 'spinbutton']);

export interface ObserveOptions
  extends
    PageBudget,
    Pick<OperationArgs<'page.read'>, 'sections' | 'find' | 'ref' | 'cursor' | 'full'> {
  busy?: boolean;
  /** The call itself may have navigated. */
  acted?: boolean;
}

type Header = Omit<Observation, 'lines' | 'mode'>;

async function underDialog(
  page: ReadablePage,
  { type, message, url, defaultPrompt }: OpenDialog,
): Promise<Observation> {
  const { tab } = page;
  const pageUrl = await currentUrl(page);
  const origin = siteOf(url.startsWith('about:') ? pageUrl : url);
  const isReadable = origin && isGranted(page, { origin, level: 'read', tab: tab.name });
  const { title = '' } = await browser.tabs.get(tab.id);
  const text = isReadable
    ? escapeText(
        shorten(collapse(defaultPrompt ? `${message} (default: ${defaultPrompt})` : message), 2000),
      )
    : '(from a frame that is not granted)';
  return {
    tab: tab.name,
    url: printUrl(pageUrl),
    title: printTitle(title),
    mode: 'nochange',
    lines: [],
    dialog: { type, message: text },
  };
}

/** Also starts a new state series when the tab has a new document. */
function headerOf(page: ReadablePage, stitched: Stitched, options: ObserveOptions): Header {
  const { tab, session } = page;
  const { record } = tab;
  const [frame] = stitched.frames;
  const documentId = (frame?.ancestors.at(-1) ?? frame)?.documentId;
  const isNewDocument = documentId !== record.documentId;
  const navigatedMeanwhile = isNewDocument && record.documentId !== undefined && !options.acted;
  if (isNewDocument) {
    Object.assign(record, { documentId, documentCount: record.documentCount + 1, revision: 0 });
    tab.refs.keepOnly(stitched.frames.map((each) => each.documentId));
  }
  const { httpStatus = 0 } = stitched;
  const opened = tab.openedTabs
    .splice(0)
    .filter((name) => session.tabs.some((each) => each.name === name));
  const newlyShared = session.tabs.filter(({ record }) => record.isNewlyShared);
  for (const { record } of newlyShared) record.isNewlyShared = undefined;
  const shared = newlyShared.filter((each) => each !== tab).map(({ name }) => name);
  return {
    tab: tab.name,
    url: printUrl(stitched.url),
    title: printTitle(stitched.title),
    httpStatus: httpStatus >= 400 ? httpStatus : undefined,
    isNewPage: isNewDocument || undefined,
    busy: options.busy || undefined,
    navigatedMeanwhile: navigatedMeanwhile || undefined,
    openedTabs: opened.length > 0 ? opened : undefined,
    sharedTabs: shared.length > 0 ? shared : undefined,
    problems: options.acted ? problemsOf(page) : undefined,
    keptFrom: tab.activity.takeRefusal()?.origin,
  };
}

type View = Pick<Observation, 'mode' | 'lines' | 'stateId' | 'screen' | 'reading' | 'mayFold'> & {
  whole?: string[];
};

function screenView(page: ReadablePage, stitched: Stitched, full = false): View {
  const { tab, info, since } = page;
  const { record } = tab;
  const { screen, url } = stitched;
  const header = JSON.stringify([stitched.url, stitched.title, screen]);
  const held = full ? undefined : tab.views.find(since === undefined ? info.heldStates : [since]);
  const mayFold = held !== undefined && since === undefined && info.maxContextDeltas > 0;
  const print = (): string[] => printScreen(stitched, tab.refs.refOf);
  const lines = withCarriedRefs(tab, stitched, mayFold, print);
  const baseline = held?.documentId === record.documentId ? held : undefined;

  const diff = baseline && shorterDiff(baseline.lines, lines);
  if (baseline && diff?.length === 0 && baseline.header === header) {
    return { mode: 'nochange', stateId: baseline.stateId, lines: [], screen };
  }
  const deltas =
    baseline && diff && baseline.deltas < info.maxContextDeltas ? baseline.deltas + 1 : 0;
  record.revision += 1;
  const stateId = `${tab.name}-dom${record.documentCount}.${record.revision}`;
  tab.views.add({ stateId, documentId: record.documentId ?? '', url, header, lines, deltas });
  takeCheckpoint(page, stateId, stitched.url, stitched.frames);
  return diff && deltas > 0
    ? { mode: 'incremental', stateId, lines: diff, screen, whole: lines }
    : { mode: 'full', stateId, lines, screen, mayFold: mayFold && baseline?.url !== url };
}

/** For a call that ends on a new page and shows no screen of it. The site's menus must still work afterwards. */
async function carryRefsUnseen(page: ReadablePage, url: string): Promise<void> {
  const { tab, info } = page;
  if (!hasRefsToCarry(tab, url) || info.maxContextDeltas === 0) return;
  if (!tab.views.find(info.heldStates)) return;
  const screen = await collectPage(page, { scope: 'screen', isUnshown: true });
  if (screen.frames[0]?.documentId !== tab.record.documentId) return;
  withCarriedRefs(tab, screen, true, () => printScreen(screen, tab.refs.refOf));
}

function readingView(
  { tab }: ReadablePage,
  page: Stitched,
  { find, ref, sections = ['page'] }: ObserveOptions,
): View {
  const all = layout(page.nodes);
  const lines =
    find === undefined
      ? printSections(all, sections, tab.refs.refOf)
      : printMatches(all, find, tab.refs.refOf);
  const what = find === undefined ? sections.join(', ') : 'find';
  return { mode: 'full', reading: ref === undefined ? what : `${what} in ref ${ref}`, lines };
}

/** What the plugin has to know of the fields that show. */
function fieldsIn({ tab }: ReadablePage, { nodes }: Stitched): Partial<Observation['source']> {
  const fields = descendants(nodes)
    .flatMap((node) =>
      node.kind === 'control' && !node.covered && FIELD_ROLES.has(node.role) ? [node] : [],
    )
    .toArray();
  return {
    filledFields: fields.flatMap(
      ({ handle, value }) => (value && tab.refs.knownRefOf(handle)) || [],
    ),
    hasEmptyPassword: fields.some(({ isEmptyPassword }) => isEmptyPassword),
  };
}

async function observePage(page: ReadablePage, options: ObserveOptions): Promise<Observation> {
  const { find, ref, cursor, sections } = options;
  if (cursor !== undefined) return laterPage(page, cursor, options);

  const isScreen =
    find === undefined &&
    ref === undefined &&
    (sections ?? []).every((section) => section === 'page');
  const withLocators = find === undefined && sections?.includes('controls');
  const stitched =
    ref === undefined
      ? await collectPage(page, { scope: isScreen ? 'screen' : 'page', withLocators, find })
      : await collectSubtree(page, ref, withLocators);
  for (const frame of stitched.frames) frame.assertGranted('read');
  // After an action, a miss would leave the agent with nothing to go on.
  if (find !== undefined && options.acted && !layout(stitched.nodes).some(matcherOf(find))) {
    const screen = await observePage(page, { ...options, find: undefined });
    return { ...screen, reading: 'find matched nothing' };
  }
  const header = headerOf(page, stitched, options);
  if (find !== undefined && options.acted) await carryRefsUnseen(page, stitched.url);
  const { lines, whole, ...view } = isScreen
    ? screenView(page, stitched, options.full)
    : readingView(page, stitched, options);
  const missed = await takePageMessages(
    page,
    stitched.frames,
    view.mode === 'nochange' ? printScreen(stitched, page.tab.refs.refOf) : (whole ?? lines),
  );
  const origins = [...new Set([...originsOf(stitched.frames), ...missed.origins])];
  const documentId = page.tab.record.documentId ?? '';
  const source = {
    origins,
    document: page.tab.record.documentCount,
    lines: whole,
    ...fieldsIn(page, stitched),
  };
  return firstPage(
    page,
    {
      documentId,
      origins,
      header: { ...header, ...view, messages: missed.messages, source },
      lines,
    },
    options,
  );
}

async function observeTab(page: ReadablePage, options: ObserveOptions): Promise<Observation> {
  const { activity } = page.tab;
  await readmit(page, 'read');
  try {
    await checkKeptValues(page);
    if (!activity.dialog) return await observePage(page, options);
  } catch (error) {
    if (!hasCode(error, 'DIALOG_OPEN')) throw error;
  }
  return activity.dialog ? underDialog(page, activity.dialog) : observeTab(page, options);
}

/** The screen, as a diff where that is shorter, or the reading that the options ask for. */
export async function observe(
  page: ReadablePage,
  options: ObserveOptions = {},
): Promise<Observation> {
  const { session, tab } = page;
  const { downloads } = session;
  await showViewersAsText(page);
  const { notes, origins, forget } = await outsideNotesFor(page);
  const reserved = notes.reduce(
    (sum, { detail = '' }) => sum + detail.length + CHARS_PER_NOTE,
    (options.reserved ?? 0) + downloads.unreported * CHARS_PER_DOWNLOAD,
  );
  const closedPopup = tab === session.currentTab ? tab.record.closedPopup : undefined;
  // The agent has been looking at another tab.
  const full = closedPopup !== undefined || options.full;
  const { source, ...observation } = await observeTab(page, { ...options, reserved, full });
  const losses = takeLosses(page);
  const highestRef = session.record.lastRef;
  tab.record.closedPopup = undefined;
  forget();
  return {
    ...observation,
    source: source && { ...source, origins: [...new Set([...source.origins, ...origins])] },
    outside: notes.length > 0 ? notes : undefined,
    losses: losses.length > 0 ? losses : undefined,
    closedPopup,
    highestRef,
    downloads: downloads.unreported > 0 ? downloads.report() : undefined,
  };
}
