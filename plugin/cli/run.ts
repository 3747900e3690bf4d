import { randomUUID } from 'node:crypto';
import { basename } from 'node:path';
import { MEBIBYTE } from '../../bridge/protocol/bytes.ts';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import { upgraded } from '../../bridge/protocol/formats.ts';
import { recipeFrom } from '../../bridge/protocol/recipes/conversion.ts';
import { recipeFileSchema } from '../../bridge/protocol/recipes/recipe-file.ts';
import { type Inputs, type Recipe, recipeSchema } from '../../bridge/protocol/recipes/schema.ts';
import { badFile } from '../../bridge/protocol/user-files.ts';
import type { Config } from '../config/config.ts';
import { Engine } from '../engine/engine.ts';
import { readJsonFile } from '../files/user-files.ts';
import { assertComplete, type Asset, ASSET_FORMAT, idSchema } from '../recipes/assets.ts';
import { Library } from '../recipes/library.ts';
import type { Envelope } from '../tools/envelope.ts';
import { BROWSER_OPTIONS, browserFlagsIn } from './browser-flags.ts';
import { settingsFrom } from './browser-options.ts';
import {
  type Command,
  EXIT,
  readArguments,
  readInteger,
  readSessionName,
  usageError,
} from './command.ts';
import { perform } from './perform.ts';
import { runTable } from './run-table.ts';
import { type Answer, printAnswer } from './session-server/address.ts';
import { askServer } from './session-server/client.ts';

const MAX_LINE = 10_000_000;
const TABLE_OPTIONS = [
  'report',
  'resume',
  'retry',
  'done',
  'removed',
  'encoding',
  'dry-run',
] as const;

const OPTIONS = {
  ...BROWSER_OPTIONS,
  input: { type: 'string', multiple: true },
  inputs: { type: 'string' },
  report: { type: 'string' },
  resume: { type: 'boolean' },
  retry: { type: 'string' },
  done: { type: 'string' },
  removed: { type: 'string' },
  encoding: { type: 'string' },
  'dry-run': { type: 'boolean' },
  session: { type: 'string' },
  json: { type: 'boolean' },
} as const;

function inputsIn(pairs: string[] = []): Inputs {
  const inputs = new Map<string, string>();
  for (const pair of pairs) {
    const [, name, value = ''] = /^([^=]+)=(.*)$/s.exec(pair) ?? [];
    if (!name || inputs.has(name.trim())) {
      throw usageError('--input takes NAME=VALUE, once for each name.');
    }
    inputs.set(name.trim(), value);
  }
  return Object.fromEntries(inputs);
}

/** Reads `3,7-9`. */
function linesIn(option: string, text: string): number[] {
  return text.split(',').flatMap((part) => {
    const [first = 0, last = first] = part
      .split(/-(.*)/s, 2)
      .map((line) => readInteger(option, line, 1, MAX_LINE));
    if (last < first) {
      throw usageError(`${option} takes lines such as 3,7-9, not ${JSON.stringify(part)}.`);
    }
    return Array.from({ length: last - first + 1 }, (_, index) => first + index);
  });
}

async function readRecipeFile(path: string): Promise<Recipe & Pick<Asset, 'unmapped'>> {
  const written = await readJsonFile(path, recipeFileSchema, MEBIBYTE);
  // A file of the library means what it meant when it was stored.
  if (!('format' in written && 'revision' in written)) return recipeFrom(written);
  try {
    return upgraded(written, ASSET_FORMAT);
  } catch (error) {
    throw badFile(path, `it is ${messageOf(error)}.`);
  }
}

type Ask = (action: string, args: object) => Promise<Answer>;

/** One that the person has recorded has no file. Only a table's rows have to be checked against its content. */
async function recipeInChrome(id: string, ask: Ask): Promise<Recipe> {
  const envelope = (await ask('automation.develop', { action: 'get', id })).envelope as Envelope;
  if (envelope.ok) return recipeSchema.parse((envelope.result as { recipe: unknown }).recipe);
  throw BrowserError.fromFailure(envelope.error);
}

/** A file runs as its steps, and so does whatever the person names to a browser that they launch. */
async function load(
  name: string,
  config: Config,
  ask: Ask,
): Promise<{ content: () => Promise<Recipe>; action: string; args: object }> {
  const isId = idSchema.safeParse(name).success;
  const byId = { action: 'automation.run', args: { id: name } };
  if (isId && config.browser === 'own' && !new Library(config).has(name)) {
    return { content: () => recipeInChrome(name, ask), ...byId };
  }
  const stored = isId ? await new Library(config).get(name) : await readRecipeFile(name);
  assertComplete(stored);
  const recipe = recipeSchema.parse(stored);
  const isInline = !isId || (config.browser === 'launched' && recipe.steps !== undefined);
  return {
    content: () => Promise.resolve(recipe),
    ...(isInline ? { action: 'automation.run_recipe', args: recipe } : byId),
  };
}

export const run: Command = async (argv, stop) => {
  const { values, positionals } = readArguments(argv, OPTIONS);
  const [name, surplus] = positionals;
  if (!name || surplus !== undefined) {
    throw usageError("run takes one recipe: its id, or its file's path.");
  }
  const stray = TABLE_OPTIONS.find((option) => option in values);
  if (stray && !values.inputs) throw usageError(`--${stray} goes with --inputs.`);
  const session = values.session === undefined ? undefined : readSessionName(values.session);
  const settings = await settingsFrom(values);
  const common = inputsIn(values.input);
  const retry = values.retry === undefined ? [] : linesIn('--retry', values.retry);
  const done = values.done === undefined ? [] : linesIn('--done', values.done);
  const removed = readInteger('--removed', values.removed ?? '0', 0, MAX_LINE);

  // What a scheduled run reads is of no use to anyone afterwards.
  let engine: Engine | undefined;
  const ownEngine = (): Engine =>
    (engine ??= new Engine({ ...settings, config: { ...settings.config, evidence: 'memory' } }));
  const own = `run ${randomUUID().slice(0, 8)}`;
  const ask: Ask = (what, given) =>
    session === undefined
      ? perform(
          ownEngine(),
          own,
          { action: what, args: given, isRun: true, cwd: process.cwd() },
          stop,
        )
      : askServer(
          { session, flags: browserFlagsIn(values) },
          { action: what, args: given, isRun: true },
          stop,
        );
  const { content, action, args } = await load(name, settings.config, ask);
  const once = (inputs: Inputs): Promise<Answer> => ask(action, { ...args, inputs });
  try {
    let exitCode: number;
    if (values.inputs) {
      const {
        inputs: table,
        report = `${table}.report.jsonl`,
        resume = false,
        json = false,
      } = values;
      exitCode = await runTable(
        {
          name: basename(name),
          recipe: await content(),
          table,
          encoding: values.encoding,
          report,
          common,
          retry,
          done,
          removed,
          resume,
          json,
        },
        values['dry-run'] ? undefined : once,
        stop,
      );
    } else {
      const answer = await once(common);
      printAnswer(answer, values.json);
      ({ exitCode } = answer);
    }
    // After a failure the tab is left for the person to look at.
    if (exitCode === EXIT.ok && engine?.find(`cli:${own}`) && settings.config.browser === 'own') {
      await ask('target.close', {});
    }
    return exitCode;
  } finally {
    await engine?.close();
  }
};
