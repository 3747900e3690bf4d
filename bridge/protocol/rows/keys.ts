import { hmac } from '@noble/hashes/hmac.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import { messageOf } from '../errors.ts';
import { inputSpecsOf } from '../recipes/inputs.ts';
import { planOf } from '../recipes/plan.ts';
import type { Inputs, InputSpec, Recipe } from '../recipes/schema.ts';
import { isSecretLabel, isSecretName, maskText, WITHHELD } from '../secrets.ts';
import { badFile } from '../user-files.ts';
import type { Row } from './header.ts';

const KEY_CHARS = 24;

/** Marks a key of format 1, which was made of a row's values without their names. */
export const OLD_KEY = 'values:';

export interface KeyedRow extends Row {
  /** Made of its inputs, so that the table may be sorted or added to between runs. */
  key: string;
  oldKey: string;
  /** Its cells as text, less the secret ones. */
  shown: string;
}

/** Turns a digest into what the report may hold of it. */
export type Seal = (digest: string) => string;

const hashOf = (value: unknown): string =>
  bytesToHex(sha256(utf8ToBytes(JSON.stringify(value)))).slice(0, KEY_CHARS);

/** A recipe need not declare its inputs, so their names count too. */
export const isSecret = ({ name, secret }: InputSpec): boolean =>
  secret === true || isSecretName(name) || isSecretLabel(name);

/** A PIN is soon guessed from its hash. So that is keyed, with a secret that the report does not hold. */
export async function sealFor(columns: InputSpec[], readKey: () => Promise<string>): Promise<Seal> {
  if (!columns.some(isSecret)) return (digest) => digest;
  const key = utf8ToBytes(await readKey());
  return (digest) => bytesToHex(hmac(sha256, key, utf8ToBytes(digest))).slice(0, KEY_CHARS);
}

/** Every row is checked before any runs. Rows that are alike are told apart by a count. */
export function keyedRows(
  path: string,
  rows: Row[],
  recipe: Recipe,
  common: Inputs,
  seal: Seal,
): KeyedRow[] {
  const isColumn = ({ name }: InputSpec): boolean => !Object.hasOwn(common, name);
  const counts = new Map<string, number>();
  const counted = (digest: string): string => {
    counts.set(digest, (counts.get(digest) ?? 0) + 1);
    return `${digest}.${counts.get(digest)}`;
  };
  return rows.map((row) => {
    let values: Map<string, string>;
    try {
      values = planOf(recipe, { ...common, ...row.inputs }).inputs;
    } catch (error) {
      throw badFile(path, `line ${row.line}: ${messageOf(error)}`);
    }
    const given = inputSpecsOf(recipe).filter(({ name }) => values.get(name));
    const telling = given.filter((spec) => isColumn(spec) || !isSecret(spec));
    const formerlyTelling = given.filter((spec) => isColumn(spec) || !spec.secret);
    const shown = given
      .filter(isColumn)
      .map(
        (spec) =>
          `${spec.name}=${isSecret(spec) ? WITHHELD : JSON.stringify(values.get(spec.name))}`,
      );
    return {
      ...row,
      key: counted(seal(hashOf(telling.map(({ name }) => `${name}=${values.get(name)}`).sort()))),
      oldKey: counted(
        OLD_KEY + seal(hashOf(formerlyTelling.map(({ name }) => values.get(name)).sort())),
      ),
      shown: maskText(shown.join(' ')),
    };
  });
}
