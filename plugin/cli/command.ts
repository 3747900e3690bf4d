import { parseArgs, type ParseArgsOptionsConfig } from 'node:util';

/** Resolves with the exit code. `stop` aborts when the person interrupts. */
export type Command = (args: string[], stop: AbortSignal) => Promise<number>;

export type Values<Options extends ParseArgsOptionsConfig> = ReturnType<
  typeof parseArgs<{ options: Options }>
>['values'];

export const EXIT = {
  ok: 0,
  failed: 1,
  usage: 2,
  refused: 3,
  unknownOutcome: 4,
  noBrowser: 5,
} as const;

/** It is no `BrowserError`, so that `call` starts without loading the protocol's schemas. */
export class UsageError extends Error {}

export function usageError(message: string): UsageError {
  return new UsageError(message);
}

export function readArguments<Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
  allowPositionals = true,
): { values: Values<Options>; positionals: string[] } {
  try {
    return parseArgs<{ args: string[]; options: Options; allowPositionals: boolean }>({
      args,
      options,
      allowPositionals,
    });
  } catch (error) {
    throw usageError((error as Error).message);
  }
}

export function readOptions<Options extends ParseArgsOptionsConfig>(
  args: string[],
  options: Options,
): Values<Options> {
  return readArguments(args, options, false).values;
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
