import type { JSX } from 'preact';
import { printEndpoint } from '../../../bridge/protocol/changes.ts';
import { STEPS } from '../../../bridge/protocol/steps.ts';
import { revealInvisible, stripInvisible } from '../../../bridge/protocol/text.ts';
import {
  canRunUnattended,
  hasRoomToActivate,
  isProven,
  type RecipeApproval,
  rivalsOf,
} from '../../messages/recipes.ts';
import { Option } from '../parts/option.tsx';
import { lookUp, pick, t } from '../parts/words.ts';
import { send, useTopic } from '../parts/worker-port.ts';

/** Every field is shown, since the person approves exactly this. */
function detailsOf(value: unknown): string {
  if (typeof value === 'boolean') return t(value ? 'yes' : 'no');
  if (typeof value !== 'object' || value === null) return revealInvisible(JSON.stringify(value));
  if (Array.isArray(value)) return value.map(detailsOf).join(', ');
  const fields = Object.entries(value).filter(
    ([key]) => !['type', 'exact', 'indexReason'].includes(key),
  );
  return fields
    .map(([key, field]) =>
      key === 'locator'
        ? detailsOf(field)
        : `${lookUp(`field_${key}`) || revealInvisible(key)} ${detailsOf(field)}`,
    )
    .join(' · ');
}

function Content({ recipe }: Pick<RecipeApproval, 'recipe'>): JSX.Element {
  const { url, domains = [], steps = [], postconditions = [], source } = recipe;
  return (
    <>
      <p class="quiet">{t('recipeDomains', domains.join(', '))}</p>
      <ol>
        {url && (
          <li>
            <strong>{pick(STEPS.goto.label)}</strong> {revealInvisible(url)}
          </li>
        )}
        {steps.map((step, index) => (
          <li key={index}>
            <strong>{step.type === 'assert' ? t('check') : pick(STEPS[step.type].label)}</strong>{' '}
            {detailsOf(step)}
          </li>
        ))}
        {postconditions.map((condition, index) => (
          <li key={`check${index}`}>
            <strong>{t('check')}</strong> {detailsOf(condition)}
          </li>
        ))}
      </ol>
      {source && <pre tabIndex={0}>{revealInvisible(source)}</pre>}
    </>
  );
}

function Changes({ changes, unattended }: RecipeApproval): JSX.Element {
  if (!changes) return <p class="quiet">{t(unattended ? 'recipeLearning' : 'recipeNotRun')}</p>;
  return (
    <>
      <p class="quiet">{t(changes.length > 0 ? 'recipeSends' : 'recipeSendsNothing')}</p>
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
    </>
  );
}

function Recipe({ entry, all }: { entry: RecipeApproval; all: RecipeApproval[] }): JSX.Element {
  const { id, hash, name, revision, state, unattended, recipe, passes, minInputSets } = entry;
  const decide = (next: 'active' | 'archived', isUnattended = false): void =>
    send({
      type: 'decideRecipe',
      id,
      hash,
      state: next,
      unattended: isUnattended,
      changes: entry.changes ?? [],
    });
  const hasRoom = hasRoomToActivate(all, entry);
  return (
    <details class="recipe box">
      <summary>
        <strong>{stripInvisible(name)}</strong>{' '}
        <small>
          {t('recipeRevision', String(revision))} ·{' '}
          {t(unattended ? 'recipe_unattended' : `recipe_${state}`)}
        </small>
      </summary>
      <Content recipe={recipe} /> <Changes {...entry} />
      {!isProven(entry) && (
        <p class="warning">{t('recipeUnproven', `${passes.length} / ${minInputSets}`)}</p>
      )}
      {state !== 'active' &&
        rivalsOf(all, entry).map((rival) => (
          <p key={rival.id + rival.hash} class="warning">
            {t('recipeReplaces', stripInvisible(rival.name), String(rival.revision))}
          </p>
        ))}
      {!hasRoom && <p class="warning">{t('recipesFull')}</p>}
      {state === 'active' && canRunUnattended(recipe) && (
        <Option
          title={t('unattended')}
          meaning={t('explainUnattended')}
          checked={unattended}
          onPick={(isOn) => decide('active', isOn)}
        />
      )}
      <div class="buttons">
        {state !== 'active' && (
          <button
            class="primary"
            disabled={!isProven(entry) || !hasRoom}
            onClick={() => decide('active')}
          >
            {t(state === 'archived' ? 'rollBack' : 'activate')}
          </button>
        )}
        {state !== 'archived' && <button onClick={() => decide('archived')}>{t('archive')}</button>}
      </div>
    </details>
  );
}

export function Recipes(): JSX.Element | null {
  const entries = useTopic('recipes');
  if (!entries) return null;
  return (
    <section class="view">
      <h2>{t('recipes')}</h2>
      {entries.length === 0 && <p class="quiet">{t('noRecipes')}</p>}
      {entries.map((entry) => (
        <Recipe key={entry.id + entry.hash} entry={entry} all={entries} />
      ))}
    </section>
  );
}
