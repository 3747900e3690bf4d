import { CalendarClock } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { covers, type Level, type Rule } from '../../../bridge/protocol/access.ts';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { allMoves, samplePlanOf, stepsIn } from '../../../bridge/protocol/recipes/plan.ts';
import type { Recipe } from '../../../bridge/protocol/recipes/schema.ts';
import { levelByRules, rulesFor } from '../../../bridge/protocol/sites.ts';
import { levelOfSteps } from '../../../bridge/protocol/steps.ts';
import { familyOf, type RecipeApproval, sitesOf } from '../../messages/recipes.ts';
import { obstacleToScheduling, type Schedule, timingSchema } from '../../messages/schedules.ts';
import { ConfirmButton } from '../parts/confirm-button.tsx';
import { plainAddress, t, wordTime } from '../parts/words.ts';
import { request, send, useTopic } from '../parts/worker-port.ts';
import { MaySend } from './content.tsx';
import { InputFields, useFormValues } from './input-fields.tsx';
import { useCheckedSubmit } from './run-form.tsx';
import { TimingFields, USUAL_TIMING, wordTiming } from './timing-fields.tsx';

export const wordNext = ({ pausedBy, nextAt }: Schedule): string =>
  pausedBy ? t('schedulePaused') : t('nextRun', wordTime(nextAt));

function levelFor(recipe: Recipe): Level {
  if (recipe.source) return 'script';
  const { moves } = samplePlanOf({
    ...recipe,
    domains: recipe.domains ?? sitesOf(recipe).map((site) => new URL(site).host),
  });
  return allMoves(moves).some(({ loop }) => loop?.next) ? 'act' : levelOfSteps(stepsIn(moves));
}

/** The rules that a scheduled run would need, and that there are not. A site keeps its mode and its mark. */
function useMissingRules(recipe: Recipe): Rule[] {
  const { rules = [], mode } = useTopic('access') ?? {};
  const level = levelFor(recipe);
  const lacking = sitesOf(recipe).filter(
    (site) => mode !== 'unrestricted' && !covers(levelByRules(rules, site), level),
  );
  return lacking.map((site) => ({ ...rulesFor(rules, site)[0], site, level }));
}

function MissingRule({ rule }: { rule: Rule }): JSX.Element {
  const { rules = [] } = useTopic('access') ?? {};
  const site = plainAddress(rule.site);
  if (levelByRules(rules, rule.site) === 'blocked') {
    return <p class="warning">{t('scheduleBlocked', site)}</p>;
  }
  return (
    <div class="box caution">
      <p>{t('scheduleNeedsRule', site, t(`level_${rule.level}`))}</p>
      <button type="button" onClick={() => send({ type: 'setRules', rules: [rule] })}>
        {t('addThatRule')}
      </button>
    </div>
  );
}

function ScheduleForm({
  entry,
  schedule,
  onClose,
}: {
  entry: RecipeApproval;
  schedule?: Schedule;
  onClose: () => void;
}): JSX.Element {
  const { recipe, hash, changes = [] } = entry;
  const specs = inputSpecsOf(recipe);
  const [id] = useState(() => schedule?.id ?? crypto.randomUUID());
  const [timing, setTiming] = useState({ ...USUAL_TIMING, ...schedule?.timing });
  const form = useFormValues(specs, schedule?.inputs as Record<string, string> | undefined);
  const missing = useMissingRules(recipe);
  const [submit, problem] = useCheckedSubmit(recipe, form.values, () => {
    const setting = {
      id,
      family: familyOf(entry),
      inputs: form.values,
      timing: timingSchema.parse(timing),
      hash,
      changes,
    };
    void request({ type: 'setSchedule', ...setting }).then((isSet) => isSet && onClose());
  });
  return (
    <form class="box" aria-label={t('schedule')} onSubmit={submit}>
      <TimingFields value={timing} onChange={setTiming} />
      <InputFields specs={specs} form={form} />
      {problem}
      <MaySend changes={changes} />
      <p class="quiet">{t('explainSchedule')}</p>
      {missing.map((rule) => (
        <MissingRule key={rule.site} rule={rule} />
      ))}
      <div class="buttons">
        <button type="button" onClick={onClose}>
          {t('cancel')}
        </button>
        <button class="primary" disabled={missing.length > 0}>
          {t('saveSchedule')}
        </button>
      </div>
    </form>
  );
}

function ScheduleRow({
  entry,
  schedule,
  onEdit,
}: {
  entry: RecipeApproval;
  schedule: Schedule;
  onEdit: () => void;
}): JSX.Element {
  const { id, family, timing, inputs, pausedBy, isBegun } = schedule;
  const missing = useMissingRules(entry.recipe);
  // With other content or other changes than it had, the person has to see the form again.
  const resume =
    schedule.hash === entry.hash
      ? () =>
          send({
            type: 'setSchedule',
            id,
            family,
            inputs,
            timing,
            hash: entry.hash,
            changes: schedule.changes,
          })
      : onEdit;
  return (
    <div class="schedule box">
      <strong>{wordTiming(timing)}</strong>
      <p class={pausedBy ? 'caution' : 'quiet'}>
        {pausedBy ? t(`pausedBy_${pausedBy}`) : wordNext(schedule)}
      </p>
      {Object.keys(inputs).length > 0 && <p class="quiet">{Object.values(inputs).join(' · ')}</p>}
      {missing.map((rule) => (
        <MissingRule key={rule.site} rule={rule} />
      ))}
      <div class="row wrapping">
        <button
          class="link"
          onClick={pausedBy ? resume : () => send({ type: 'pauseSchedule', id })}
        >
          {t(pausedBy ? 'resume' : 'pause')}
        </button>
        {!pausedBy && (
          <button
            class="link"
            disabled={isBegun}
            onClick={() => send({ type: 'runScheduleNow', id })}
          >
            {t('runScheduleNow')}
          </button>
        )}
        <button class="link" onClick={onEdit}>
          {t('editSchedule')}
        </button>
        <ConfirmButton
          name={t('delete')}
          question={t('askDeleteSchedule')}
          onConfirm={() => send({ type: 'deleteSchedule', id })}
        />
      </div>
    </div>
  );
}

export function Schedules({ entry }: { entry: RecipeApproval }): JSX.Element {
  const schedules = useTopic('schedules')?.filter(({ family }) => family === familyOf(entry)) ?? [];
  const [edited, setEdited] = useState<string>();
  const obstacle = obstacleToScheduling(entry.recipe);
  const close = (): void => setEdited(undefined);
  return (
    <section>
      <h3>{t('schedule')}</h3>
      {schedules.map((schedule) =>
        edited === schedule.id ? (
          <ScheduleForm key={schedule.id} entry={entry} schedule={schedule} onClose={close} />
        ) : (
          <ScheduleRow
            key={schedule.id}
            entry={entry}
            schedule={schedule}
            onEdit={() => setEdited(schedule.id)}
          />
        ),
      )}
      {obstacle && <p class="quiet">{t(`unschedulable_${obstacle}`)}</p>}
      {edited === 'new' && <ScheduleForm entry={entry} onClose={close} />}
      {!obstacle && edited === undefined && (
        <button class="link" onClick={() => setEdited('new')}>
          <CalendarClock /> {t('addSchedule')}
        </button>
      )}
    </section>
  );
}
