// One recording: which tabs it follows, and what becomes of each thing that happens in them.
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import type { Action, Pointing, Unrecordable } from '../../messages/recording.ts';
import { segmentsOf } from '../../risk/addresses.ts';
import { addAction, addStepBack, type Kept } from './action-list.ts';
import { circumstancesOf, type RecordedPage } from './requests.ts';

/** A page's own reload or step back follows the click that caused it this closely. */
const OWN_DOING_MS = 1500;
const DOWNLOAD_WITHIN_MS = 60_000;
const MAX_SECRETS = 100;

interface RecordedTab extends RecordedPage {
  id: number;
  opener?: number;
  /** Its addresses, up to the present one. */
  history: string[];
}

/** It is plain data, so that it outlives the worker in Chrome's memory. */
export interface Recording {
  id: string;
  tabs: RecordedTab[];
  /** The tab of the last action. */
  current: number;
  actions: Kept[];
  /** What its pages' secret fields have held. */
  secrets: string[];
  pointing?: Pointing;
  hasMissed?: boolean;
  /** They have pressed Finish, and have been asked for a check. */
  isFinishing?: boolean;
}

export const newTab = (id: number, opener?: number): RecordedTab => ({
  id,
  opener,
  history: [],
  since: 0,
  background: [],
});

export const tabIn = ({ tabs }: Recording, tabId: number | undefined): RecordedTab | undefined =>
  tabs.find(({ id }) => id === tabId);

function opening(url: string, at: number): Kept {
  const base = { element: 'address', at, url: siteOf(url) };
  if (maskUrl(url) !== url) return { ...base, unmapped: 'an address with a secret in it' };
  return {
    ...base,
    step: { type: 'goto', url },
    choice: segmentsOf(new URL(url)).findLast((part) => /^\d+$/.test(part)),
    field: 'id',
  };
}

export function newRecording(id: string, tabId: number, url: string): Recording {
  const tabs = [{ ...newTab(tabId), history: [url] }];
  return { id, tabs, current: tabId, actions: [opening(url, Date.now())], secrets: [] };
}

/** Something has come of the last action before that time. */
export function noteLeading({ actions }: Recording, at: number): void {
  const cause = actions.findLast((action) => action.at <= at);
  if (cause && (!cause.isTentative || at - cause.at < OWN_DOING_MS)) {
    Object.assign(cause, { isTentative: false, hasLed: true });
  }
}

/** A tab that only downloads a file, or that the person never uses, is no step. */
function enterTab(recording: Recording, tabId: number, at: number): void {
  const pathTo = (id: number | undefined): number[] =>
    id === undefined ? [] : [...pathTo(tabIn(recording, id)?.opener), id];
  const [from, to] = [pathTo(recording.current), pathTo(tabId)];
  const add = (content: Partial<Kept>): void =>
    addAction(recording.actions, { element: 'tab', at, ...content });
  for (let left = from.filter((id) => !to.includes(id)).length; left > 0; left -= 1) {
    add({ step: { type: 'tab', to: 'opener' } });
  }
  for (const id of to.filter((each) => !from.includes(each))) {
    const siblings = recording.tabs.filter(
      ({ opener, since }) => opener === tabIn(recording, id)?.opener && since > 0,
    );
    const isNewest = siblings.length === 0 || siblings.at(-1)?.id === id;
    add(
      isNewest ? { step: { type: 'tab', to: 'new' } } : { unmapped: 'tab' satisfies Unrecordable },
    );
  }
  recording.current = tabId;
}

function inFrame({ step, row, ...action }: Action, framePath: string[] | undefined): Action {
  const placed = (locator: Locator): Locator => (framePath ? { ...locator, framePath } : locator);
  return {
    ...action,
    step: step && {
      ...step,
      ...(step.locator !== undefined && { locator: placed(step.locator as Locator) }),
      ...(step.type === 'drag' && {
        to: { locator: placed((step.to as { locator: Locator }).locator) },
      }),
      ...(step.next !== undefined && { next: placed(step.next as Locator) }),
    },
    row: row && { ...row, rows: placed(row.rows), next: row.next && placed(row.next) },
  };
}

export function noteAction(
  recording: Recording,
  tabId: number,
  given: Action,
  framePath: string[] | undefined,
): void {
  const { actions } = recording;
  const { control, supersedes, ...action } = inFrame(given, framePath);
  // A field that is still being typed in holds only the start of its secret, which could stand in any text.
  const secrets = action.isCorrectable ? [] : (control?.secrets ?? []);
  recording.secrets = [...new Set([...recording.secrets, ...secrets])].slice(-MAX_SECRETS);
  if (action.isTentative && tabId !== recording.current) return;
  enterTab(recording, tabId, action.at);
  addAction(actions, { ...action, ...circumstancesOf(given, actions.at(-1)) }, supersedes);
}

export interface Navigation {
  tabId: number;
  url: string;
  timeStamp: number;
  transitionType: string;
  transitionQualifiers: string[];
}

/** Chrome drops a page's word of a click if the page goes before the worker has started. */
export function noteMissedStep(
  { actions }: Recording,
  { timeStamp: at, transitionType, transitionQualifiers: qualifiers }: Navigation,
): void {
  const isFromPage =
    ['link', 'form_submit'].includes(transitionType) &&
    !qualifiers.some((each) => ['client_redirect', 'forward_back'].includes(each));
  if (!isFromPage || actions.at(-1)?.unmapped === 'missed') return;
  addAction(actions, { element: 'missed', at, unmapped: 'missed' satisfies Unrecordable });
}

/** Only what the person does in Chrome's own controls is a step. The rest follows from a step. */
export function noteNavigation(
  recording: Recording,
  navigation: Navigation,
  isNewDocument: boolean,
): void {
  const {
    tabId,
    url,
    timeStamp: at,
    transitionType: type,
    transitionQualifiers: qualifiers,
  } = navigation;
  const [tab, { actions }] = [tabIn(recording, tabId), recording];
  if (!tab || !siteOf(url)) return;
  const last = actions.at(-1);
  const followsInput =
    last?.reading !== undefined &&
    !last.hasLed &&
    !last.isCorrectable &&
    at - last.at < OWN_DOING_MS;
  const isInHistory = qualifiers.includes('forward_back');
  const isBack = isInHistory && tab.history.at(-2) === url;
  const isTyped =
    qualifiers.includes('from_address_bar') ||
    ['typed', 'auto_bookmark', 'generated', 'keyword'].includes(type);
  const isReload = type === 'reload' && !isInHistory;
  const isPersons =
    !qualifiers.includes('client_redirect') &&
    (isInHistory || isReload ? !followsInput : isTyped) &&
    (isNewDocument || isInHistory);
  if (isBack) tab.history.pop();
  else if (tab.history.at(-1) !== url) tab.history.push(url);
  if (isNewDocument) Object.assign(tab, { since: at, background: [] });
  if (!isPersons) {
    // A page that keeps its search in its address has not moved on.
    if (isNewDocument || !last?.isCorrectable) noteLeading(recording, at);
    const cause = actions.findLast((action) => action.at <= at);
    if (cause && isNewDocument) [cause.from, cause.url] = [cause.from ?? cause.url, siteOf(url)];
    return;
  }
  enterTab(recording, tabId, at);
  const base = { element: 'address', at, url: siteOf(url) };
  if (isBack) addStepBack(actions, { ...base, step: { type: 'back' } });
  else if (isReload) addAction(actions, { ...base, step: { type: 'reload' } });
  else {
    // The page that the recording began on was only where they happened to be.
    if (actions.length === 1) actions.pop();
    addAction(actions, { ...opening(url, at), hasLed: true });
  }
}

/** Chrome names no tab for a download, so it counts if it comes from the recording's sites soon after an input. */
export function noteDownload(recording: Recording, urls: string[]): void {
  const { actions } = recording;
  const sites = urls.flatMap((url) => siteOf(url.replace(/^blob:/, '')) ?? []);
  const isOurs =
    sites.length === 0 ||
    actions.some(({ url, from }) => sites.includes(url ?? '') || sites.includes(from ?? ''));
  const cause = actions.findLast(({ step }) => step?.type !== 'download');
  if (!isOurs || !cause?.reading || Date.now() - cause.at > DOWNLOAD_WITHIN_MS) return;
  Object.assign(cause, { isTentative: false, hasLed: true });
  addAction(actions, { element: 'download', at: Date.now(), step: { type: 'download' } });
}
