import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import type { Topics } from '../../messages/panel.ts';
import type { TaskSummary } from '../../messages/tasks.ts';
import { ConfirmButton } from '../parts/confirm-button.tsx';
import { Entries, Receipt } from '../parts/receipt.tsx';
import { wordCounts } from '../parts/task-counts.ts';
import { useLoaded } from '../parts/use-loaded.ts';
import { t, wordTime } from '../parts/words.ts';
import { problemOf, readTask, reportProblem, send, useTopic } from '../parts/worker-port.ts';
import { exportReceipts } from './export.tsx';
import { Sessions } from './sessions.tsx';

const PAGE_SIZE = 20;

function Welcome(): JSX.Element {
  return (
    <section class="welcome box">
      <h2>{t('welcome')}</h2>
      <ol>
        <li>{t('welcomeAsk')}</li>
        <li>{t('welcomeApprove')}</li>
        <li>{t('welcomeWatch')}</li>
      </ol>
    </section>
  );
}

function OpenReceipt({ id, lastAt }: TaskSummary): JSX.Element | null {
  const task = useLoaded(() => readTask(id), [id, lastAt], { keepsLast: true });
  if (!task) return null;
  return (
    <>
      <Receipt task={task} />
      <div class="row wrapping">
        <button class="link" onClick={() => exportReceipts([task])}>
          {t('exportReceipt')}
        </button>
        <ConfirmButton
          name={t('deleteReceipt')}
          question={t('askDeleteReceipt')}
          onConfirm={() => send({ type: 'deleteTasks', ids: [id] })}
        />
      </div>
    </>
  );
}

function TaskRow({ task, wanted }: { task: TaskSummary; wanted: object | undefined }): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  const summary = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!wanted) return;
    setOpen(true);
    summary.current?.focus();
  }, [wanted]);
  return (
    <details class="task box" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary ref={summary}>
        <strong>{task.label}</strong>
        <time>{wordTime(task.startedAt)}</time>
        <small>
          {wordCounts(task)}
          {task.hasTrouble && <span class="warning"> · {t('hasTrouble')}</span>}
        </small>
      </summary>
      {isOpen && <OpenReceipt {...task} />}
    </details>
  );
}

function Receipts({ wanted }: Pick<TasksProps, 'wanted'>): JSX.Element | null {
  const tasks = useTopic('tasks');
  const [count, setCount] = useState(PAGE_SIZE);
  if (!tasks) return null;
  const ids = tasks.map(({ id }) => id);
  const shown = tasks.slice(0, Math.max(count, ids.indexOf(wanted?.id ?? '') + 1));
  const exportAll = (): void =>
    void Promise.all(ids.map(readTask)).then(
      (all) => exportReceipts(all.filter((task) => task !== undefined)),
      (error: unknown) => reportProblem(problemOf(messageOf(error))),
    );
  return (
    <section>
      <h2>{t('receipts')}</h2>
      {tasks.length === 0 && <p class="quiet">{t('noReceipts')}</p>}
      {shown.map((task) => (
        <TaskRow key={task.id} task={task} wanted={wanted?.id === task.id ? wanted : undefined} />
      ))}
      {tasks.length > 0 && (
        <div class="row wrapping">
          {shown.length < tasks.length && (
            <button class="link" onClick={() => setCount(shown.length + PAGE_SIZE)}>
              {t('showEarlier')}
            </button>
          )}
          <button class="link" onClick={exportAll}>
            {t('exportAll')}
          </button>
          <ConfirmButton
            name={t('deleteAll')}
            question={t('askDeleteAll', String(ids.length))}
            onConfirm={() => send({ type: 'deleteTasks', ids })}
          />
        </div>
      )}
    </section>
  );
}

function DecisionList(): JSX.Element | null {
  const entries = useTopic('decisions');
  if (!entries) return null;
  if (entries.length === 0) return <p class="quiet">{t('none')}</p>;
  return (
    <>
      <ConfirmButton
        name={t('clear')}
        question={t('askClearDecisions')}
        onConfirm={() => send({ type: 'clearDecisions' })}
      />
      <Entries entries={entries} timeOf={wordTime} />
    </>
  );
}

function Decisions(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details class="decisions" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <h2>{t('decisions')}</h2>
      </summary>
      {isOpen && <DecisionList />}
    </details>
  );
}

type TasksProps = Topics['sessions'] & {
  isFirstRun: boolean;
  /** The receipt that the chat has linked to. It is a new object at each click. */
  wanted: { id: string } | undefined;
};

export function Tasks({ sessions, offeredTab, isFirstRun, wanted }: TasksProps): JSX.Element {
  return (
    <div class="view">
      {isFirstRun && <Welcome />}
      <Sessions sessions={sessions} offeredTab={offeredTab} />
      <Receipts wanted={wanted} />
      <Decisions />
    </div>
  );
}
