import { type FileHandle, open, readFile } from 'node:fs/promises';
import { writeFile } from 'atomically';
import { z } from 'zod';
import { messageOf } from '../../bridge/protocol/errors.ts';
import { upgraded } from '../../bridge/protocol/formats.ts';
import { decode } from '../../bridge/protocol/messages.ts';
import { OLD_KEY, type Seal } from '../../bridge/protocol/rows/keys.ts';
import {
  CUT_LINE,
  entrySchema,
  type NewEntry,
  type ReportEntry,
  type RowReport,
  stamped,
} from '../../bridge/protocol/rows/report.ts';
import { shorten } from '../../bridge/protocol/text.ts';
import { badFile } from '../../bridge/protocol/user-files.ts';
import { isSystemError } from '../../bridge/system-error.ts';
import { tryLock, type Unlock } from '../files/lock.ts';

const MAX_ROW_CHARS = 200;
const ENTRY_START = /^\{"format":\d+,/;

/** What is left of a line after a crash or a full disk: its start, and perhaps zeros. */
function isCut(line: string): boolean {
  const left = line.replaceAll('\0', '');
  return ENTRY_START.test(left + '{"format":1,'.slice(left.length));
}

function printed(entries: ReportEntry[]): string {
  return entries
    .map(
      (entry) =>
        `${JSON.stringify({ ...entry, row: entry.row && shorten(entry.row, MAX_ROW_CHARS) })}\n`,
    )
    .join('');
}

/** Lines before each row and a line after it, each on disk before anything else happens. */
export class RunReport implements RowReport {
  readonly latest = new Map<string, ReportEntry>();
  hasUnknownCut = false;
  readonly #path: string;
  readonly #unlock: Unlock;
  #entries: ReportEntry[] = [];
  #needsRewriting = false;
  #file: FileHandle | undefined;

  private constructor(path: string, unlock: Unlock) {
    this.#path = path;
    this.#unlock = unlock;
  }

  /** It writes nothing until `add` is called. */
  static async open(path: string, seal: Seal): Promise<RunReport> {
    const unlock = await tryLock(path).catch((error: unknown) => {
      throw badFile(
        path,
        `it cannot be written (${messageOf(error)}).`,
        'Name another place with --report.',
      );
    });
    if (!unlock) throw badFile(path, 'another run is using it.', 'Wait for that to end.');
    const report = new RunReport(path, unlock);
    await report.#load(seal).catch(async (error: unknown) => {
      await unlock();
      throw error;
    });
    return report;
  }

  get recipe(): string | undefined {
    return this.#entries.at(-1)?.recipe;
  }

  rename(keys: Map<string, string>): void {
    if (keys.size === 0) return;
    const entries = this.#entries.splice(0);
    this.latest.clear();
    for (const entry of entries) this.#keep({ ...entry, key: keys.get(entry.key) ?? entry.key });
    this.#needsRewriting = true;
  }

  note(fields: NewEntry): void {
    this.#keep(stamped(fields));
    this.#needsRewriting = true;
  }

  async add(...fields: NewEntry[]): Promise<void> {
    if (this.#needsRewriting) await writeFile(this.#path, printed(this.#entries), { mode: 0o600 });
    this.#needsRewriting = false;
    const entries = fields.map(stamped);
    this.#file ??= await open(this.#path, 'a', 0o600);
    await this.#file.appendFile(printed(entries));
    await this.#file.sync();
    for (const entry of entries) this.#keep(entry);
  }

  async close(): Promise<void> {
    await this.#file?.close();
    await this.#unlock();
  }

  #keep(entry: ReportEntry): void {
    this.#entries.push(entry);
    this.latest.set(entry.key, entry);
  }

  async #load(seal: Seal): Promise<void> {
    const bytes = await readFile(this.#path).catch((error: unknown) => {
      if (isSystemError(error, 'ENOENT')) return Buffer.alloc(0);
      throw badFile(
        this.#path,
        `it cannot be read (${messageOf(error)}).`,
        'Name another file with --report.',
      );
    });
    const oldKey = (key: string): string => OLD_KEY + key.replace(/^\w+/, seal);
    const upgrades = [(old: object) => ({ ...old, key: oldKey((old as ReportEntry).key) })];
    // Not `decodeText`, since a cut can fall inside a character.
    const text = new TextDecoder().decode(bytes);
    this.#needsRewriting = /[^\n]$|"format":1,/.test(text);
    for (const [index, line] of text.split('\n').entries()) {
      if (line.trim() === '') continue;
      const value = decode(z.unknown(), line);
      this.hasUnknownCut = false;
      if (value === undefined && isCut(line.trim())) {
        const [, format, key] = /^\{"format":(\d+),.*?"key":"([^"]+)"/.exec(line) ?? [];
        this.#noteCut(key && format === '1' ? oldKey(key) : key);
        continue;
      }
      try {
        this.#keep(upgraded(value, { schema: entrySchema, upgrades }));
      } catch (error) {
        const problem = value === undefined ? 'not from a report' : messageOf(error);
        throw badFile(
          this.#path,
          `line ${index + 1} is ${problem}.`,
          'It was left as it is. Name another file with --report.',
        );
      }
    }
  }

  /** The lost line may have said that a row was begun. */
  #noteCut(key: string | undefined): void {
    const last = this.#entries.at(-1);
    const isUnderWay = last?.state === 'waiting' || last?.state === 'started';
    const owner = key ?? (isUnderWay ? last.key : undefined);
    this.hasUnknownCut = owner === undefined;
    this.#needsRewriting = true;
    if (owner === undefined) return;
    const { recipe = this.recipe ?? '', line = 0, row, state } = this.latest.get(owner) ?? {};
    if (state !== 'done') {
      this.note({ recipe, key: owner, line, row, state: 'doubtful', error: CUT_LINE });
    }
  }
}
