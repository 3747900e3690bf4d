import { readSettings, type Settings } from '../engine/config.ts';
import { usageError, type Values } from './command.ts';

export const BROWSER_OPTIONS = {
  launch: { type: 'boolean' },
  headless: { type: 'boolean' },
  'chrome-path': { type: 'string' },
  'chrome-profile': { type: 'string' },
  allow: { type: 'string', multiple: true },
  mode: { type: 'string' },
  'browser-arg': { type: 'string', multiple: true },
  'tool-surface': { type: 'string' },
} as const;

const FLAG_OF_KEY: Record<string, string> = {
  headless: '--headless',
  chromePath: '--chrome-path',
  profile: '--chrome-profile',
  allow: '--allow',
  automationMode: '--mode',
  args: '--browser-arg',
  toolSurface: '--tool-surface',
};

function inTermsOfFlags(problem: string): string {
  return problem
    .replace(/^\w+/, (key) => FLAG_OF_KEY[key] ?? key)
    .replace('for "browser: launched"', 'for a launched browser: add --launch')
    .replace('"browser: launched"', '--launch');
}

/** Whoever types a flag is there to read the answer, so no mistake falls back to a default. */
export function settingsFrom(values: Values<typeof BROWSER_OPTIONS>): Settings {
  const settings = readSettings({
    browser: values.launch ? 'launched' : 'own',
    headless: values.headless,
    chromePath: values['chrome-path'],
    profile: values['chrome-profile'],
    allow: values.allow,
    automationMode: values.mode,
    args: values['browser-arg'],
    toolSurface: values['tool-surface'],
  });
  const problems = [...settings.faults, ...settings.warnings];
  if (problems.length > 0) throw usageError(problems.map(inTermsOfFlags).join('\n'));
  return settings;
}
