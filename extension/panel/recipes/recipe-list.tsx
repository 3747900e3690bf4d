import { Circle } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { stripInvisible } from '../../../bridge/protocol/text.ts';
import type { Draft } from '../../messages/drafts.ts';
import type { RecipeApproval } from '../../messages/recipes.ts';
import { useKnownTabs } from '../parts/browser-tabs.ts';
import { Cause } from '../parts/detail.tsx';
import { plainAddress, t, wordTime } from '../parts/words.ts';
import { request, send } from '../parts/worker-port.ts';
import { RecipeCard } from './recipe-card.tsx';
import { draftOfFile } from './recipe-files.ts';

interface RecipeListProps {
  entries: RecipeApproval[];
  drafts: Draft[];
  onRecipe: (family: string) => void;
  onDraft: (id: string) => void;
}

export function RecipeList({ entries, drafts, onRecipe, onDraft }: RecipeListProps): JSX.Element {
  const { front, obstacle } = useKnownTabs();
  const [problem, setProblem] = useState('');
  const importFile = async (picker: HTMLInputElement): Promise<void> => {
    const [file] = picker.files ?? [];
    picker.value = '';
    try {
      const draft = file && (await draftOfFile(file));
      setProblem('');
      if (draft && (await request({ type: 'addDraft', draft }))) onDraft(draft.id);
    } catch (error) {
      const { message, details } = BrowserError.from(error);
      setProblem(`${message} ${details.hint ?? ''}`);
    }
  };
  const isHere = ({ recipe: { domains = [] } }: RecipeApproval): boolean =>
    front !== undefined && isRecipeSite(domains, front.url);
  const [here, others] = [entries.filter(isHere), entries.filter((entry) => !isHere(entry))];
  const card = (entry: RecipeApproval): JSX.Element => (
    <RecipeCard key={entry.id + entry.hash} entry={entry} all={entries} onOpen={onRecipe} />
  );
  return (
    <section class="view recipe-list">
      <div class="row page-head">
        <h2 class="grow">{t('recipes')}</h2>
        <label class="button">
          <input
            class="unseen"
            type="file"
            accept=".json"
            onChange={(event) => void importFile(event.currentTarget)}
          />
          {t('import')}
        </label>
        <button
          class="primary record"
          disabled={!front || obstacle !== undefined}
          onClick={() =>
            front && send({ type: 'startRecording', id: crypto.randomUUID(), tabId: front.id })
          }
        >
          <Circle /> {t('record')}
        </button>
      </div>
      {(!front || obstacle) && <p class="quiet">{t('nothingToRecord')}</p>}
      {problem && <Cause summary={t('importProblem')} text={problem} />}
      {entries.length + drafts.length === 0 && <p class="quiet">{t('noRecipes')}</p>}
      {drafts.map(({ id, name, createdAt }) => (
        <div key={id} class="draft box row">
          <div class="grow">
            <strong>{stripInvisible(name) || t('untitledDraft')}</strong>
            <small>{t('draftFrom', wordTime(createdAt))}</small>
          </div>
          <button onClick={() => onDraft(id)}>{t('review')}</button>
        </div>
      ))}
      {[
        here.length > 0 && (
          <h3 key="here">{t('recipesHere', plainAddress(front?.origin ?? ''))}</h3>
        ),
        ...here.map(card),
        here.length > 0 && others.length > 0 && <h3 key="others">{t('recipesElsewhere')}</h3>,
        ...others.map(card),
      ]}
    </section>
  );
}
