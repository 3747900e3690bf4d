import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { InputSpec } from '../../../bridge/protocol/recipes/schema.ts';
import { isSecret } from '../../../bridge/protocol/rows/keys.ts';
import type { ChosenFile } from '../../messages/runs.ts';
import { t } from '../parts/words.ts';

const LONG_CHARS = 80;

export interface FormValues {
  values: Record<string, string>;
  files: Record<string, File | undefined>;
  set: (name: string, value: string, file?: File) => void;
}

/** `first` holds until the person changes a field. */
export function useFormValues(specs: InputSpec[], first: Record<string, string> = {}): FormValues {
  const [typed, setTyped] = useState(new Map<string, { value: string; file?: File }>());
  return {
    values: Object.fromEntries(
      specs.map(({ name }) => [
        name,
        typed.get(name)?.value ?? (Object.hasOwn(first, name) ? (first[name] ?? '') : ''),
      ]),
    ),
    files: Object.fromEntries(specs.map(({ name }) => [name, typed.get(name)?.file])),
    set: (name, value, file) => setTyped((known) => new Map(known).set(name, { value, file })),
  };
}

/** The worker copies each from its address, which lasts as long as `use` takes. */
export async function withFiles<T>(
  files: (File | undefined)[],
  use: (chosen: ChosenFile[]) => Promise<T>,
): Promise<T> {
  const chosen = files.flatMap((file) =>
    file ? { name: file.name, url: URL.createObjectURL(file) } : [],
  );
  return use(chosen).finally(() => chosen.forEach(({ url }) => URL.revokeObjectURL(url)));
}

export const wordName = (name: string): string => name.replaceAll('_', ' ');

function Control({ spec, form }: { spec: InputSpec; form: FormValues }): JSX.Element {
  const { name, type, required = true, enumValues, example = '' } = spec;
  const value = form.values[name];
  const common = {
    required,
    value,
    onInput: (event: { currentTarget: { value: string } }) =>
      form.set(name, event.currentTarget.value),
  };
  if (type === 'file') {
    const choose = ([file]: Iterable<File>): void => form.set(name, file?.name ?? '', file);
    return (
      <input
        type="file"
        required={required}
        onChange={({ currentTarget }) => choose(currentTarget.files ?? [])}
      />
    );
  }
  if (enumValues) {
    return (
      <select {...common}>
        {['', ...enumValues].map((each) => (
          <option key={each}>{each}</option>
        ))}
      </select>
    );
  }
  if (isSecret(spec)) return <input type="password" autocomplete="off" {...common} />;
  const placeholder = example === '' ? undefined : t('forExample', String(example));
  const isLong =
    String(example).includes('\n') || String(example).length > LONG_CHARS || value?.includes('\n');
  return isLong ? (
    <textarea rows={3} placeholder={placeholder} {...common} />
  ) : (
    <input placeholder={placeholder} {...common} />
  );
}

export function InputFields({
  specs,
  form,
}: {
  specs: InputSpec[];
  form: FormValues;
}): JSX.Element {
  return (
    <>
      {specs.map((spec) => (
        <label key={spec.name} class="field">
          <span>
            {wordName(spec.name)} {spec.required === false && <small>{t('optional')}</small>}
          </span>
          <Control spec={spec} form={form} />
          {spec.description && <small>{spec.description}</small>}
        </label>
      ))}
    </>
  );
}
