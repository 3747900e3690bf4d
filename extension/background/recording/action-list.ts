// The actions of a recording, less those that were stray, were corrected, or only led up to another.
import {
  bracesIn,
  type JournalEntry,
  looksSecret,
  MIN_SECRET_CHARS,
  tokensIn,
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
/** Such a label may as well ask for a booking's code, so it counts only with a few digits. */
const CODE_LABEL = /\bcode\b|\bdigit\b|代码|动态码/i;
const PLAIN_CODE_LABEL =
  /\b(post(al)?|zip|area|country|sort|bank|product|item|tax|promo|discount|coupon|project|customer|account)\b/i;

export interface Kept extends Omit<Action, 'control' | 'supersedes'> {
  /** What its control says of what it may send, and what it has entered. */
  reading?: ControlReading;
  entered?: Entry;
  isLink?: boolean;
  /** It has led to another page, or to a download. */
  hasLed?: boolean;
  /** Each with how long after it that was sent. */
  sent?: (RecipeChange & { afterMs: number })[];
}

const isPlainClick = (action: Kept | undefined): boolean =>
  action?.step?.type === 'click' && !action.sent;

const entersText = ({ step }: Kept): boolean => !['check', 'select'].includes(step?.type ?? '');

/** A field's earlier value is dropped only while nothing has used it. A tick may be among what a text has found. */
function correctedBy(actions: Kept[], action: Kept): number {
  const { element } = action;
  const mayUse = (each: Kept): boolean =>
    !each.isCorrectable || each.hasLed === true || (entersText(action) && !entersText(each));
  const at = actions.findLastIndex((each) => mayUse(each) || each.element === element);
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

/** A link that was followed, and left with nothing done, was a wrong turn. */
export function addStepBack(actions: Kept[], back: Kept): void {
  if (actions.at(-1)?.isTentative) actions.pop();
  const last = actions.at(-1);
  if (
    last?.hasLed &&
    ((isPlainClick(last) && last.isLink) || last.step?.type === 'goto') &&
    actions.length > 1
  ) {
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

/** The page has taken the field's value, and is ready for another. */
export function noteUsed(actions: Kept[], element: string): void {
  const action = actions.findLast((each) => each.element === element);
  if (action?.step) {
    Object.assign(action, { isCorrectable: false, step: { ...action.step, resets: true } });
  }
}

/** For the list that was collected or worked in last. */
export function setNextPage(actions: Kept[], next: Locator): void {
  const { step, row } = actions.findLast((each) => each.step?.type === 'each' || each.row) ?? {};
  if (step?.type === 'each') step.next = next;
  else if (row) row.next = next;
}

export function lacksCheck({ entries, changes }: ReturnType<typeof entriesOf>): boolean {
  const lastSent = changes.at(-1)?.seq ?? Infinity;
  const checks = ({ seq, step }: JournalEntry): boolean =>
    seq >= lastSent && (step?.type === 'assert' || step?.type === 'download');
  return changes.length > 0 && !entries.some(checks);
}

function secretIn({ step, isSecret, field = '' }: Kept): string | undefined {
  const value = step?.type === 'dialog' ? step.text : step?.value;
  if (typeof value !== 'string') return undefined;
  const isCode = CODE_LABEL.test(field) && !PLAIN_CODE_LABEL.test(field) && /^\d{6,8}$/.test(value);
  const isLabelled = step?.type !== 'select' && (isCode || isSecretLabel(field));
  return isSecret || isLabelled || looksSecret(value) ? value : undefined;
}

/** An address and a selector are left out, since a document's id looks no different. */
function tokensShownTo({ step, field, row }: Kept): string[] {
  const words = JSON.stringify([step?.locator, step?.text, field, row], (key, value: unknown) =>
    ['css', 'hasIn', 'framePath'].includes(key) ? undefined : value,
  );
  return tokensIn(words);
}

/** Some people double-click everything. A run that did so could send a form twice. */
function withoutDoubleClicks(actions: Kept[]): Kept[] {
  const kept: Kept[] = [];
  for (const action of actions) {
    const last = kept.at(-1);
    const isWeighty = (each: Kept): boolean =>
      Boolean(each.sent ?? each.hasLed ?? each.reading?.risk ?? each.reading?.saysItWrites);
    if (!action.isRepeat || !last || ![last, action].some(isWeighty)) kept.push(action);
    else {
      const { from = last.from, url } = action;
      kept[kept.length - 1] = {
        ...last,
        from,
        url,
        hasLed: last.hasLed ?? action.hasLed,
        sent: action.sent ? [...(last.sent ?? []), ...action.sent] : last.sent,
      };
    }
  }
  return kept;
}

/** The actions as entries that hold no secret, and the changes that each has sent. `known` are other secrets of its pages. */
export function entriesOf(
  all: Kept[],
  known: string[],
): { entries: JournalEntry[]; changes: (RecipeChange & { seq: number })[] } {
  const actions = withoutDoubleClicks(all.filter(({ isTentative }) => !isTentative));
  const secrets = actions.map(secretIn);
  const hidden = [
    ...known,
    ...secrets.flatMap((each) => each ?? []),
    ...actions.flatMap(tokensShownTo),
  ];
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
    if (step && isPointed) {
      const rest = hidden
        .filter((each) => each.length >= MIN_SECRET_CHARS && /\d/.test(each))
        .reduce((text, each) => text.replaceAll(each, '…'), step.text as string);
      if (/\p{L}{2}/u.test(rest)) step.text = rest;
    }
    // Two boxes of a code may hold the same digit.
    const twin = (secret ?? '').length < MIN_SECRET_CHARS ? at : secrets.indexOf(secret);
    const entry = {
      ...{ from, url, step, unmapped, field, row, choice, caution, isPointed, isPrivate },
      ...bracesIn(step),
      ...(secret !== undefined && {
        withheld: 'secret' as const,
        twinOf: twin < at ? twin + 1 : undefined,
      }),
    };
    return withoutSecrets(entry, hidden).map((kept) => ({ ...kept, seq: at + 1 }));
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
