// A launched browser starts empty each time, so the rows that a recipe has done there are kept in a file.
import { appendFileSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { decode } from '../../bridge/protocol/messages.ts';
import {
  hashOfRecipe,
  type Recipe,
  type RowMark,
  rowMarkSchema,
} from '../../bridge/protocol/recipes/schema.ts';
import { badFile } from '../../bridge/protocol/user-files.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import { tryLock } from '../files/lock.ts';

const lineSchema = rowMarkSchema.extend({ format: z.literal(1) });

async function readMarks(path: string): Promise<RowMark[]> {
  const lines = (await readFile(path, { encoding: 'utf8', flag: 'a+' })).split('\n');
  const marks = lines.flatMap((line, at) => {
    const mark = decode(lineSchema, line);
    if (mark) return { key: mark.key, state: mark.state };
    // A line that a crash has cut short leaves its row in doubt.
    const [, key] = /^\{"format":1,"key":"([\da-f]{64})/.exec(line) ?? [];
    if (key) return { key, state: 'begun' as const };
    if (line.trim().length < '{"format":1,"key":"'.length + 64) return [];
    throw badFile(
      path,
      `line ${at + 1} is damaged, or from a newer release.`,
      'Delete the file to do every row again.',
    );
  });
  return [...new Map(marks.map((mark) => [mark.key, mark])).values()].filter(({ state }) => state);
}

export async function withRowMarks<T>(
  recipe: Recipe,
  run: (marks: RowMark[], add: (mark: RowMark) => void) => Promise<T>,
): Promise<T> {
  const path = join(stateDirectory(), 'done-rows', `${await hashOfRecipe(recipe)}.jsonl`);
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const unlock = await tryLock(path);
  if (!unlock) {
    throw new BrowserError(
      'LIMIT_EXCEEDED',
      'Another run of this recipe is under way. Nothing was done.',
      {
        hint: 'Wait for that to end.',
      },
    );
  }
  const add = (mark: RowMark): void =>
    appendFileSync(path, `\n${JSON.stringify({ format: 1, ...mark })}`, { flush: true });
  return readMarks(path)
    .then((marks) => run(marks, add))
    .finally(unlock);
}
