import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { z } from 'zod';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { parseJson } from '../../bridge/protocol/user-files.ts';
import { readInteger } from '../../plugin/cli/command.ts';
import { providersFrom } from './provider.ts';

const TEXTS =
  'tasks references ids sites count out concurrency timeout preflight-timeout max-rounds retries reasoning-effort judge';
const SWITCHES = 'offline dry-run headed resume judge-only';

const rate = z.number().nonnegative().optional();
const pricingSchema = z.record(
  z.string(),
  z.strictObject({ input: rate, cacheRead: rate, cacheWrite: rate, output: rate }),
);

function oneOf(option, value, choices) {
  if (value === undefined || choices.includes(value)) return value;
  throw new Error(`--${option} takes one of ${choices.join(', ')}.`);
}

export function readEvalOptions(args, env = process.env) {
  const typed = (names, type) => names.split(' ').map((name) => [name, { type }]);
  const options = {
    ...Object.fromEntries([...typed(TEXTS, 'string'), ...typed(SWITCHES, 'boolean')]),
    'browser-arg': { type: 'string', multiple: true },
  };
  const { values } = parseArgs({ args, options });
  const number = (name, usual, min, max) =>
    values[name] === undefined ? usual : readInteger(`--${name}`, values[name], min, max);
  // npm runs a script in the project's folder, and tells where it was typed.
  const path = (given) => given && resolve(env.INIT_CWD ?? '', given);
  const { agent, judge: judgeProvider } = providersFrom(env);
  if (values.offline && (values.tasks || values.judge || values['judge-only'])) {
    throw new Error("--offline has its own tasks, judged by the apps' data.");
  }
  return {
    agent,
    judgeProvider,
    tasks: path(values.tasks),
    referencesPath: path(values.references),
    offline: values.offline,
    ids: values.ids,
    sites: values.sites,
    count: number('count', undefined, 1, 100_000),
    dryRun: values['dry-run'],
    out:
      path(values.out) ??
      join(PACKAGE_ROOT, '.cache', 'eval', new Date().toISOString().replaceAll(':', '-')),
    concurrency: number('concurrency', 1, 1, 8),
    timeout: number('timeout', 600, 1, 86_400),
    preflightTimeout: number('preflight-timeout', 60, 1, 3600),
    maxRounds: number('max-rounds', 50, 1, 1000),
    retries: number('retries', 5, 0, 20),
    headed: values.headed ?? false,
    browserArgs: values['browser-arg'] ?? [],
    reasoningEffort: oneOf('reasoning-effort', values['reasoning-effort'], [
      'off',
      'low',
      'high',
      'max',
    ]),
    judge: values.offline
      ? 'app data'
      : oneOf('judge', values.judge ?? 'evidence', ['evidence', 'reference', 'none']),
    resume: values.resume,
    judgeOnly: values['judge-only'],
    pricing: parseJson('EVAL_PRICING_JSON', env.EVAL_PRICING_JSON || '{}', pricingSchema),
  };
}
