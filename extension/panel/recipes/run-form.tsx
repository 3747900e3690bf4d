import { Play } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { planOf } from '../../../bridge/protocol/recipes/plan.ts';
import type { Inputs, Recipe } from '../../../bridge/protocol/recipes/schema.ts';
import { familyOf, type RecipeApproval } from '../../messages/recipes.ts';
import { Cause } from '../parts/detail.tsx';
import { t } from '../parts/words.ts';
import { request } from '../parts/worker-port.ts';
import { MaySend } from './content.tsx';
import { InputFields, useFormValues, withFiles } from './input-fields.tsx';
import { TableForm } from './table-form.tsx';

/** `onValid` is called only with inputs that the recipe takes. The element says why it was not. */
export function useCheckedSubmit(
  recipe: Recipe,
  inputs: Inputs,
  onValid: () => void,
): [(event: Event) => void, JSX.Element | false] {
  const [problem, setProblem] = useState('');
  const submit = (event: Event): void => {
    event.preventDefault();
    try {
      planOf(recipe, inputs);
    } catch (error) {
      return setProblem(messageOf(error));
    }
    setProblem('');
    onValid();
  };
  return [submit, problem !== '' && <Cause summary={t('inputProblem')} text={problem} />];
}

export function RunForm({
  entry,
  isBusy,
}: {
  entry: RecipeApproval;
  isBusy: boolean;
}): JSX.Element {
  const { recipe, hash, changes = [] } = entry;
  const specs = inputSpecsOf(recipe);
  const form = useFormValues(specs);
  const [table, setTable] = useState<{ file: File; key: string }>();
  const choose = ([file]: Iterable<File>): void =>
    file && setTable({ file, key: crypto.randomUUID() });
  const [submit, problem] = useCheckedSubmit(recipe, form.values, () => {
    const run = {
      id: crypto.randomUUID(),
      family: familyOf(entry),
      inputs: form.values,
      hash,
      changes,
    };
    void withFiles(Object.values(form.files), (files) => request({ type: 'run', ...run, files }));
  });
  if (table) {
    return (
      <TableForm
        key={table.key}
        entry={entry}
        file={table.file}
        isBusy={isBusy}
        onClose={() => setTable(undefined)}
      />
    );
  }
  const drop = (event: DragEvent): void => {
    event.preventDefault();
    choose(event.dataTransfer?.files ?? []);
  };
  return (
    <form aria-label={t('runNow')} onSubmit={submit}>
      <InputFields specs={specs} form={form} />
      {problem}
      <MaySend changes={changes} />
      <div class="buttons">
        <button class="primary" disabled={isBusy}>
          <Play /> {t('runNow')}
        </button>
      </div>
      {specs.length > 0 && (
        <label class="drop-zone" onDragOver={(event) => event.preventDefault()} onDrop={drop}>
          <input
            class="unseen"
            type="file"
            accept=".csv,.tsv,.txt,.xlsx"
            onChange={({ currentTarget }) => choose(currentTarget.files ?? [])}
          />
          {t('dropTable')}
        </label>
      )}
    </form>
  );
}
