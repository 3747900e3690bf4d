// Files that a person has written or saved, wherever they are read.
import type { z } from 'zod';
import { wordBytes } from './bytes.ts';
import { decodeText } from './decoding.ts';
import { BrowserError, messageOf } from './errors.ts';

export function badFile(path: string, problem: string, hint = 'Correct the file.'): BrowserError {
  return new BrowserError('INVALID_ARGS', `${path}: ${problem}`, { hint });
}

export function assertSize(path: string, size: number, maxBytes: number): void {
  if (size > maxBytes) throw badFile(path, `it is over ${wordBytes(maxBytes)}.`, 'Split it.');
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
