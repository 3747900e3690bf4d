// DSH 0.1.7 renames settings.yaml, and moves its values into at most one profile, or into none. A
// limit that the person saved there holds until we have seen it arrive in a profile's config.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { MODES } from '../../bridge/protocol/access.ts';
import { messageOf } from '../../bridge/protocol/errors.ts';
import { textOf } from '../../bridge/protocol/user-files.ts';
import { dshHome, stateDirectory } from '../../bridge/state-directory.ts';
import { isSystemError } from '../../bridge/system-error.ts';
import { type Config, readSettings } from '../config/config.ts';
import { readStored, updateStored } from '../files/storage.ts';
import { CARD_KEYS, type CardValues, NAMESPACE } from './web-contract.ts';

const SETTINGS_FILE = 'settings.yaml';
const RENAMED_FILE = `${SETTINGS_FILE}.imported`;

export interface SavedCard {
  path: string;
  /** The same file has the same stamp under either name. */
  stamp: number;
  values: CardValues;
}

/** For each profile, the stamp of the file whose limits it has taken over. */
const movedSchema = z.object({ format: z.literal(1), profiles: z.record(z.string(), z.number()) });
const MOVED = { schema: movedSchema };
const movedPath = (): string => join(stateDirectory(), 'moved-settings.json');

function readCard(name: string): SavedCard | undefined {
  const path = join(dshHome(), name);
  try {
    const file = parse(textOf(path, readFileSync(path)), { logLevel: 'error' }) as Record<
      string,
      CardValues | null
    > | null;
    const section = file?.[NAMESPACE] ?? {};
    const keys = CARD_KEYS.filter((key) => (section[key] ?? undefined) !== undefined);
    if (keys.length === 0) return undefined;
    return {
      path,
      stamp: statSync(path).mtimeMs,
      values: Object.fromEntries(keys.map((key) => [key, section[key]])),
    };
  } catch (error) {
    if (isSystemError(error, 'ENOENT')) return undefined;
    throw new Error(
      `${path} may hold limits for the agent, and cannot be read: ${messageOf(error)}`,
      { cause: error },
    );
  }
}

/** What a DSH up to 0.1.6 has saved. */
export function currentCard(): SavedCard | undefined {
  return readCard(SETTINGS_FILE);
}

/** What the profile, or with none named any profile, has yet to take over. */
export function unmovedCard(profile?: string): SavedCard | undefined {
  // In this order, a rename between the two readings loses nothing.
  return unmoved(currentCard() ?? readCard(RENAMED_FILE), profile);
}

/** The same for a DSH that still reads settings.yaml, after a later one in the same home has renamed that. */
export function renamedCard(profile: string): SavedCard | undefined {
  return unmoved(readCard(RENAMED_FILE), profile);
}

function unmoved(card: SavedCard | undefined, profile: string | undefined): SavedCard | undefined {
  if (!card) return undefined;
  const { profiles = {} } = readStored(movedPath(), MOVED) ?? {};
  const stamps = profile === undefined ? Object.values(profiles) : [profiles[profile]];
  if (stamps.includes(card.stamp)) return undefined;
  const [fault] = readSettings({ browser: 'launched', ...card.values }).faults;
  if (fault) throw new Error(`In ${card.path}, ${fault}`);
  return card;
}

export async function noteMoved(profile: string, { stamp }: SavedCard): Promise<void> {
  await updateStored(movedPath(), MOVED, (stored) => ({
    format: 1 as const,
    profiles: { ...stored?.profiles, [profile]: stamp },
  }));
}

/** Those of the saved values that allow less than the config does. */
export function stricterThan(config: Config, saved: CardValues): CardValues {
  const usualMode = config.browser === 'launched' ? 'standard' : 'unrestricted';
  const strictestFirst = {
    automationMode: (mode: unknown = usualMode) => (MODES as readonly unknown[]).indexOf(mode),
    approvalMode: (mode: unknown) => ['always', 'mutating', 'off'].indexOf(mode as string),
    evidence: (place: unknown) => (place === 'memory' ? 0 : 1),
    evidenceMaxDays: Number,
  };
  const keys = (Object.keys(strictestFirst) as (keyof typeof strictestFirst)[]).filter(
    (key) => key in saved && strictestFirst[key](saved[key]) < strictestFirst[key](config[key]),
  );
  return Object.fromEntries(keys.map((key) => [key, saved[key]]));
}
