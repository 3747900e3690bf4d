// A recipe in the list, with what the person decides of it.
import { CalendarClock, Play } from 'lucide-preact';
import type { JSX } from 'preact';
import { hasStart } from '../../../bridge/protocol/recipes/inputs.ts';
import { stripInvisible } from '../../../bridge/protocol/text.ts';
import {
  canRunUnattended,
  familyOf,
  hasRoomToActivate,
  isProven,
  type RecipeApproval,
  rivalsOf,
} from '../../messages/recipes.ts';
import { ConfirmButton } from '../parts/confirm-button.tsx';
import { Option } from '../parts/option.tsx';
import { t } from '../parts/words.ts';
import { send, useTopic } from '../parts/worker-port.ts';
import { ChangeList, Content } from './content.tsx';
import { exportRecipe } from './recipe-files.ts';
import { Rehearsed } from './rehearsal.tsx';
import { RunStatus } from './run-status.tsx';
import { wordNext } from './schedule.tsx';

function Changes({ changes, unattended }: RecipeApproval): JSX.Element {
  if (!changes) return <p class="quiet">{t(unattended ? 'recipeLearning' : 'recipeNotRun')}</p>;
  return (
    <>
      <p class="quiet">{t(changes.length > 0 ? 'recipeSends' : 'recipeSendsNothing')}</p>
      <ChangeList changes={changes} />
    </>
  );
}

function Launcher({
  entry,
  onOpen,
}: {
  entry: RecipeApproval;
  onOpen: (family: string) => void;
}): JSX.Element {
  const family = familyOf(entry);
  const last = useTopic('runs')?.find((run) => run.family === family);
  const schedules = useTopic('schedules')?.filter((each) => each.family === family) ?? [];
  return (
    <div class="row">
      <div class="grow">
        {last && <RunStatus run={last} withTime />}
        {schedules.map((schedule) => (
          <small key={schedule.id} class={schedule.pausedBy && 'caution'}>
            <CalendarClock /> {wordNext(schedule)}
          </small>
        ))}
      </div>
      <button
        aria-label={t('useRecipe', stripInvisible(entry.name))}
        onClick={() => onOpen(family)}
      >
        <Play /> {t('runOrSchedule')}
      </button>
    </div>
  );
}

interface RecipeCardProps {
  entry: RecipeApproval;
  all: RecipeApproval[];
  onOpen: (family: string) => void;
}

export function RecipeCard({ entry, all, onOpen }: RecipeCardProps): JSX.Element {
  const { id, hash, name, revision, state, unattended, recipe, passes, minInputSets, rehearsal } =
    entry;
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
  const rivals = state === 'active' ? [] : rivalsOf(all, entry);
  const families = [entry, ...rivals].map(familyOf);
  const isScheduled = useTopic('schedules')?.some(({ family }) => families.includes(family));
  return (
    <div class="recipe box">
      <details>
        <summary>
          <strong>{stripInvisible(name)}</strong>{' '}
          <small>
            {t('recipeRevision', String(revision))} ·{' '}
            {t(unattended ? 'recipe_unattended' : `recipe_${state}`)}
          </small>
        </summary>
        <Content
          recipe={recipe}
          original={rivals[0]?.recipe}
          isExact={!entry.isFromPanel && rivals.length === 0}
        />
        {state === 'tested' && rehearsal && <Rehearsed {...rehearsal} />}
        <Changes {...entry} />
        {!isProven(entry) && (
          <p class="warning">{t('recipeUnproven', `${passes.length} / ${minInputSets}`)}</p>
        )}
        {rivals.map((rival) => (
          <p key={rival.id + rival.hash} class="warning">
            {t('recipeReplaces', stripInvisible(rival.name), String(rival.revision))}
          </p>
        ))}
        {state !== 'active' && isScheduled && <p class="warning">{t('schedulesMove')}</p>}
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
          {state !== 'archived' && (
            <button onClick={() => decide('archived')}>{t('archive')}</button>
          )}
        </div>
        <div class="row wrapping">
          <button class="link" onClick={() => exportRecipe(entry)}>
            {t('exportRecipe')}
          </button>
          {state === 'archived' && (
            <ConfirmButton
              name={t('delete')}
              question={t('askDeleteRecipe')}
              onConfirm={() => send({ type: 'deleteRecipe', id, hash })}
            />
          )}
        </div>
      </details>
      {state === 'active' && hasStart(recipe) && <Launcher entry={entry} onOpen={onOpen} />}
    </div>
  );
}
