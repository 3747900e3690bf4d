// One active recipe: its form, its schedules and its runs.
import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { allSteps } from '../../../bridge/protocol/recipes/loops.ts';
import { stripInvisible } from '../../../bridge/protocol/text.ts';
import { familyOf, type RecipeApproval } from '../../messages/recipes.ts';
import { isUnderWay, type Run } from '../../messages/runs.ts';
import { ConfirmButton } from '../parts/confirm-button.tsx';
import { t, wordTime } from '../parts/words.ts';
import { send, useTopic } from '../parts/worker-port.ts';
import { PageHead } from './page-head.tsx';
import { RunForm } from './run-form.tsx';
import { RunStatus } from './run-status.tsx';
import { RunView } from './run-view.tsx';
import { Schedules } from './schedule.tsx';

interface RunRowProps {
  run: Run;
  entry: RecipeApproval;
  all: RecipeApproval[];
  isLatest: boolean;
  /** The person has just started it, or has clicked its notification. */
  isWanted: boolean;
}

function RunRow({ run, entry, all, isLatest, isWanted }: RunRowProps): JSX.Element {
  const [chosen, setChosen] = useState<boolean>();
  const summary = useRef<HTMLElement>(null);
  const isOpen = chosen ?? (isLatest || isWanted);
  useLayoutEffect(() => {
    if (!isWanted) return;
    setChosen(true);
    summary.current?.focus();
    summary.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [isWanted]);
  const toggle = (event: Event): void => {
    event.preventDefault();
    setChosen(!isOpen);
  };
  return (
    <details class="run task box" open={isOpen}>
      <summary ref={summary} onClick={toggle}>
        <strong>
          {run.table?.name ?? t(run.kind === 'schedule' ? 'scheduledRun' : 'singleRun')}
        </strong>
        <time>{wordTime(run.startedAt)}</time>
        <RunStatus run={run} />
      </summary>
      {isOpen && (
        <RunView
          run={run}
          recipe={all.find(({ hash }) => hash === run.hash)?.recipe}
          active={entry}
        />
      )}
    </details>
  );
}

interface RecipePageProps {
  entry: RecipeApproval;
  all: RecipeApproval[];
  wantedRun: string | undefined;
  onBack: () => void;
}

export function RecipePage({ entry, all, wantedRun, onBack }: RecipePageProps): JSX.Element {
  const family = familyOf(entry);
  const runs = useTopic('runs')?.filter((run) => run.family === family) ?? [];
  const remembersRows = allSteps(entry.recipe.steps).some(({ onlyNew }) => onlyNew === true);
  return (
    <div class="view recipe-page">
      <PageHead title={stripInvisible(entry.name)} onBack={onBack} />
      <RunForm entry={entry} isBusy={runs.some(isUnderWay)} />
      <Schedules entry={entry} />
      {runs.length > 0 && (
        <section>
          <h3>{t('runs')}</h3>
          {runs.map((run, at) => (
            <RunRow
              key={run.id}
              {...{ run, entry, all }}
              isLatest={at === 0}
              isWanted={run.id === wantedRun || (isUnderWay(run) && run.kind !== 'schedule')}
            />
          ))}
        </section>
      )}
      {remembersRows && (
        <ConfirmButton
          name={t('forgetRows')}
          question={t('askForgetRows')}
          onConfirm={() => send({ type: 'forgetRows', family })}
        />
      )}
    </div>
  );
}
