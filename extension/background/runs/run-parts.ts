// What is stored with a run or a schedule, and read only when it is needed.
import { z } from 'zod';
import { wordBytes } from '../../../bridge/protocol/bytes.ts';
import { MAX_UPLOAD_BYTES } from '../../../bridge/protocol/files.ts';
import { inputSpecsOf } from '../../../bridge/protocol/recipes/inputs.ts';
import { type Inputs, inputsSchema, type Recipe } from '../../../bridge/protocol/recipes/schema.ts';
import { isSecret } from '../../../bridge/protocol/rows/keys.ts';
import {
  baseNameOf,
  type ChosenFile,
  type Outputs,
  outputsSchema,
  type Run,
} from '../../messages/runs.ts';
import { type Task, taskSchema } from '../../messages/tasks.ts';
import { partKey } from '../stores/record-list.ts';
import type { Stores } from '../stores/stores.ts';

const format = z.literal(1);
const RESULT = { schema: z.object({ format, inputs: inputsSchema, outputs: outputsSchema }) };
const FILE = { schema: z.object({ format, name: z.string(), content: z.instanceof(Blob) }) };

export interface Result {
  inputs: Inputs;
  outputs: Outputs;
}

/** The first is what may be stored, and the second what may be kept only in memory. */
export function splitSecrets<T>(
  recipe: Recipe,
  inputs: Record<string, T>,
): [Record<string, T>, Record<string, T>] {
  const names = inputSpecsOf(recipe)
    .filter(isSecret)
    .map(({ name }) => name);
  const { open = [], secret = [] } = Object.groupBy(Object.entries(inputs), ([name]) =>
    names.includes(name) ? 'secret' : 'open',
  );
  return [Object.fromEntries(open), Object.fromEntries(secret)];
}

/** A schedule has one too: that of its last run that went well. */
export function writeResult(
  { database }: Stores,
  id: string,
  result: Result,
  isPrivate: boolean | undefined,
): Promise<void> {
  const stored = { format: 1, ...result };
  return database.write(
    partKey(id, 'result'),
    stored,
    isPrivate ? { ...stored, outputs: [] } : undefined,
  );
}

export function readResult({ database }: Stores, id: string): Promise<Result | undefined> {
  return database.read(partKey(id, 'result'), RESULT);
}

/** They are copied, so that a table can go on after the panel has shut or Chrome has restarted. */
export async function keepFiles(
  { database }: Stores,
  id: string,
  files: ChosenFile[],
): Promise<void> {
  let bytes = 0;
  for (const { name, url } of files) {
    const content = await (await fetch(url)).blob();
    if ((bytes += content.size) > MAX_UPLOAD_BYTES) {
      throw new Error(`A run can upload ${wordBytes(MAX_UPLOAD_BYTES)}.`);
    }
    await database.write(partKey(id, `file:${name.normalize()}`), { format: 1, name, content });
  }
}

export function readFile(
  { database }: Stores,
  id: string,
  path: string,
): Promise<{ name: string; content: Blob } | undefined> {
  return database.read(partKey(id, `file:${baseNameOf(path)}`), FILE);
}

export function dropFiles({ database }: Stores, id: string): Promise<void> {
  return database.removeAll(partKey(id, 'file:'));
}

/** A run's receipts stay as long as it does. In the list of tasks, a schedule's would soon push out all others. */
export async function fileReceipts(stores: Stores, id: string): Promise<void> {
  const { tasks, runs, database } = stores;
  const run = runs.find(id);
  const own = tasks.all.filter(({ session }) => session === run?.session);
  if (!run || own.length === 0) return;
  await database.writeAll(
    own.map((task) => [partKey(id, `receipt:${task.id}`), { ...task, isEnded: true }]),
  );
  await runs.update(id, {
    receipts: [...new Set([...run.receipts, ...own.map((task) => task.id)])],
  });
  await tasks.remove((task) => own.includes(task));
}

export async function readReceipt(
  { tasks, runs, database }: Stores,
  id: string,
): Promise<Task | undefined> {
  const isOwner = ({ receipts }: Run): boolean => receipts.includes(id);
  const run = runs.all.find(isOwner);
  return run
    ? database.read(partKey(run.id, `receipt:${id}`), { schema: taskSchema })
    : tasks.all.find((task) => task.id === id);
}
