// Puts a held change to the person. That needs no call: a page can send something at any time.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import type { ConfirmCard } from '../../messages/cards.ts';
import { NO_SURROUNDINGS, type Surroundings } from '../../messages/content.ts';
import { keyOfEndpoint, keyOfKind } from '../../messages/kinds.ts';
import { cardBase, nobodyToAsk, remedyForConsequence } from '../access/cards.ts';
import { showChange } from '../access/change-cards.ts';
import { wordConsequence } from '../access/confirmations.ts';
import { consentTo, type Judged, refusedByUser, verdictOn } from '../access/verdicts.ts';
import { listFrames } from '../page/frame-tree.ts';
import type { LoggedChange } from '../sessions/change-log.ts';
import { agentTabOf, type TrafficScope } from './scope.ts';

/** The labels are a help, and a busy page must not keep its card from showing. */
const LABELS_WAIT_MS = 1000;
const LOOK_AGAIN_MS = 60_000;
const MAX_REFUSALS = 100;

async function surroundingsOf(
  scope: TrafficScope,
  { cause }: Judged,
  signal: AbortSignal,
): Promise<Surroundings> {
  const [tab, target] = [agentTabOf(scope), cause?.target];
  const read = async (): Promise<Surroundings | undefined> => {
    if (!tab || !target) return undefined;
    const frames = await listFrames({ ...scope, tab, signal });
    const frame = frames.find(({ documentId }) => documentId === target.documentId);
    for (const value of (await frame?.ask('secretValues', {})) ?? []) {
      scope.session.noteSecret(value);
    }
    return frame?.ask('surroundings', { handle: target.handle });
  };
  return (
    (await Promise.race([read().catch(() => undefined), sleep(LABELS_WAIT_MS)])) ?? NO_SURROUNDINGS
  );
}

async function cardFor(
  scope: TrafficScope,
  judged: Judged,
  signal: AbortSignal,
): Promise<ConfirmCard> {
  const { change, grade, kind, cause, tab } = judged;
  const shown = showChange(scope, judged, await surroundingsOf(scope, judged, signal));
  return {
    ...cardBase(scope),
    kind: 'confirm',
    origin: kind.site,
    consequence: grade === 'harmless' ? 'ordinary' : grade,
    ...(cause?.deed ?? { verb: 'load', element: { role: 'site', name: judged.sender } }),
    ...shown,
    change: shown.change && { ...shown.change, isHeld: true },
    binding: `${tab} ${change.digest}`,
  };
}

function noteAnswer(scope: TrafficScope, judged: Judged, isYes: boolean): void {
  const { page, cause, change, kind } = judged;
  const endpoint = keyOfEndpoint(kind);
  if (isYes) {
    if (cause) cause.consent = { ...consentTo(scope, judged), shown: undefined };
    for (const refusal of page.refusals) if (refusal.endpoint === endpoint) delete refusal.endpoint;
    return;
  }
  delete cause?.consent;
  const refusal = { digest: change.digest, endpoint, kind: keyOfKind(kind), cause: cause?.id };
  page.refusals = [...page.refusals, refusal].slice(-MAX_REFUSALS);
}

/** Resolves once the change is allowed, with whether a card of its own did that. Throws if it is not to be sent. */
export async function askPerson(
  scope: TrafficScope,
  judged: Judged,
  entry: LoggedChange,
  signal: AbortSignal,
): Promise<boolean> {
  const { stores, session } = scope;
  const { cards, changes } = stores;
  const isOpen = (): boolean => verdictOn(scope, judged) === 'ask';
  let draft: ConfirmCard | undefined;
  let isAllowed = false;
  let answer: boolean | undefined;
  while (!isAllowed) {
    signal.throwIfAborted();
    const verdict = verdictOn(scope, judged);
    if (verdict instanceof BrowserError) throw verdict;
    if (verdict === 'pass' && !draft) break;
    draft ??= await cardFor(scope, judged, signal);
    const what = wordConsequence(draft.consequence, draft.origin);
    if (cards.peek(draft, Date.now()) === undefined && verdict === 'ask') {
      const card = cards.show(draft);
      session.changeLog.update(entry, { card: card.id });
      await changes
        .until(() => !cards.has(card) || !isOpen(), LOOK_AGAIN_MS, signal)
        .finally(() => (signal.aborted || !isOpen()) && cards.remove(({ id }) => id === card.id));
      if (cards.wasGivenUp(card)) {
        throw nobodyToAsk(remedyForConsequence(draft.consequence, draft.origin), what);
      }
    }
    answer = cards.take(draft, Date.now());
    if (answer !== undefined) noteAnswer(scope, judged, answer);
    if (answer === false) throw refusedByUser(what);
    isAllowed = answer ?? verdictOn(scope, judged) === 'pass';
  }
  // A yes waits for Resume.
  while (!(await changes.until(() => session.control !== 'paused', LOOK_AGAIN_MS, signal)));
  return answer === true;
}
