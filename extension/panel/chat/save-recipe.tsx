import { BookPlus } from 'lucide-preact';
import type { JSX } from 'preact';
import { t } from '../parts/words.ts';
import { reportProblem, request } from '../parts/worker-port.ts';
import { ask, report } from './ask.ts';
import { useChat } from './conversation.ts';

/** Makes a draft of what the chat's agent has done, for the same review as a recording gets. */
export function SaveRecipe({
  name,
  onDraft,
}: {
  name: string;
  onDraft: (id: string) => void;
}): JSX.Element {
  const { host, chat } = useChat();
  const save = async (): Promise<void> => {
    const { result, ...reply } = await ask(host, 'journal', { chat });
    if (!result) return report(reply);
    const entries = result.entries.map(({ isQuery, ...entry }) =>
      isQuery && entry.step
        ? { ...entry, step: { ...entry.step, as: `value_${entry.seq}` } }
        : entry,
    );
    if (entries.every(({ step }) => step?.type === 'goto')) {
      return reportProblem({ word: 'noJournal' });
    }
    const draft = { id: crypto.randomUUID(), name, entries, changes: [] };
    if (await request({ type: 'addDraft', draft, chat })) onDraft(draft.id);
  };
  return (
    <button class="link save-recipe" onClick={() => void save()}>
      <BookPlus /> {t('saveAsRecipe')}
    </button>
  );
}
