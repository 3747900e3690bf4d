// A rehearsal runs a recipe up to its first change, and keeps what that would have been.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { WITHHELD } from '../../../bridge/protocol/secrets.ts';
import type { ConfirmCard } from '../../messages/cards.ts';
import type { RecipeChange } from '../../messages/recipes.ts';
import type { SessionScope } from './call.ts';

export class RehearsalStop extends BrowserError {
  constructor() {
    super('POLICY_DENIED', 'A rehearsal sends nothing.', { hadNoEffect: true });
  }
}

/** Only the first counts. `shown` is what a card would have said. */
export function noteUnsent(
  { session: { changeLog, fieldSecrets } }: SessionScope,
  shown: Partial<Pick<ConfirmCard, 'element' | 'fields' | 'pageFields' | 'change'>>,
  kind?: RecipeChange,
): void {
  if (changeLog.unsent) return;
  const { element, fields = [], pageFields = [], change } = shown;
  changeLog.unsent = {
    control: element?.name || undefined,
    method: change?.method,
    url: change?.url,
    fields: [...fields, ...(change?.otherFields ?? []), ...pageFields].map(({ name, value }) => ({
      name,
      value: fieldSecrets
        .values()
        .reduce((text, secret) => text.replaceAll(secret, WITHHELD), value),
    })),
    isCut: change?.isCut || undefined,
  };
  if (kind) changeLog.recipeChanges.push(kind);
}
