// The person names a draft, decides on its steps, rehearses it and activates it.
import type { JSX } from 'preact';
import { useMemo, useState } from 'preact/hooks';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { hasStart, inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { allSteps } from '../../../bridge/protocol/recipes/loops.ts';
import { hasCheck } from '../../../bridge/protocol/recipes/plan.ts';
import { hashOfRecipe } from '../../../bridge/protocol/recipes/schema.ts';
import { type Draft, type Reviewed, reviewOf } from '../../messages/drafts.ts';
import { distinctChanges } from '../../messages/recipes.ts';
import { type ChosenFile, isUnderWay } from '../../messages/runs.ts';
import { ConfirmButton } from '../parts/confirm-button.tsx';
import { Cause } from '../parts/detail.tsx';
import { useLoaded } from '../parts/use-loaded.ts';
import { t } from '../parts/words.ts';
import { request, send, useTopic } from '../parts/worker-port.ts';
import { MaySend } from './content.tsx';
import { InputFields, useFormValues, withFiles } from './input-fields.tsx';
import { PageHead } from './page-head.tsx';
import { ReviewStep } from './review-step.tsx';
import { useCheckedSubmit } from './run-form.tsx';
import { RunView } from './run-view.tsx';
import { detailsOf } from './step-text.tsx';

function tryReview(draft: Draft): { reviewed?: Reviewed; problem?: string } {
  try {
    return { reviewed: reviewOf(draft) };
  } catch (error) {
    return { problem: messageOf(error) };
  }
}

interface RehearsingProps {
  draft: Draft;
  reviewed: Reviewed;
  onActive: (hash: string) => void;
}

function Rehearsing({
  draft: { id, name, choices },
  reviewed,
  onActive,
}: RehearsingProps): JSX.Element {
  const { recipe, given, unmapped } = reviewed;
  const specs = inputSpecsOf(recipe);
  const examples = [
    ...specs.map(({ name: input, example = '' }) => [input, String(example)]),
    ...given.map((each) => [each.name, each.value]),
  ];
  const form = useFormValues(specs, Object.fromEntries(examples) as Record<string, string>);
  const hash = useLoaded(() => hashOfRecipe(recipe), [recipe]);
  const last = useTopic('runs')?.find(({ family }) => family === id);
  const run = last && (last.hash === hash || isUnderWay(last)) ? last : undefined;
  const changes = distinctChanges([...reviewed.changes, ...(run?.changes ?? [])]);
  const obstacle =
    unmapped.length > 0 ? t('deleteFaultySteps') : hasStart(recipe) ? undefined : t('needsStart');
  const [submit, problem] = useCheckedSubmit(recipe, form.values, () => {
    const rehearse = async (files: ChosenFile[]): Promise<boolean> =>
      (await request({ type: 'editDraft', id, name, choices })) &&
      request({ type: 'rehearse', id: crypto.randomUUID(), draft: id, inputs: form.values, files });
    void withFiles(Object.values(form.files), rehearse);
  });
  const activate = (): void =>
    void (
      hash &&
      request({ type: 'activateDraft', id, name: name.trim(), hash, changes }).then(
        (isActive) => isActive && onActive(hash),
      )
    );
  return (
    <section>
      <h3>{t('rehearsal')}</h3>
      <p class="quiet">{t('explainRehearsal')}</p>
      <form aria-label={t('rehearsal')} onSubmit={submit}>
        <InputFields specs={specs} form={form} />
        {problem}
        {obstacle && <p class="warning">{obstacle}</p>}
        <div class="buttons">
          <button
            class={run?.rehearsal ? undefined : 'primary'}
            disabled={obstacle !== undefined || (run && isUnderWay(run))}
          >
            {t('rehearse')}
          </button>
        </div>
      </form>
      <div aria-live="polite">{run && <RunView key={run.id} run={run} recipe={recipe} />}</div>
      {run?.rehearsal && !obstacle && (
        <>
          <MaySend changes={changes} />
          {!hasCheck(recipe, { sends: true }) && (changes.length > 0 || run.rehearsal.unsent) && (
            <p class="caution">{t('hasNoCheck')}</p>
          )}
          {name.trim() === '' && <p class="warning">{t('needsName')}</p>}
          <div class="buttons">
            <button class="primary" disabled={name.trim() === ''} onClick={activate}>
              {t('activate')}
            </button>
          </div>
        </>
      )}
    </section>
  );
}

export function Review({
  stored,
  onBack,
  onActive,
}: {
  stored: Draft;
  onBack: () => void;
  onActive: (hash: string) => void;
}): JSX.Element {
  // The worker's copy lags behind quick edits.
  const [draft, setDraft] = useState(stored);
  const { id, entries, imported } = draft;
  const edit = (change: Partial<Draft>): void => {
    const { name, choices } = { ...draft, ...change };
    setDraft({ ...draft, name, choices });
    send({ type: 'editDraft', id, name, choices });
  };
  const { reviewed, problem } = useMemo(() => tryReview(draft), [draft.choices]);
  const steps = allSteps(reviewed?.recipe.steps);
  const numberOf = (seq: number): number | undefined =>
    steps.findIndex((step) => step === reviewed?.steps.get(seq)) + 1 || undefined;
  return (
    <div class="view review">
      <PageHead title={t('reviewDraft')} onBack={onBack} />
      <label class="field">
        <span>{t('recipeName')}</span>
        <input
          value={draft.name}
          maxLength={120}
          onInput={(event) => edit({ name: event.currentTarget.value })}
        />
      </label>
      {reviewed && (
        <p class="quiet">{t('recipeDomains', reviewed.recipe.domains?.join(', ') ?? '')}</p>
      )}
      <ol class="recipe-steps" aria-label={t('recordedSteps')}>
        {entries.map((entry) => (
          <ReviewStep
            key={entry.seq}
            {...{ draft, entry, reviewed }}
            number={numberOf(entry.seq)}
            choose={(change) => edit({ choices: { ...draft.choices, ...change } })}
          />
        ))}
      </ol>
      {imported?.postconditions?.map((condition, at) => (
        <p key={at}>
          {t('check')} <small>{detailsOf(condition)}</small>
        </p>
      ))}
      {problem && <Cause summary={t('draftProblem')} text={problem} />}
      {reviewed && <Rehearsing draft={draft} reviewed={reviewed} onActive={onActive} />}
      <ConfirmButton
        name={t('discard')}
        question={t('askDiscardDraft')}
        onConfirm={() => void request({ type: 'deleteDraft', id }).then(onBack)}
      />
    </div>
  );
}
