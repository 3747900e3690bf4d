import { parseArgs, type ParseArgsOptionsConfig } from 'node:util';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';

/** Resolves with the exit code. `stop` aborts when the person interrupts. */
export type Command = (args: string[], stop: AbortSignal) => Promise<number>;

export type Values<Options extends ParseArgsOptionsConfig> = ReturnType<
  typeof parseArgs<{ options: Options }>
>['values'];

export function usageError(message: string): BrowserError {
  return new BrowserError('INVALID_ARGS', message, { hint: 'See "dsh-chrome --help".' });
}

export function readOptions<Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
): Values<Options> {
  try {
    return parseArgs({ args, options }).values;
  } catch (error) {
    throw usageError(messageOf(error));
  }
}

export function readInteger(option: string, text: string, min: number, max: number): number {
  const number = /^\d+$/.test(text.trim()) ? Number(text) : NaN;
  if (number >= min && number <= max) return number;
  throw usageError(
    `${option} takes a whole number from ${min} to ${max}, not ${JSON.stringify(text)}.`,
  );
}

export function readSessionName(text: string): string {
  if (/^[\p{L}\p{N}_.-]{1,32}$/u.test(text)) return text;
  throw usageError(
    `--session takes up to 32 letters, digits, ".", "_" or "-", not ${JSON.stringify(text)}.`,
  );
}
