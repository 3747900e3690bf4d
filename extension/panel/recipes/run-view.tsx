// One run: how far it is, what it has given, and its receipts.
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Recipe } from '../../../bridge/protocol/recipes/schema.ts';
import { stripInvisible } from '../../../bridge/protocol/text.ts';
import type { RecipeApproval } from '../../messages/recipes.ts';
import { isUnderWay, type RowOutcome, type Run, type RunDetails } from '../../messages/runs.ts';
import { ConfirmButton } from '../parts/confirm-button.tsx';
import { Fields } from '../parts/fields.tsx';
import { Receipt } from '../parts/receipt.tsx';
import { useLoaded } from '../parts/use-loaded.ts';
import { t } from '../parts/words.ts';
import { readRun, readTask, send } from '../parts/worker-port.ts';
import { DataTable } from './data-table.tsx';
import { Failure } from './failure.tsx';
import { cellsOf, Differences, LoopFacts, OutputList } from './outputs.tsx';
import { Rehearsed } from './rehearsal.tsx';

const MAX_DOUBTS_SHOWN = 10;
/** A long table is read this many times as it runs, since each reading takes all its rows. */
const READINGS = 50;

const stateOf = (
  { state }: RowOutcome,
  run: Run,
): Exclude<RowOutcome['state'], 'started'> | 'running' =>
  state === 'started' ? (isUnderWay(run) ? 'running' : 'doubtful') : state;

function Doubt({
  id,
  row: { key, at, line, inputs },
}: {
  id: string;
  row: RowOutcome;
}): JSX.Element {
  const settle = (wasDone: boolean): void => send({ type: 'settleRow', id, key, at, wasDone });
  const question = t('askRowDone', String(line));
  return (
    <div class="box caution" role="group" aria-label={question}>
      <p>{question}</p>
      <Fields fields={Object.entries(inputs).map(([name, value]) => ({ name, value }))} />
      <div class="buttons">
        <button onClick={() => settle(true)}>{t('rowWasDone')}</button>
        <button onClick={() => settle(false)}>{t('rowWasNotDone')}</button>
      </div>
    </div>
  );
}

function TableRows({
  run,
  details,
  active,
}: {
  run: Run;
  details: RunDetails;
  active?: RecipeApproval;
}): JSX.Element {
  const { id } = run;
  const { rows, lacksSecrets } = details;
  const left = isUnderWay(run)
    ? []
    : rows.filter(({ state }) => state === 'waiting' || state === 'failed');
  const doubtful = isUnderWay(run) ? [] : rows.filter((row) => stateOf(row, run) === 'doubtful');
  const results = rows.flatMap((row) =>
    cellsOf(row.outputs ?? []).map((cells) => ({
      [t('columnLine')]: String(row.line),
      [t('columnState')]: t(`row_${stateOf(row, run)}`),
      ...row.inputs,
      // An output may have the name of an input.
      ...Object.fromEntries(
        Object.entries(cells).map(([name, value]) => [
          Object.hasOwn(row.inputs, name) ? t('columnResult', name) : name,
          value,
        ]),
      ),
      ...(row.error && { [t('columnProblem')]: row.error }),
      ...(row.outputs?.some(({ truncated }) => truncated) && {
        [t('columnProblem')]: t('rowIsPart'),
      }),
    })),
  );
  return (
    <>
      {doubtful.slice(0, MAX_DOUBTS_SHOWN).map((row) => (
        <Doubt key={row.key} id={id} row={row} />
      ))}
      {left.length > 0 && lacksSecrets && <p class="warning">{t('chooseFileAgain')}</p>}
      {left.length > 0 && !lacksSecrets && active && (
        <div class="buttons">
          <button
            class="primary"
            onClick={() =>
              send({ type: 'resumeRun', id, hash: active.hash, changes: active.changes ?? [] })
            }
          >
            {t('resumeRows', String(left.length))}
          </button>
        </div>
      )}
      <DataTable name={stripInvisible(run.name)} rows={results} />
    </>
  );
}

function Progress({ id, state, table }: Run): JSX.Element {
  return (
    <>
      <progress aria-label={t('run_running')} max={table?.total} value={table?.done} />
      <div class="buttons">
        {table && (
          <button disabled={state === 'pausing'} onClick={() => send({ type: 'pauseRun', id })}>
            {t('pause')}
          </button>
        )}
        <button class="danger" onClick={() => send({ type: 'stopRun', id })}>
          {t('stop')}
        </button>
      </div>
    </>
  );
}

function RunReceipt({ id, title }: { id: string; title: string }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const task = useLoaded(() => (isOpen ? readTask(id) : undefined), [id, isOpen]);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {task && <Receipt task={task} />}
    </details>
  );
}

interface RunViewProps {
  run: Run;
  /** The content that ran. */
  recipe: Recipe | undefined;
  /** The recipe as it is now. A rehearsal has none. */
  active?: RecipeApproval;
}

export function RunView({ run, recipe, active }: RunViewProps): JSX.Element {
  const {
    id,
    kind,
    state,
    failure,
    table,
    loops = [],
    rehearsal,
    differences,
    receipts,
    changedAt,
  } = run;
  const progress = isUnderWay(run)
    ? Math.floor(((table?.done ?? 0) * READINGS) / Math.max(READINGS, table?.total ?? 0))
    : changedAt;
  const details = useLoaded(() => readRun(id), [id, state, progress], {
    keepsLast: isUnderWay(run),
  });
  const failedRow = details?.rows.findLast(
    ({ error }) => error !== undefined && error === failure?.message,
  );
  const inputs = { ...details?.inputs, ...failedRow?.inputs };
  return (
    <div class="run-view">
      {isUnderWay(run) && <Progress {...run} />}
      {state === 'interrupted' && (
        <p class="warning">
          {t(
            table
              ? 'tableInterrupted'
              : kind === 'rehearsal'
                ? 'run_interrupted'
                : 'noticeInterrupted',
          )}
        </p>
      )}
      {run.isPrivate && <p class="quiet">{t(run.isGone ? 'privateRunGone' : 'privateRun')}</p>}
      {failure && (
        <Failure
          failure={failure}
          recipe={recipe}
          id={active?.hash === run.hash ? active.id : undefined}
          inputs={inputs}
          isPrivate={run.isPrivate}
        />
      )}
      {rehearsal && <Rehearsed {...rehearsal} />}
      {differences && <Differences {...differences} />}
      {loops.map((loop) => (
        <LoopFacts key={loop.step} {...loop} isRehearsal={kind === 'rehearsal'} />
      ))}
      {details && table && <TableRows run={run} details={details} active={active} />}
      {details && kind !== 'rehearsal' && (
        <Fields
          fields={Object.entries(details.inputs).map(([name, value]) => ({
            name,
            value: String(value),
          }))}
        />
      )}
      {details && <OutputList name={stripInvisible(run.name)} outputs={details.outputs} />}
      {receipts.map((each, at) => (
        <RunReceipt
          key={each}
          id={each}
          title={receipts.length > 1 ? t('receiptPart', String(at + 1)) : t('runReceipt')}
        />
      ))}
      {!isUnderWay(run) && kind !== 'rehearsal' && (
        <ConfirmButton
          name={t('deleteRun')}
          question={t(table ? 'askDeleteTable' : 'askDeleteRun')}
          onConfirm={() => send({ type: 'deleteRun', id })}
        />
      )}
    </div>
  );
}
