import { readFile, stat } from 'node:fs/promises';
import type { z } from 'zod';
import { messageOf } from '../../bridge/protocol/errors.ts';
import { assertSize, badFile, parseJson, textOf } from '../../bridge/protocol/user-files.ts';

export async function readBytes(path: string, maxBytes: number): Promise<Buffer> {
  const refuse = (error: unknown): never => {
    throw badFile(path, `it cannot be read (${messageOf(error)}).`, 'Check the path.');
  };
  const { size } = await stat(path).catch(refuse);
  assertSize(path, size, maxBytes);
  return readFile(path).catch(refuse);
}

export async function readJsonFile<T>(
  path: string,
  schema: z.ZodType<T>,
  maxBytes: number,
): Promise<T> {
  return parseJson(path, textOf(path, await readBytes(path, maxBytes)), schema);
}
