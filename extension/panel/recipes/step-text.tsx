// A recipe's step in plain words.
import type { JSX } from 'preact';
import type { RecipeStep } from '../../../bridge/protocol/recipes/schema.ts';
import { STEPS } from '../../../bridge/protocol/steps.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { revealInvisible, shorten } from '../../../bridge/protocol/text.ts';
import { lookUp, pick, plainAddress, t, wordRole } from '../parts/words.ts';

const MAX_VALUE_CHARS = 120;
const INPUT = /(\{\{.*?\}\})/;

function quoted(value: unknown): string {
  const text = shorten([value].flat().map(String).join(', '), MAX_VALUE_CHARS);
  return /^\{\{[^{]*\}\}$/.test(text) ? text : `“${text}”`;
}

function wordTarget(
  { type, locator, selector, inRow }: Partial<RecipeStep>,
  field: string | undefined,
): string {
  const {
    name,
    label,
    text,
    role,
    has,
    within,
    css = selector,
    testId,
  } = (locator ?? {}) as Locator;
  const row =
    typeof within === 'object'
      ? (within.has ?? (within.role === 'row' ? within.name : undefined))
      : undefined;
  const isPerRow = inRow === true || row !== undefined;
  // What an element was called in the recorded row need not hold for another.
  const words = name ?? label ?? text ?? (isPerRow ? undefined : field);
  const isField = type === 'fill' || type === 'type' || type === 'clear';
  const kind = isField ? 'textbox' : role;
  const own = words
    ? quoted(words)
    : kind
      ? wordRole(kind)
      : isPerRow
        ? t('role_other')
        : quoted(css ?? testId);
  if (inRow) return css === ':scope' ? t('theRow') : t('inEachRow', own);
  if (row !== undefined && row === field && role === 'combobox') return quoted(row);
  if (row !== undefined && row === field) return t('rowOf', quoted(row));
  if (row) return t('inRowOf', own, quoted(row));
  return has && !field ? t('rowOf', quoted(has)) : own;
}

/** `field` is what its element was called, where the locator does not say. */
export function wordStep(step: RecipeStep, field?: string): string {
  const {
    type,
    value,
    key,
    url,
    text,
    to,
    count,
    button,
    checked,
    accept,
    as,
    files,
    seconds,
    steps,
  } = step;
  const target = wordTarget(step, field);
  const hasTarget = (step.locator ?? step.selector) !== undefined;
  switch (type) {
    case 'click':
      return t(
        button === 'right' ? 'stepRightClick' : Number(count) > 1 ? 'stepDoubleClick' : 'stepClick',
        target,
      );
    case 'fill':
    case 'type':
    case 'select':
      if (step.replace) return t('stepReplace', quoted(step.replace), quoted(value), target);
      return t(
        `step_${type}`,
        value === undefined ? t('aSecret') : quoted(value),
        hasTarget ? target : t('theFocus'),
      );
    case 'check':
      return t(checked === false ? 'stepUntick' : 'stepTick', target);
    case 'press': {
      const keys = String(key).replace('ControlOrMeta', 'Ctrl/⌘');
      return hasTarget ? t('stepPressIn', keys, target) : t('stepPress', keys);
    }
    case 'upload':
      return t(
        'stepUpload',
        Array.isArray(files) ? files.map(quoted).join(', ') : t('role_file'),
        target,
      );
    case 'drag':
      return to ? t('stepDrag', target, wordTarget(to, undefined)) : t('stepDragBy', target);
    case 'dialog':
      return text ? t('stepAnswer', quoted(text)) : t(accept ? 'stepAccept' : 'stepDismiss');
    case 'goto':
      return t('stepOpen', plainAddress(String(url)));
    case 'tab':
      return t(to === 'new' ? 'stepNewTab' : 'stepOpenerTab');
    case 'download':
      return t('stepDownload');
    case 'extract':
      return t('stepCollect', as ? quoted(as) : hasTarget ? target : t('thePage'));
    case 'assert':
      return text
        ? t('stepCheckText', quoted(text))
        : t('stepCheck', hasTarget ? target : quoted(url));
    case 'each': {
      const word = Array.isArray(steps) && steps.length > 0 ? 'stepEach' : 'stepCollectRows';
      const notes = [
        t(step.next === undefined ? 'onOnePage' : 'acrossPages'),
        step.onlyNew === true && t('onlyNewRows'),
        typeof step.max === 'number' && t('atMostRows', String(step.max)),
      ];
      return [t(word), ...notes.filter(Boolean)].join(' · ');
    }
    default:
      return `${pick(STEPS[type].label)} ${hasTarget ? target : (text ?? url ?? seconds) === undefined ? '' : quoted(text ?? url ?? seconds)}`;
  }
}

/** An input stands out from the text around it. */
export function WithInputs({ text }: { text: string }): JSX.Element {
  const parts = revealInvisible(text).split(INPUT);
  return (
    <>{parts.map((part, at) => (at % 2 === 1 ? <var key={at}>{part.slice(2, -2)}</var> : part))}</>
  );
}

export function StepText({ step, field }: { step: RecipeStep; field?: string }): JSX.Element {
  return (
    <span>
      <WithInputs text={wordStep(step, field)} />{' '}
      {step.optional === true && <small class="tag">{t('optional')}</small>}
    </span>
  );
}

/** Every field, for a recipe that someone else has written. The person approves exactly this. */
export function detailsOf(value: unknown): string {
  if (typeof value === 'boolean') return t(value ? 'yes' : 'no');
  if (typeof value !== 'object' || value === null) return revealInvisible(JSON.stringify(value));
  if (Array.isArray(value)) return value.map(detailsOf).join(', ');
  const fields = Object.entries(value).filter(
    ([key, field]) =>
      field !== undefined && !['type', 'exact', 'indexReason', 'steps', 'optional'].includes(key),
  );
  return fields
    .map(([key, field]) =>
      key === 'locator'
        ? detailsOf(field)
        : `${lookUp(`field_${key}`) || revealInvisible(key)} ${detailsOf(field)}`,
    )
    .join(' · ');
}
