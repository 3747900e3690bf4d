// What a recipe does and sends, and how that differs from the one that it would replace.
import { diffArrays } from 'diff';
import type { JSX } from 'preact';
import { printEndpoint } from '../../../bridge/protocol/changes.ts';
import { bodyOf } from '../../../bridge/protocol/recipes/loops.ts';
import {
  canonicalJson,
  type Recipe,
  type RecipeStep,
} from '../../../bridge/protocol/recipes/schema.ts';
import { revealInvisible } from '../../../bridge/protocol/text.ts';
import type { RecipeChange } from '../../messages/recipes.ts';
import { t } from '../parts/words.ts';
import { detailsOf, StepText } from './step-text.tsx';

interface Line {
  step: RecipeStep;
  /** As a run's report counts. The opening and the final checks have none. */
  number?: number;
  isInLoop?: boolean;
}

export function linesOf({ url, steps = [], postconditions = [] }: Recipe): Line[] {
  const listed = steps.flatMap((step): Line[] => [
    { step },
    ...bodyOf(step).map((inner) => ({ step: inner, isInLoop: true })),
  ]);
  const checks = postconditions.map(({ urlIncludes, output, ...rest }): Line => ({
    step: { type: 'assert', ...rest, url: urlIncludes ?? output },
  }));
  return [
    ...(url ? [{ step: { type: 'goto', url } } as Line] : []),
    ...listed.map((line, at) => ({ ...line, number: at + 1 })),
    ...checks,
  ];
}

const keyOf = ({ step, isInLoop }: Line): string =>
  canonicalJson([{ ...step, steps: undefined }, isInLoop]);

function StepLine({
  step,
  number,
  isInLoop,
  mark,
  isExact,
}: Line & { mark?: 'added' | 'removed'; isExact: boolean }): JSX.Element {
  const Marked = mark === 'added' ? 'ins' : mark === 'removed' ? 'del' : 'div';
  return (
    <li class={[isInLoop && 'in-loop', mark].filter(Boolean).join(' ')}>
      <span class="number">{mark === 'removed' ? '−' : mark ? '+' : number}</span>
      <Marked class="grow">
        {mark && <span class="unseen">{t(`step_${mark}`)} </span>}
        <StepText step={step} />
        {(isExact || mark) && <small>{detailsOf(step)}</small>}
      </Marked>
    </li>
  );
}

/** What differs from `original` is marked, and shown in full. */
export function Content({
  recipe,
  original = recipe,
  isExact,
}: {
  recipe: Recipe;
  original?: Recipe;
  isExact: boolean;
}): JSX.Element {
  const { domains = [], source } = recipe;
  const parts = diffArrays(linesOf(original), linesOf(recipe), {
    comparator: (a, b) => keyOf(a) === keyOf(b),
  });
  const newDomains = domains.filter((domain) => !original.domains?.includes(domain));
  return (
    <>
      <p class="quiet">{t('recipeDomains', domains.join(', '))}</p>
      {newDomains.length > 0 && <p class="warning">{t('newDomains', newDomains.join(', '))}</p>}
      <ol class="recipe-steps">
        {parts.flatMap(({ value, added, removed }, part) =>
          value.map((line, at) => (
            <StepLine
              key={`${part} ${at}`}
              {...line}
              mark={added ? 'added' : removed ? 'removed' : undefined}
              isExact={isExact}
            />
          )),
        )}
      </ol>
      {source && <pre tabIndex={0}>{revealInvisible(source)}</pre>}
    </>
  );
}

export function ChangeList({ changes }: { changes: RecipeChange[] }): JSX.Element {
  return (
    <ul>
      {changes.map((change, index) => (
        <li key={index}>
          <bdi>{revealInvisible(printEndpoint(change))}</bdi>{' '}
          <small>
            {change.site} ·{' '}
            {t(`confirm_${change.grade === 'harmless' ? 'ordinary' : change.grade}`)}
          </small>
        </li>
      ))}
    </ul>
  );
}

/** Beside each button that lets them pass with no card. */
export function MaySend({ changes = [] }: { changes?: RecipeChange[] }): JSX.Element {
  return (
    <div class="may-send">
      <p class="quiet">{t(changes.length > 0 ? 'maySend' : 'maySendNothing')}</p>
      {changes.length > 0 && <ChangeList changes={changes} />}
    </div>
  );
}
