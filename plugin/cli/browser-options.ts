import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { BrowserError, messageOf } from '../../bridge/protocol/errors.ts';
import { textOf } from '../../bridge/protocol/user-files.ts';
import { readSettings, type Settings } from '../config/config.ts';
import { asJson } from '../tools/envelope.ts';
import type { BrowserFlags } from './browser-flags.ts';
import { usageError } from './command.ts';
import { restrictionsOfDsh } from './dsh-restrictions.ts';

const FLAG_OF_KEY: Record<string, string> = {
  headless: '--headless',
  chromePath: '--chrome-path',
  profile: '--chrome-profile',
  allow: '--allow',
  automationMode: '--mode',
  args: '--browser-arg',
  toolSurface: '--tool-surface',
  uploadRoot: '--upload-root',
};

function inTermsOfFlags(problem: string): string {
  return problem
    .replace(/^\w+/, (key) => FLAG_OF_KEY[key] ?? key)
    .replace('for "browser: launched"', 'for a launched browser: add --launch')
    .replace('"browser: launched"', '--launch');
}

function configIn(path: string | undefined): object {
  if (path === undefined) return {};
  try {
    return z
      .record(z.string(), z.unknown(), 'it must be a map of config keys to values')
      .parse(parse(textOf(path, readFileSync(path))) ?? {});
  } catch (error) {
    if (error instanceof BrowserError) throw error;
    throw usageError(
      `--config ${path}: ${error instanceof z.ZodError ? error.issues[0]?.message : messageOf(error)}`,
    );
  }
}

/** Whoever types a flag is there to read the answer, so no mistake falls back to a default. */
export async function settingsFrom(
  values: BrowserFlags,
  { inherits = true } = {},
): Promise<Settings> {
  const flagged = {
    browser: values.launch && 'launched',
    headless: values.headless,
    chromePath: values['chrome-path'],
    profile: values['chrome-profile'],
    allow: values.allow,
    automationMode: values.mode,
    args: values['browser-arg'],
    toolSurface: values['tool-surface'],
    uploadRoot: values['upload-root'],
  };
  const own = { ...configIn(values.config), ...asJson(flagged) };
  const settings = readSettings({ ...(inherits && (await restrictionsOfDsh(own))), ...own });
  const problems = [...settings.faults, ...settings.warnings];
  if (problems.length > 0) throw usageError(problems.map(inTermsOfFlags).join('\n'));
  return { ...settings, source: values.config && resolve(values.config) };
}
