import type { JSX } from 'preact';
import { isUnderWay, type Run } from '../../messages/runs.ts';
import { t, wordTime } from '../parts/words.ts';

function wordOutcome({ state, failure, differences, loops = [] }: Run): string {
  if (failure?.needsSignIn) return t('runNeedsSignIn');
  if (failure && ['CANCELLED', 'STOPPED_BY_USER'].includes(failure.errorCode)) {
    return t('state_stopped');
  }
  if (state !== 'done') return t(`run_${state}`);
  if (loops.some(({ stoppedBy, doubtful }) => stoppedBy ?? doubtful.length > 0)) {
    return t('state_partial');
  }
  return t(differences ? 'runChanged' : 'run_done');
}

export function RunStatus({
  run,
  withTime = false,
}: {
  run: Run;
  withTime?: boolean;
}): JSX.Element {
  const { state, table, startedAt } = run;
  const tone =
    state === 'done' || isUnderWay(run) ? 'good' : state === 'paused' ? 'caution' : 'bad';
  const facts = [
    table && t('rowsDone', String(table.done), String(table.total)),
    withTime && wordTime(startedAt),
  ];
  return (
    <small>
      <span class={tone}>{wordOutcome(run)}</span>
      {facts.map((fact) => fact && ` · ${fact}`)}
    </small>
  );
}
