// A dropped table: its columns matched with the inputs, and its rows checked, before any runs.
import type { JSX } from 'preact';
import { useMemo, useRef, useState } from 'preact/hooks';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { isSecret } from '../../../bridge/protocol/rows/keys.ts';
import { WITHHELD } from '../../../bridge/protocol/secrets.ts';
import { stripInvisible } from '../../../bridge/protocol/text.ts';
import { familyOf, type RecipeApproval } from '../../messages/recipes.ts';
import type { TablePreview, TableRequest } from '../../messages/runs.ts';
import { Cause } from '../parts/detail.tsx';
import { Option } from '../parts/option.tsx';
import { useLoaded } from '../parts/use-loaded.ts';
import { t, wordTime } from '../parts/words.ts';
import { previewTable, request } from '../parts/worker-port.ts';
import { MaySend } from './content.tsx';
import { DataTable } from './data-table.tsx';
import { InputFields, useFormValues, withFiles, wordName } from './input-fields.tsx';
import type { ReadTable } from './read-table.ts';

const ENCODINGS = [
  'utf-8',
  'gbk',
  'big5',
  'shift_jis',
  'euc-kr',
  'windows-1252',
  'windows-1250',
  'windows-1251',
  'macintosh',
  'utf-16le',
];
const MAX_FILES_NAMED = 5;

type Answers = Pick<TableRequest, 'isAnew' | 'done' | 'removed'>;
const NO_ANSWERS: Answers = { isAnew: false, done: [], removed: 0 };

/** Reads `3, 7-9` against the lines that the table has. */
function linesIn(text: string, lines: number[]): number[] {
  const spans = [...text.normalize('NFKC').matchAll(/(\d+)(?:\s*[-–]\s*(\d+))?/g)].map(
    ([, first, last = first]) => [Number(first), Number(last)] as const,
  );
  return lines.filter((line) => spans.some(([first, last]) => line >= first && line <= last));
}

function Unmatched({
  count,
  first,
  lines,
  onAnswer,
}: NonNullable<TablePreview['unmatched']> & {
  lines: number[];
  onAnswer: (answers: Answers) => void;
}): JSX.Element {
  const [text, setText] = useState('');
  const done = linesIn(text, lines);
  return (
    <div class="box caution">
      <p>{t('rowsUnmatched', String(count))}</p>
      <ul class="quiet">
        {first.map((row) => (
          <li key={row}>{stripInvisible(row)}</li>
        ))}
      </ul>
      <label class="field">
        <span>{t('linesAlreadyDone')}</span>
        <input
          value={text}
          placeholder="2-5, 8"
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <button
        type="button"
        disabled={done.length > count}
        onClick={() => onAnswer({ isAnew: false, done, removed: count - done.length })}
      >
        {t('restWereRemoved', String(Math.max(0, count - done.length)))}
      </button>
    </div>
  );
}

interface TableFormProps {
  entry: RecipeApproval;
  file: File;
  isBusy: boolean;
  onClose: () => void;
}

export function TableForm({ entry, file, isBusy, onClose }: TableFormProps): JSX.Element {
  const { hash, changes = [] } = entry;
  const specs = useMemo(() => inputSpecsOf(entry.recipe), [hash]);
  const [id] = useState(() => crypto.randomUUID());
  const [chosen, setChosen] = useState(new Map<string, string>());
  const [encoding, setEncoding] = useState<string>();
  const [answers, setAnswers] = useState(NO_ANSWERS);
  const [uploads, setUploads] = useState<File[]>([]);
  // The readers of tables are large, and most panels never need them.
  const load = async (): Promise<ReadTable> =>
    (await import('./read-table.ts')).readTable(file, specs, chosen, encoding);
  const latest = useLoaded(load, [specs, chosen, encoding]);
  // The form stays while the table is read anew, and only a reading that is up to date can run.
  const shown = useRef(latest);
  const read = (shown.current = latest ?? shown.current);
  const others = specs.filter(
    ({ name }) => read && read.matches.size > 0 && !read.matches.has(name),
  );
  const form = useFormValues(others);
  const common = Object.fromEntries(
    Object.entries(form.values).filter(([, value]) => value !== ''),
  );
  const isFilledIn = others.every(
    ({ name, required = true }) => !required || Object.hasOwn(common, name),
  );
  const table =
    latest?.rows && isFilledIn
      ? { family: familyOf(entry), hash, name: file.name, rows: latest.rows, common, ...answers }
      : undefined;
  const preview = useLoaded(
    () => table && previewTable(table),
    [latest, JSON.stringify(common), answers, isBusy],
  );
  const { states = [], files = [], unmatched, earlierAt, problem } = preview ?? {};
  const due = states.filter((state) => state === 'waiting' || state === 'failed').length;
  const given = [...uploads, ...Object.values(form.files)];
  const missing = files.filter((name) => !given.some((each) => each?.name.normalize() === name));
  const run = (event: Event): void => {
    event.preventDefault();
    if (!table) return;
    const needed = given.filter((each) => files.includes(each?.name.normalize() ?? ''));
    void withFiles(needed, (all) =>
      request({ type: 'runTable', id, table, files: all, hash, changes }),
    ).then((hasBegun) => hasBegun && onClose());
  };
  const rows = read?.rows?.map(({ line, inputs }, at) => ({
    [t('columnLine')]: String(line),
    ...(earlierAt !== undefined &&
      states[at] && {
        [t('columnState')]: t(`row_${states[at] === 'started' ? 'doubtful' : states[at]}`),
      }),
    ...Object.fromEntries(
      specs.flatMap((spec) =>
        read.matches.has(spec.name)
          ? [[spec.name, isSecret(spec) ? WITHHELD : inputs[spec.name]]]
          : [],
      ),
    ),
  }));
  return (
    <form class="box" aria-label={file.name} onSubmit={run}>
      <p>
        <strong>{file.name}</strong>
      </p>
      {(read?.needsEncoding || encoding) && (
        <label class="field">
          <span>{t('askEncoding')}</span>
          <select
            value={encoding ?? ''}
            onChange={(event) => setEncoding(event.currentTarget.value || undefined)}
          >
            {['', ...ENCODINGS].map((each) => (
              <option key={each}>{each}</option>
            ))}
          </select>
        </label>
      )}
      {read && read.columns.length > 0 && (
        <fieldset>
          <legend>{t(read.matches.size > 0 ? 'matchColumns' : 'noColumnMatches')}</legend>
          {specs.map(({ name }) => (
            <label key={name} class="row">
              <span class="grow">{wordName(name)}</span>
              <select
                value={read.matches.get(name) ?? ''}
                onChange={(event) =>
                  setChosen(new Map(chosen).set(name, event.currentTarget.value))
                }
              >
                <option value="">{t('sameForEveryRow')}</option>
                {read.columns.map((column) => (
                  <option key={column} value={column}>
                    {column}
                  </option>
                ))}
              </select>
            </label>
          ))}
        </fieldset>
      )}
      {read && !read.problem && read.columns.length === 0 && (
        <p class="warning">{t('emptyTable')}</p>
      )}
      <InputFields specs={others} form={form} />
      {(read?.problem ?? problem) && (
        <Cause summary={t('tableProblem')} text={read?.problem ?? problem ?? ''} />
      )}
      {read?.unused && read.unused.length > 0 && (
        <p class="quiet">{t('unusedColumns', read.unused.join(', '))}</p>
      )}
      {rows && (
        <DataTable
          name={file.name}
          rows={rows as Record<string, string>[]}
          firstCount={3}
          canSave={false}
        />
      )}
      {unmatched && (
        <Unmatched
          {...unmatched}
          lines={read?.rows?.map(({ line }) => line) ?? []}
          onAnswer={setAnswers}
        />
      )}
      {earlierAt !== undefined && !unmatched && (
        <p>{t('rowsRanBefore', String(states.length - due), wordTime(earlierAt))}</p>
      )}
      {(earlierAt !== undefined || answers.isAnew) && (
        <Option
          title={t('runAllAgain')}
          meaning={t('explainRunAllAgain')}
          checked={answers.isAnew}
          onPick={(isAnew) => setAnswers({ ...NO_ANSWERS, isAnew })}
        />
      )}
      {(missing.length > 0 || uploads.length > 0) && (
        <label class="field">
          <span>
            {missing.length > 0
              ? t(
                  'chooseUploads',
                  String(missing.length),
                  missing.slice(0, MAX_FILES_NAMED).join(', '),
                )
              : t('uploadsChosen')}
          </span>
          <input
            type="file"
            multiple
            onChange={({ currentTarget }) =>
              setUploads([...uploads, ...(currentTarget.files ?? [])])
            }
          />
        </label>
      )}
      {states.length > 0 && <p class="good">{t('rowsChecked', String(states.length))}</p>}
      <MaySend changes={changes} />
      <div class="buttons">
        <button type="button" onClick={onClose}>
          {t('cancel')}
        </button>
        <button class="primary" disabled={isBusy || due === 0 || missing.length > 0}>
          {t('runRows', String(due))}
        </button>
      </div>
    </form>
  );
}
