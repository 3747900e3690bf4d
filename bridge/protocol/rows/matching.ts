// Matches the rows of a report with those of the table, which may have been edited since.
import { BrowserError } from '../errors.ts';
import { shorten } from '../text.ts';
import { badFile } from '../user-files.ts';
import type { KeyedRow } from './keys.ts';
import { CUT_LINE, type NewEntry, type ReportEntry, type RowReport } from './report.ts';

const MAX_NAMED = 20;

/** What the person has said on the command line, by lines of the table. */
export interface Answers {
  /** To run again, although they may have had an effect. */
  retry: number[];
  /** Where the report's rows that match none are now. */
  done: number[];
  /** How many of those were taken out of the table. */
  removed: number;
}

const digestOf = (key: string): string => key.replace(/\.\d+$/, '');

export const mayHaveRun = (entry: ReportEntry | undefined): boolean =>
  entry !== undefined && entry.state !== 'waiting' && entry.state !== 'failed';

/** Format 1 gave `A,B` and `B,A` the same key, so its word on one of them counts only if all are done. */
function takeOverOldKeys(report: RowReport, rows: KeyedRow[]): void {
  const groups = new Map<string, KeyedRow[]>();
  for (const row of rows) {
    const digest = digestOf(row.oldKey);
    if (!groups.get(digest)?.push(row)) groups.set(digest, [row]);
  }
  const entryOf = ({ oldKey }: KeyedRow): ReportEntry | undefined => report.latest.get(oldKey);
  const isClear = (group: KeyedRow[]): boolean =>
    new Set(group.map(({ key }) => digestOf(key))).size === 1 ||
    group.every((row) => entryOf(row)?.state === 'done');
  const matched = [...groups.values()]
    .filter(isClear)
    .flat()
    .filter((row) => entryOf(row) && !report.latest.has(row.key));
  report.rename(new Map(matched.map(({ oldKey, key }) => [oldKey, key])));
}

/** Of two rows that are alike, one ran and one failed, and one is left. It may be either. */
function doubtLostTwins(report: RowReport, keys: Set<string>): void {
  const entries = [...report.latest.values()];
  const ran = new Map(
    entries
      .filter((entry) => mayHaveRun(entry) && keys.has(entry.key))
      .map(({ key }) => [digestOf(key), key]),
  );
  const swaps = new Map<string, string>();
  for (const { key } of entries.filter((entry) => !mayHaveRun(entry) && !keys.has(entry.key))) {
    const twin = ran.get(digestOf(key));
    if (twin && !swaps.has(twin)) swaps.set(twin, key).set(key, twin);
  }
  report.rename(swaps);
}

/** As `--done` and `--retry` take them. */
export function printLines(lines: number[]): string {
  const all = new Set(lines);
  return [...all]
    .sort((a, b) => a - b)
    .flatMap((line) => {
      if (all.has(line - 1) && all.has(line + 1)) return [];
      return all.has(line - 1) && all.has(line - 2) ? [`-${line}`] : [`,${line}`];
    })
    .join('')
    .slice(1);
}

/** The person has to say what has become of those rows of the report. */
export class UnmatchedError extends BrowserError {
  readonly entries: ReportEntry[];

  constructor({ code, message, details }: BrowserError, entries: ReportEntry[]) {
    super(code, message, details);
    this.entries = entries;
  }
}

function unmatchedError(
  path: string,
  unmatched: ReportEntry[],
  rows: KeyedRow[],
  unknown: KeyedRow[],
): BrowserError {
  const describe = ({ key, line, state, row }: ReportEntry): string => {
    const was = `line ${line}${row ? ` (${row})` : ''} ${state === 'done' ? 'is done' : 'was begun'}`;
    const twins = rows
      .filter(({ oldKey }) => digestOf(oldKey) === digestOf(key))
      .map((each) => each.line);
    if (twins.length > 1) {
      return `  ${was}, and its report, of format 1, cannot tell lines ${printLines(twins)} apart`;
    }
    const now = unknown.find((each) => each.line === line);
    return `  ${was}${now ? `, and that line now reads ${shorten(now.shown, 200)}` : ''}`;
  };
  const problem = [
    `${unmatched.length} rows of its report match none of its own. They may be there in another spelling, as when a spreadsheet rewrites numbers and dates, so no row was run.`,
    ...unmatched.slice(0, MAX_NAMED).map(describe),
    ...(unmatched.length > MAX_NAMED ? [`  and ${unmatched.length - MAX_NAMED} more`] : []),
  ];
  return badFile(
    path,
    problem.join('\n'),
    `Put those rows back as they were. Or account for all ${unmatched.length}: --done 2-5,8 names the lines that they are now, which are then not run, and --removed N says how many you have taken out.`,
  );
}

/** Brings the report up to date with the table. Throws where that could run a row a second time. */
export function matchReport(
  path: string,
  report: RowReport,
  rows: KeyedRow[],
  recipe: string,
  { retry, done, removed }: Answers,
): void {
  takeOverOldKeys(report, rows);
  const keys = new Set(rows.map(({ key }) => key));
  doubtLostTwins(report, keys);
  const fieldsOf = ({ key, line, shown }: KeyedRow): Omit<NewEntry, 'state'> => ({
    recipe,
    key,
    line,
    row: shown,
  });
  const unknown = rows.filter(({ key }) => !mayHaveRun(report.latest.get(key)));
  const entries = [...report.latest.values()].filter(mayHaveRun);
  for (const entry of entries.filter(({ key, isRemoved }) => isRemoved && keys.has(key))) {
    report.note({ ...entry, recipe, isRemoved: undefined });
  }
  const unmatched =
    unknown.length === 0
      ? []
      : entries.filter(({ key, isRemoved }) => !isRemoved && !keys.has(key));
  // Correcting the row that went wrong, and naming its line, is answer enough.
  const isAnswered = ({ state, line }: ReportEntry): boolean =>
    state !== 'done' && retry.includes(line);
  const [named, lines] = [new Set(done), new Set(rows.map(({ line }) => line))];
  const stray = done.find((line) => !lines.has(line));
  if (stray !== undefined) {
    throw badFile(path, `--done names line ${stray}, which is no row.`, 'Correct --done.');
  }
  const claimed = unknown.filter(({ line }) => named.has(line));
  const open = unmatched.filter((entry) => !isAnswered(entry));
  if (claimed.length > open.length) {
    throw badFile(
      path,
      `--done names ${claimed.length} rows that have not run, and only ${open.length} of the report's match none.`,
      'Correct --done, or leave it out.',
    );
  }
  // The count must fit exactly, or a flag that is left in the command would answer for a later edit.
  if (open.length > 0 && claimed.length + removed !== open.length) {
    throw new UnmatchedError(unmatchedError(path, open, rows, unknown), open);
  }
  for (const entry of unmatched) report.note({ ...entry, recipe, isRemoved: true });
  for (const row of claimed) report.note({ ...fieldsOf(row), state: 'done' });
  const next = unknown.find(({ line }) => !named.has(line));
  if (report.hasUnknownCut && next) {
    report.note({ ...fieldsOf(next), state: 'doubtful', error: CUT_LINE });
  }
}
