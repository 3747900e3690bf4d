import { readFile, stat } from 'node:fs/promises';
import type { z } from 'zod';
import { wordBytes } from '../../bridge/protocol/bytes.ts';
import { decodeText } from '../../bridge/protocol/decoding.ts';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';

export function badFile(path: string, problem: string, hint = 'Correct the file.'): BrowserError {
  return new BrowserError('INVALID_ARGS', `${path}: ${problem}`, { hint });
}

export async function readBytes(path: string, maxBytes: number): Promise<Buffer> {
  const refuse = (error: unknown): never => {
    throw badFile(path, `it cannot be read (${messageOf(error)}).`, 'Check the path.');
  };
  const { size } = await stat(path).catch(refuse);
  if (size > maxBytes) throw badFile(path, `it is over ${wordBytes(maxBytes)}.`, 'Split it.');
  return readFile(path).catch(refuse);
}

export function textOf(path: string, bytes: Uint8Array): string {
  try {
    return decodeText(bytes);
  } catch {
    throw badFile(path, 'it is not UTF-8 text.', 'Save it as UTF-8.');
  }
}

export function parseJson<T>(path: string, text: string, schema: z.ZodType<T>): T {
  let value: unknown;
  try {
    value = JSON.parse(text);
  } catch (error) {
    // The parser quotes the text near the fault, which may be a cookie.
    const problem = messageOf(error).replace(/, (\.\.\.)?".* is not valid JSON$/s, '');
    throw badFile(
      path,
      `it is not JSON (${problem}).`,
      'JSON takes straight double quotes, no comments and no trailing comma.',
    );
  }
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [{ path: field = [], message = '' } = {}] = error.issues;
  throw badFile(path, `${field.join('.') || 'its top level'}: ${message}.`);
}

export async function readJsonFile<T>(
  path: string,
  schema: z.ZodType<T>,
  maxBytes: number,
): Promise<T> {
  return parseJson(path, textOf(path, await readBytes(path, maxBytes)), schema);
}
