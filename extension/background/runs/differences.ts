// How the outputs of a scheduled run differ from those of the one before.
import { collapse } from '../../../bridge/protocol/text.ts';
import {
  baseNameOf,
  type Difference,
  isRowList,
  type OutputRow,
  type Outputs,
  textOf,
} from '../../messages/runs.ts';
import { PASSING_TIME } from '../../view/words.ts';

const AGE =
  /\b(\d+|an?) (days?|weeks?|months?|years?) ago\b|\b(yesterday|last (week|month|year))\b|\d+ ?(天|周|个月|年)前|昨天/gi;

/** "3 minutes ago" changes by itself. A time of day may be just what is watched. */
const meaningOf = (text = ''): string =>
  collapse(text.replace(PASSING_TIME, (time) => (time.includes(':') ? time : '')).replace(AGE, ''));

const isAddress = (value: string): boolean => /^https?:/.test(value);

/** Addresses come last, since they say least to a reader. */
const cellsOf = (row: OutputRow): [string, string][] =>
  Object.entries(row).sort(([, a], [, b]) => Number(isAddress(a)) - Number(isAddress(b)));

function lineOf(row: OutputRow): string {
  const values = Object.values(row).filter(Boolean);
  return values.filter((value) => !isAddress(value)).join(' · ') || values.join(' · ');
}

/** The rows of the first that the second lacks, counting those that are alike. */
function without(rows: OutputRow[], others: OutputRow[]): OutputRow[] {
  const keyOf = (row: OutputRow): string =>
    JSON.stringify(
      Object.entries(row).flatMap(([column, value]) =>
        meaningOf(value) ? [column, meaningOf(value)] : [],
      ),
    );
  const left = Map.groupBy(others, keyOf);
  return rows.filter((row) => left.get(keyOf(row))?.pop() === undefined);
}

/** A column that names each row, and by which the most rows that differ are found again. */
function keyColumn(
  before: OutputRow[],
  after: OutputRow[],
  gone: OutputRow[],
  come: OutputRow[],
): string | undefined {
  const isUnique = (rows: OutputRow[], column: string): boolean =>
    rows.every((row) => row[column]) &&
    new Set(rows.map((row) => row[column])).size === rows.length;
  const paired = (column: string): number =>
    new Set(gone.map((row) => row[column])).intersection(new Set(come.map((row) => row[column])))
      .size;
  // Two rows are not one because they cost the same.
  const columns = cellsOf(after[0] ?? {}).flatMap(([column, value], at) =>
    at === 0 || /\p{L}{2}|^[\p{L}#-]+\d/u.test(value) ? column : [],
  );
  return columns
    .filter((each) => isUnique(before, each) && isUnique(after, each))
    .sort((a, b) => paired(b) - paired(a))[0];
}

function ofRows(before: OutputRow[], after: OutputRow[]): Difference[] {
  const [gone, come] = [without(before, after), without(after, before)];
  const key = keyColumn(before, after, gone, come);
  const unpaired = new Map(gone.map((row, at) => [key === undefined ? at : row[key], row]));
  const changed = come.flatMap((row): Difference[] => {
    const earlier = key === undefined ? undefined : unpaired.get(row[key]);
    if (key === undefined || !earlier) return [{ label: '', after: lineOf(row) }];
    unpaired.delete(row[key]);
    return Object.keys({ ...earlier, ...row })
      .filter((column) => meaningOf(earlier[column]) !== meaningOf(row[column]))
      .map((column) => ({
        label: `${row[key]} · ${column}`,
        before: earlier[column] ?? '',
        after: row[column] ?? '',
      }));
  });
  return [...changed, ...unpaired.values().map((row) => ({ label: '', before: lineOf(row) }))];
}

/**
 * With no `before` it is the first run, which has nothing to differ from. `isOnlyNew` tells of a step
 * that skips what earlier runs have done, so that all that it brings is news.
 */
export function differencesOf(
  before: Outputs | undefined,
  after: Outputs,
  isOnlyNew: (step: number) => boolean,
): Difference[] {
  const isSame = (a: Outputs[number], b: Outputs[number]): boolean =>
    a.action === b.action && (a.name ? a.name === b.name : a.step === b.step);
  const gone = (before ?? []).flatMap((output): Difference[] => {
    const { step, action, name = '', value } = output;
    const isKept = after.some((each) => isSame(each, output));
    if (isKept || isOnlyNew(step) || ['screenshot', 'download'].includes(action)) return [];
    return isRowList(value) ? ofRows(value, []) : [{ label: name, before: textOf(value) }];
  });
  const changed = after.flatMap((output): Difference[] => {
    const { step, action, name, value } = output;
    if (action === 'screenshot') return [];
    if (action === 'download') {
      return isOnlyNew(step) ? [{ label: '', after: baseNameOf(textOf(value)) }] : [];
    }
    if (isOnlyNew(step) && isRowList(value)) return ofRows([], value);
    if (!before) return [];
    const earlier = before.find((each) => isSame(output, each));
    if (isRowList(value)) return ofRows(isRowList(earlier?.value) ? earlier.value : [], value);
    const [was, is] = [earlier && textOf(earlier.value), textOf(value)];
    return meaningOf(was) === meaningOf(is) ? [] : [{ label: name ?? '', before: was, after: is }];
  });
  return [...changed, ...gone];
}
