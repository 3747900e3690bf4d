import { firstChoices, type NewDraft } from '../../messages/drafts.ts';
import type { Stores } from './stores.ts';

const MAX_NAME_CHARS = 120;

export async function addDraft({ drafts }: Stores, draft: NewDraft): Promise<void> {
  if (drafts.find(draft.id)) return;
  const name = draft.name.slice(0, MAX_NAME_CHARS).toWellFormed();
  await drafts.put({
    format: 1,
    ...draft,
    name,
    createdAt: Date.now(),
    choices: firstChoices(draft),
  });
}
