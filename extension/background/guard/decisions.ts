// Decides on a change that a page is about to send, wherever it was caught.
import { printEndpoint } from '../../../bridge/protocol/changes.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { abortable } from '../../../bridge/protocol/waiting.ts';
import type { Outgoing } from '../../messages/changes.ts';
import { NO_SURROUNDINGS } from '../../messages/content.ts';
import { keyOfKind } from '../../messages/kinds.ts';
import type { WithheldBy } from '../../messages/tasks.ts';
import { learn } from '../../risk/background.ts';
import { readChange } from '../../risk/change.ts';
import { carriesInput, inputsIn, isSocketUpkeep } from '../../risk/harmless.ts';
import { nobodyToAsk, remedyForConsequence, scheduleRefusal } from '../access/cards.ts';
import { showChange } from '../access/change-cards.ts';
import { wordConsequence } from '../access/confirmations.ts';
import { isGranted } from '../access/grants.ts';
import { noteUnsent, RehearsalStop } from '../access/rehearsal.ts';
import {
  allowedBy,
  consentTo,
  judge,
  type Judged,
  noteSent,
  recipeChangeOf,
  siteOfChange,
  verdictOn,
  wasRefused,
} from '../access/verdicts.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { RecipeScope } from '../sessions/call-state.ts';
import type { LoggedChange } from '../sessions/change-log.ts';
import { type Session, stoppedByUser } from '../sessions/session.ts';
import { isOpeningPage } from '../sessions/tab-use.ts';
import { setsField } from '../stores/causes.ts';
import { STOPPED } from '../tabs/holding.ts';
import { noteEditorText, takeMissedText } from './editor-text.ts';
import { askPerson } from './questions.ts';
import { agentTabOf, isPersonsPage, type TrafficScope } from './scope.ts';

const MAX_PATH_CHARS = 100;
const DRAFT = /draft|stash|autosave|preview/i;
const LATE_YES_MS = 5 * 60_000;
/** In an agent's tab, what follows the person's own click or key this closely is theirs. */
const PERSONS_TURN_MS = 2000;
/** What they have refused, or the agent has typed, must follow at once, since a retry or an autosave can come at any time. */
const AT_ONCE_MS = 300;

/** A change, as it was caught. */
export interface Caught {
  id: string;
  outgoing: Outgoing;
  /** The site of the frame that sends it. */
  sender: string;
  /** Asked after a yes. Why it can no longer be sent, if it cannot. */
  loss: () => string | undefined;
  isLeaving?: boolean;
  /** An earlier worker has held it, so it is the agent's whatever the person has done since. */
  wasHeld?: boolean;
  /** Aborts when nobody wants it any more. */
  signal?: AbortSignal;
}

export type Decision =
  | { verdict: 'send' | 'sendFirst'; entry?: LoggedChange }
  | { verdict: 'refuse' }
  /** `answer` tells whether to send it. */
  | { verdict: 'wait'; entry: LoggedChange; answer: Promise<boolean> };

function isPersonsOwn(scope: TrafficScope, judged: Judged): boolean {
  const { traffic } = scope;
  const tab = agentTabOf(scope);
  const sinceTouch = Date.now() - traffic.state.touchedAt;
  if (traffic.isTouched && wasRefused(judged)) return sinceTouch < AT_ONCE_MS;
  const turnMs = carriesInput(judged.change, judged.page.entries) ? AT_ONCE_MS : PERSONS_TURN_MS;
  if (traffic.isTouched && (isPersonsPage(scope) || sinceTouch < turnMs)) return true;
  if (traffic.cause || isOpeningPage(tab?.use)) return false;
  return isPersonsPage(scope) || (tab?.isInFront === true && !tab.use);
}

function logChange(
  scope: TrafficScope,
  id: string,
  judged: Judged,
  facts: Pick<LoggedChange, 'state'> & Partial<LoggedChange>,
): LoggedChange {
  const { change, kind, sender, tab } = judged;
  const url = new URL(
    maskUrl(change.url.replace(/^ws/, 'http'), (text) => scope.session.fieldSecrets.has(text)),
  );
  const isShown = isReadable(scope, judged);
  const host = url.origin === kind.site ? '' : url.host;
  return scope.session.changeLog.add({
    id,
    tab,
    sender,
    site: kind.site,
    grade: judged.grade,
    control: judged.cause?.deed.element.name,
    method: change.method.slice(0, 20),
    path: shorten(isShown ? host + url.pathname : `${url.host}/…`, MAX_PATH_CHARS),
    operation: isShown && kind.operation ? shorten(kind.operation, MAX_PATH_CHARS) : undefined,
    purpose: change.method === 'PUT' ? change.place : change.digest,
    typed: inputsIn(change, judged.page.entries).map(
      ({ label, name, value }) => `${label} ${name} ${shorten(value, MAX_PATH_CHARS)}`,
    ),
    lacksEditorText: takeMissedText(judged),
    isDraft: judged.cause && setsField(judged.cause) && DRAFT.test(printEndpoint(kind)),
    maySignOut: judged.grade !== 'ordinary' && !['pay', 'send', 'publish'].includes(judged.grade),
    ...facts,
  });
}

function unsent(
  error: BrowserError,
  what: string,
): Pick<LoggedChange, 'state' | 'problem' | 'withheldBy' | 'error'> {
  const problems: Partial<Record<BrowserError['code'], [string, WithheldBy]>> = {
    USER_DENIED: ['the user refused it', 'person'],
    POLICY_DENIED: ['a rule forbids it', 'rule'],
    APPROVAL_UNAVAILABLE: ['nobody could be asked', 'nobodyToAsk'],
    STOPPED_BY_USER: ['the agent was stopped', 'stop'],
  };
  const [problem, withheldBy] =
    error instanceof RehearsalStop
      ? (['it was a rehearsal', 'rehearsal'] as const)
      : (problems[error.code] ?? []);
  const reason = problem ? error.message : `It had to wait for the user, and ${error.message}.`;
  const message = `${reason} The input landed, but ${what} was not sent, and the page may show otherwise.`;
  return {
    state: 'withheld',
    problem: problem ?? error.message,
    withheldBy: error.message === STOPPED ? 'stop' : withheldBy,
    error: { ...error.toFailure(), message },
  };
}

async function awaitYes(
  scope: TrafficScope,
  caught: Caught,
  judged: Judged,
  entry: LoggedChange,
): Promise<boolean> {
  const { session, traffic } = scope;
  const signal = AbortSignal.any([traffic.dropped, ...(caught.signal ? [caught.signal] : [])]);
  try {
    const hadCard = await abortable(
      traffic.inTurn(() => askPerson(scope, judged, entry, signal)),
      signal,
    );
    const loss = caught.loss();
    if (!loss) {
      entry.allowedBy = hadCard ? session.record.answeredIn : allowedBy(scope, judged);
      noteSent(scope, judged);
      return true;
    }
    // A field that checks itself breaks off each request for the next.
    const isReplaced = session.changeLog
      .of(entry.tab)
      .some(
        (later) => later.number > entry.number && printEndpoint(later) === printEndpoint(entry),
      );
    if (isReplaced) {
      session.changeLog.update(entry, {
        state: 'withheld',
        problem: 'the page sent another in its place',
        isExcused: true,
      });
      return false;
    }
    traffic.state.allowedLate.push({ digest: judged.change.digest, at: Date.now() });
    throw new BrowserError('ACTION_FAILED', loss, {
      hint: 'The user has allowed it now. Repeat the step, or reload the page if it sent this as it loaded.',
    });
  } catch (error) {
    session.changeLog.update(entry, unsent(BrowserError.from(error), printEndpoint(entry)));
    return false;
  } finally {
    traffic.save();
  }
}

/** A yes that came too late for one try serves the next, once. */
function takeLateYes(scope: TrafficScope, judged: Judged): boolean {
  const { state } = scope.traffic;
  const yes = state.allowedLate.find(
    ({ digest, at }) => digest === judged.change.digest && Date.now() - at < LATE_YES_MS,
  );
  if (!yes) return false;
  state.allowedLate = state.allowedLate.filter((each) => each !== yes);
  if (judged.cause) judged.cause.consent = consentTo(scope, judged);
  scope.traffic.save();
  return true;
}

function verdictNow(scope: TrafficScope, judged: Judged): ReturnType<typeof verdictOn> {
  const { stores, session } = scope;
  const { grade, kind } = judged;
  const verdict = session.record.stopped ? stoppedByUser() : verdictOn(scope, judged);
  if (verdict !== 'ask' || grade === 'harmless') return verdict;
  if (takeLateYes(scope, judged)) return 'pass';
  const what = wordConsequence(grade, kind.site);
  const canAsk = !stores.settings.launch?.headless || session.hasHostPrompt;
  return (
    scheduleRefusal(scope, what) ??
    (canAsk ? 'ask' : nobodyToAsk(remedyForConsequence(grade, kind.site), what))
  );
}

/** Of a frame that is not granted, the agent learns only that it has sent something. */
function isReadable(scope: TrafficScope, { change, sender, tab }: Judged): boolean {
  return [sender, siteOfChange(change)].some(
    (origin) => origin !== '' && isGranted(scope, { origin, level: 'read', tab }),
  );
}

/** A rehearsal must hold what a tab sends that it has opened, before any step has gone there. */
function recipeAtWork(session: Session, tab: AgentTab | undefined): RecipeScope | undefined {
  if (!tab || tab.use) return tab?.use?.call.recipe;
  const opener = session.tabs.find(({ name }) => name === tab.openerName);
  const inherited = recipeAtWork(session, opener);
  return inherited?.isRehearsal ? inherited : undefined;
}

export async function decide(scope: TrafficScope, caught: Caught): Promise<Decision> {
  const { session, traffic } = scope;
  const { page, cause, state } = traffic;
  const { id, outgoing } = caught;
  const change = await readChange(outgoing);
  const sender = caught.sender || (cause?.site ?? siteOfChange(change));
  const recipe = cause?.recipe ?? recipeAtWork(session, agentTabOf(scope));
  const judged = judge(scope, { change, sender, tab: state.tab, page, cause, recipe });
  noteEditorText(scope, judged);
  if (!caught.wasHeld && (session.control === 'takenOver' || isPersonsOwn(scope, judged))) {
    return { verdict: 'send' };
  }
  // A sign-in's or a search's form is harmless, and its answer still says whether the step has worked.
  if (judged.grade === 'harmless' && (change.transport !== 'form' || !page.cause)) {
    if (!page.cause && learn(page.background, change)) traffic.save();
    return { verdict: isSocketUpkeep(change, page.entries) ? 'sendFirst' : 'send' };
  }

  const verdict = verdictNow(scope, judged);
  if (verdict instanceof RehearsalStop) {
    const shown = isReadable(scope, judged) && showChange(scope, judged, NO_SURROUNDINGS);
    noteUnsent(scope, { element: cause?.deed.element, ...shown }, recipeChangeOf(judged));
  }
  const refusedBy = page.refusals.find(({ digest }) => digest === change.digest)?.kind;
  const isExcused =
    wasRefused(judged) && (cause?.hasSent === true || refusedBy !== keyOfKind(judged.kind));
  if (cause) cause.hasSent = true;
  if (caught.isLeaving || (verdict === 'ask' && !agentTabOf(scope))) {
    const problem = caught.isLeaving
      ? 'the page was being left'
      : 'the session had let go of the tab';
    logChange(scope, id, judged, { state: 'withheld', problem, isExcused: true });
    return { verdict: 'refuse' };
  }
  if (verdict === 'pass') {
    const facts = { state: 'pending', allowedBy: allowedBy(scope, judged) } as const;
    noteSent(scope, judged);
    return { verdict: 'send', entry: logChange(scope, id, judged, facts) };
  }
  const entry = logChange(scope, id, judged, { state: 'held', isExcused });
  if (verdict === 'ask') {
    return { verdict: 'wait', entry, answer: awaitYes(scope, caught, judged, entry) };
  }
  session.changeLog.update(entry, {
    ...unsent(verdict, printEndpoint(entry)),
    ...(isExcused && { error: undefined }),
  });
  return { verdict: 'refuse' };
}
