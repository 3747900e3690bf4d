// One task's receipt. The panel and the exported file both show this.
import {
  Ban,
  Check,
  CircleAlert,
  CircleHelp,
  Clock,
  FileDown,
  type LucideIcon,
} from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import { printEndpoint } from '../../../bridge/protocol/changes.ts';
import { revealInvisible } from '../../../bridge/protocol/text.ts';
import type { ActivityEntry } from '../../messages/activity.ts';
import {
  type AllowedBy,
  isSent,
  type Task,
  type TaskChange,
  type TaskFile,
  type TaskList,
} from '../../messages/tasks.ts';
import { EntryText } from './entry.tsx';
import { MODE_NAMES, plainAddress, t } from './words.ts';

const FATES: Record<TaskChange['state'], [LucideIcon, tone: string]> = {
  held: [Clock, 'caution'],
  withheld: [Ban, 'quiet'],
  pending: [Clock, 'caution'],
  sent: [Check, 'good'],
  accepted: [Check, 'good'],
  failed: [CircleAlert, 'bad'],
  unknown: [CircleHelp, 'caution'],
};

function Time({ at }: { at: number }): JSX.Element {
  const text = new Intl.DateTimeFormat(t('language'), { timeStyle: 'medium' }).format(at);
  return <time dateTime={new Date(at).toISOString()}>{text}</time>;
}

function wordAllowedBy(by: AllowedBy): string {
  const isMode =
    by === 'relaxed' || by === 'autonomous' || by === 'never-confirm' || by === 'unrestricted';
  return isMode ? t('allowedBy_mode', t(MODE_NAMES[by])) : t(`allowedBy_${by}`);
}

function ChangeRow(change: TaskChange): JSX.Element {
  const {
    at,
    site,
    control,
    grade,
    state,
    status,
    path = '',
    allowedBy,
    withheldBy = 'page',
  } = change;
  const [Icon, tone] = FATES[state];
  const fate = state === 'withheld' ? t(`withheld_${withheldBy}`) : t(`change_${state}`);
  return (
    <li class="change">
      <Icon class={tone} />
      <div>
        <strong>
          {control ? <bdi>“{revealInvisible(control)}”</bdi> : t('aChange')}{' '}
          {grade !== 'ordinary' && grade !== 'harmless' && (
            <span class="tag">{t(`risk_${grade}`)}</span>
          )}
        </strong>
        <small>
          <Time at={at} /> · {plainAddress(site)}
        </small>
        <code>{revealInvisible(printEndpoint({ ...change, path }))}</code>
        <p>{status ? t('withStatus', fate, String(status)) : fate}</p>
        {allowedBy && isSent(change) && <p>{wordAllowedBy(allowedBy)}</p>}
      </div>
    </li>
  );
}

function FileRow({ name, site = '', bytes }: TaskFile): JSX.Element {
  const size = new Intl.NumberFormat(t('language'), { maximumFractionDigits: 1 }).format(
    Math.max(0.1, bytes / 1000),
  );
  return (
    <li class="change">
      <FileDown />
      <div>
        <bdi>{name ? revealInvisible(name) : t('aFile')}</bdi>
        <small>
          {size} kB · {plainAddress(site)}
        </small>
      </div>
    </li>
  );
}

export function Entries({
  entries,
  timeOf,
}: {
  entries: ActivityEntry[];
  timeOf?: (at: number) => string;
}): JSX.Element {
  return (
    <ol class="log">
      {entries.map((entry, index) => (
        <li key={index}>
          {timeOf ? <time>{timeOf(entry.at)}</time> : <Time at={entry.at} />}
          <span>
            <EntryText {...entry} withPlace />
          </span>
        </li>
      ))}
    </ol>
  );
}

function Dropped({ task, list }: { task: Task; list: TaskList }): JSX.Element | null {
  const count = task.dropped[list];
  return count ? <p class="warning">{t('droppedItems', String(count))}</p> : null;
}

function Part({
  task,
  list,
  children,
}: {
  task: Task;
  list: TaskList;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <>
      <h3>{t(`receipt_${list}`)}</h3>
      <Dropped task={task} list={list} />
      {task[list].length > 0 ? <ul>{children}</ul> : <p class="quiet">{t('none')}</p>}
    </>
  );
}

export function Receipt({ task, isWhole = false }: { task: Task; isWhole?: boolean }): JSX.Element {
  const { sites, changes, files, steps, hasStepsOnly } = task;
  const [showsSteps, setShowsSteps] = useState(isWhole || hasStepsOnly === true);
  const recipes = [
    ...new Set(steps.flatMap(({ deed, subject }) => (deed === 'recipe' && subject) || [])),
  ];
  return (
    <div class="receipt">
      {recipes.length > 0 && <p>{t('ranRecipes', recipes.map(revealInvisible).join(', '))}</p>}
      {hasStepsOnly ? (
        <p class="quiet">{t('stepsOnly')}</p>
      ) : (
        <>
          <Part task={task} list="sites">
            {sites.map((site) => (
              <li key={site}>{plainAddress(site)}</li>
            ))}
          </Part>
          <Part task={task} list="changes">
            {changes.map((change) => (
              <ChangeRow key={change.id} {...change} />
            ))}
          </Part>
          {files.length > 0 && (
            <Part task={task} list="files">
              {files.map((file, index) => (
                <FileRow key={index} {...file} />
              ))}
            </Part>
          )}
        </>
      )}
      <details open={showsSteps} onToggle={(event) => setShowsSteps(event.currentTarget.open)}>
        <summary>{t('receipt_steps', String(steps.length))}</summary>
        <Dropped task={task} list="steps" />
        {showsSteps && <Entries entries={steps} />}
      </details>
    </div>
  );
}
