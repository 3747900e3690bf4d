// The actions of a recording, less those that were stray, were corrected, or only led up to another.
import {
  type JournalEntry,
  LOOKS_SECRET,
  valueOf,
  withoutSecrets,
} from '../../../bridge/protocol/recipes/entries.ts';
import { nameFor } from '../../../bridge/protocol/recipes/names.ts';
import type { RecipeStep } from '../../../bridge/protocol/recipes/schema.ts';
import { isSecretLabel } from '../../../bridge/protocol/secrets.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import type { RecipeChange } from '../../messages/recipes.ts';
import type { Action } from '../../messages/recording.ts';
import type { ControlReading, Entry } from '../../risk/circumstances.ts';

/** Twice what a recipe can hold, so that the review has room to delete some. */
export const MAX_ACTIONS = 400;
const SENDERS = ['click', 'press', 'dialog'];
const SENT_WITHIN_MS = 2000;

export interface Kept extends Omit<Action, 'control' | 'supersedes'> {
  /** What its control says of what it may send, and what it has entered. */
  reading?: ControlReading;
  entered?: Entry;
  /** It has led to another page, or to a download. */
  hasLed?: boolean;
  /** Each with how long after it that was sent. */
  sent?: (RecipeChange & { afterMs: number })[];
}

const isPlainClick = (action: Kept | undefined): boolean =>
  action?.step?.type === 'click' && !action.sent;

/** A field's earlier value is dropped only while nothing has used it. */
function correctedBy(actions: Kept[], { element }: Kept): number {
  const at = actions.findLastIndex(
    (each) => !each.isCorrectable || each.hasLed || each.element === element,
  );
  const earlier = actions[at];
  return earlier?.isCorrectable && !earlier.hasLed && earlier.element === element ? at : -1;
}

export function addAction(actions: Kept[], action: Kept, supersedes: string[] = []): void {
  if (actions.at(-1)?.isTentative) actions.pop();
  const onlyLedUp = (last: Kept | undefined): boolean => {
    if (!last || !supersedes.includes(last.element) || last.hasLed) return false;
    const isSearch =
      action.step?.type === 'select' && !action.isCorrectable && last.step?.type !== 'select';
    return isSearch || isPlainClick(last) || (last.unmapped !== undefined && !last.isCorrectable);
  };
  while (onlyLedUp(actions.at(-1))) actions.pop();

  const at = action.isCorrectable ? correctedBy(actions, action) : -1;
  const earlier = actions[at];
  if (earlier) {
    actions.splice(
      at,
      1,
      ...(action.isUndone ? [] : [{ ...action, at: earlier.at, sent: earlier.sent }]),
    );
  } else if (!action.isUndone) actions.push(action);
  // A menu that was opened and shut again.
  else if (isPlainClick(actions.at(-1)) && actions.at(-1)?.element === action.element) {
    actions.pop();
  } else if (action.step?.type === 'click') actions.push(action);
  actions.splice(MAX_ACTIONS);
}

/** A link that was followed and left at once was a wrong turn. */
export function addStepBack(actions: Kept[], back: Kept): void {
  if (actions.at(-1)?.isTentative) actions.pop();
  const last = actions.at(-1);
  if (last?.hasLed && (isPlainClick(last) || last.step?.type === 'goto') && actions.length > 1) {
    actions.pop();
  } else actions.push(back);
}

export function unchoose(actions: Kept[], element: string, value: string): void {
  const at = actions.findLastIndex(
    (each) => each.element === element && each.step?.value === value,
  );
  const isUnused = actions
    .slice(at)
    .every((each) => !each.sent && (each.isCorrectable ?? each.step?.type === 'select'));
  if (at >= 0 && isUnused) actions.splice(at, 1);
}

/** For the list that was collected or worked in last. */
export function setNextPage(actions: Kept[], next: Locator): void {
  const { step, row } = actions.findLast((each) => each.step?.type === 'each' || each.row) ?? {};
  if (step?.type === 'each') step.next = next;
  else if (row) row.next = next;
}

export function lacksCheck(actions: Kept[]): boolean {
  const lastSent = actions.findLastIndex(({ sent }) => sent);
  return (
    lastSent >= 0 &&
    !actions
      .slice(lastSent)
      .some(({ step }) => step?.type === 'assert' || step?.type === 'download')
  );
}

function secretIn({ step, isSecret, field = '' }: Kept): string | undefined {
  const value = step?.type === 'dialog' ? step.text : step?.value;
  if (typeof value !== 'string') return undefined;
  return isSecret || isSecretLabel(field) || LOOKS_SECRET.test(value) ? value : undefined;
}

/** The actions as entries that hold no secret, and the changes that each has sent. `known` are other secrets of its pages. */
export function entriesOf(
  all: Kept[],
  known: string[],
): { entries: JournalEntry[]; changes: (RecipeChange & { seq: number })[] } {
  const actions = all.filter(({ isTentative }) => !isTentative);
  const secrets = actions.map(secretIn);
  const sender = actions.findLast(
    ({ step, sent }) =>
      SENDERS.includes(step?.type ?? '') && sent?.some(({ afterMs }) => afterMs < SENT_WITHIN_MS),
  );
  const values = actions.flatMap((action) => valueOf({ ...action, seq: 0 }) ?? []);
  const holdsValue = (text: string): boolean =>
    values.some((value) => text.toLowerCase().includes(collapse(value).toLowerCase()));
  const outputs: { name: string }[] = [];
  const entries = actions.flatMap((action, at) => {
    const { from, url, unmapped, field, choice, caution, isPointed, isPrivate } = action;
    // The rest of what its row shows is the site's data, and no step needs it.
    const row = action.row && { ...action.row, texts: action.row.texts.filter(holdsValue) };
    const secret = secrets[at];
    const step: RecipeStep | undefined = action.step && {
      ...action.step,
      ...(action === sender && { sends: true }),
    };
    if (typeof step?.as === 'string') outputs.push({ name: (step.as = nameFor(step.as, outputs)) });
    if (step && secret !== undefined) step[step.type === 'dialog' ? 'text' : 'value'] = undefined;
    const twin = secrets.indexOf(secret);
    const entry = {
      ...{ from, url, step, unmapped, field, row, choice, caution, isPointed, isPrivate },
      ...(secret !== undefined && {
        withheld: 'secret' as const,
        twinOf: twin < at ? twin + 1 : undefined,
      }),
    };
    return withoutSecrets(entry, [...known, ...secrets.flatMap((each) => each ?? [])]).map(
      (kept) => ({ ...kept, seq: at + 1 }),
    );
  });
  const changes = actions.flatMap(({ sent = [] }, at) =>
    sent.map(({ site, method, path, operation, grade }) => ({
      site,
      method,
      path,
      operation,
      grade,
      seq: at + 1,
    })),
  );
  return { entries, changes };
}
