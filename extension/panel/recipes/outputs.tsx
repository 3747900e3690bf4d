import { FileDown } from 'lucide-preact';
import type { JSX } from 'preact';
import browser from 'webextension-polyfill';
import type { LoopReport } from '../../../bridge/protocol/recipes/schema.ts';
import { stripInvisible } from '../../../bridge/protocol/text.ts';
import {
  baseNameOf,
  isRowList,
  type OutputRow,
  type Outputs,
  type Run,
  textOf,
} from '../../messages/runs.ts';
import { t } from '../parts/words.ts';
import { reportProblem } from '../parts/worker-port.ts';
import { DataTable } from './data-table.tsx';

const nameOf = ({ name, step }: Outputs[number]): string => name ?? t('stepNumber', String(step));
const isValue = ({ action }: Outputs[number]): boolean =>
  !['each', 'download', 'screenshot'].includes(action);

/** What one row of a table has given, with a line for each row that its loops have collected. */
export function cellsOf(outputs: Outputs): OutputRow[] {
  const files = outputs.flatMap(({ action, value }) =>
    action === 'download' ? baseNameOf(textOf(value)) : [],
  );
  const values = Object.fromEntries([
    ...outputs.filter(isValue).map((output) => [nameOf(output), textOf(output.value)]),
    ...(files.length > 0 ? [[t('receipt_files'), files.join(', ')]] : []),
  ]) as OutputRow;
  const rows = outputs.flatMap(({ action, value }) =>
    action === 'each' && isRowList(value) ? value : [],
  );
  return rows.length > 0 ? rows.map((row) => ({ ...values, ...row })) : [values];
}

async function showFile(filename: string): Promise<void> {
  const [item] = await browser.downloads.search({ filename, exists: true });
  if (item) await browser.downloads.show(item.id);
  else reportProblem({ word: 'fileMissing' });
}

export function OutputList({ name, outputs }: { name: string; outputs: Outputs }): JSX.Element {
  const values = outputs.filter(isValue);
  const {
    download: files = [],
    screenshot: shots = [],
    each: lists = [],
  } = Object.groupBy(outputs, ({ action }) => action);
  return (
    <>
      {values.length > 0 && <DataTable name={name} rows={cellsOf(values)} />}
      {values.some(({ truncated }) => truncated) && <p class="warning">{t('valueCut')}</p>}
      {lists.map(
        ({ step, value }) =>
          isRowList(value) && value.length > 0 && <DataTable key={step} name={name} rows={value} />,
      )}
      <ul>
        {files.map(({ value }, at) => (
          <li key={at}>
            <button class="link" onClick={() => void showFile(textOf(value))}>
              <FileDown /> <bdi>{stripInvisible(baseNameOf(textOf(value)))}</bdi>
            </button>
          </li>
        ))}
      </ul>
      {shots.map((shot, at) => (
        <img key={at} src={textOf(shot.value)} alt={nameOf(shot)} />
      ))}
    </>
  );
}

export function LoopFacts({
  rows,
  pages,
  skipped,
  doubtful,
  stoppedBy,
  isRehearsal,
}: LoopReport & { isRehearsal: boolean }): JSX.Element {
  return (
    <>
      <p class="quiet">
        {t('loopDid', String(rows), String(pages))}{' '}
        {skipped > 0 && t('loopSkipped', String(skipped))}
      </p>
      {stoppedBy && (
        <p class={isRehearsal ? 'quiet' : 'warning'}>
          {t(isRehearsal ? 'loopSample' : `loopStopped_${stoppedBy}`)}
        </p>
      )}
      {doubtful.length > 0 && (
        <p class="warning">{t('loopDoubtful', stripInvisible(doubtful.join(', ')))}</p>
      )}
    </>
  );
}

export function Differences({ count, first }: NonNullable<Run['differences']>): JSX.Element {
  return (
    <ul class="differences" aria-label={t('runChanged')}>
      {first.map(({ label, before, after }, at) => (
        <li key={at}>
          {label && <strong dir="auto">{stripInvisible(label)} </strong>}
          {before !== undefined && (
            <del dir="auto">
              {after === undefined && '− '}
              {stripInvisible(before)}
            </del>
          )}
          {before !== undefined && after !== undefined && ' → '}
          {after !== undefined && (
            <ins dir="auto">
              {before === undefined && '+ '}
              {stripInvisible(after)}
            </ins>
          )}
        </li>
      ))}
      {count > first.length && <li>{t('noticeDifferences', String(count))}</li>}
    </ul>
  );
}
