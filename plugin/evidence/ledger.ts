import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import type { Format } from '../../bridge/protocol/formats.ts';
import { withLock } from '../files/lock.ts';
import { readStored, UnreadableFile, writeStored } from '../files/storage.ts';
import {
  type Coverage,
  coverageOf,
  type Fact,
  recordsOf,
  type Sheet,
  sheetSchema,
  type Task,
} from './facts.ts';
import { DAY_MS } from './limits.ts';
import type { SessionFolder } from './session-folder.ts';

export const LEDGER_FILE = 'ledger.json';
const MAX_FACTS = 50_000;
const MAX_TASKS = 200;

const storedSchema = z.object({
  format: z.literal(1),
  sheets: z.array(sheetSchema),
  setAside: z.array(z.string()).optional(),
});
type Stored = z.infer<typeof storedSchema>;
const FORMAT: Format<Stored> = { schema: storedSchema };
const EMPTY: Stored = { format: 1, sheets: [] };

type Test = (fact: Fact) => boolean;

const factsIn = ({ sheets }: Stored): Fact[] => sheets.flatMap(({ facts }) => facts);

function without(stored: Stored, isUnwanted: Test): Stored {
  const sheets = stored.sheets.map((sheet) => ({
    ...sheet,
    facts: sheet.facts.filter((fact) => !isUnwanted(fact)),
  }));
  return { ...stored, sheets };
}

/** It leaves a file that cannot be read to its own session, which has someone to tell. */
export async function removeWrittenFacts(folder: string, isUnwanted: Test): Promise<void> {
  const path = join(folder, LEDGER_FILE);
  if (!existsSync(path)) return;
  await withLock(path, async () => {
    const stored = readStored(path, FORMAT) ?? EMPTY;
    if (factsIn(stored).some(isUnwanted)) await writeStored(path, without(stored, isUnwanted), 0);
  }).catch((error: unknown) => {
    if (!(error instanceof UnreadableFile)) throw error;
  });
}

/** A session's tasks, and the facts recorded for each. A change is on disk when it resolves. */
export class Ledger {
  /** The latest task was defined in the turn that is under way. */
  isOpen = false;
  /** The host tells when a turn ends. Only then can a task be held to for one. */
  hasTurns = false;
  readonly #files: SessionFolder;
  readonly #path: string;
  readonly #isSensitive: (origins: string[]) => boolean;
  /** As last read. Another process on the same session may have added to the file since. */
  #stored = EMPTY;
  /** It outranks the file, as it does under `evidence: memory`. */
  #isAhead = false;
  /** What came from sensitive sites, for the latest task and for earlier ones. It is never written. */
  #private = { latest: [] as Fact[], earlier: [] as Fact[] };

  constructor(files: SessionFolder, isSensitive: (origins: string[]) => boolean) {
    this.#files = files;
    this.#path = join(files.folder, LEDGER_FILE);
    this.#isSensitive = isSensitive;
  }

  /** Before the facts or the coverage are shown. */
  async refresh(): Promise<void> {
    const oldest = Date.now() - this.#files.settings.config.evidenceMaxDays * DAY_MS;
    const isOld: Test = ({ at }) => Date.parse(at) < oldest;
    if (!this.#isAhead && !existsSync(this.#path)) this.#stored = EMPTY;
    else {
      await this.#change((stored) =>
        factsIn(stored).some(isOld) ? without(stored, isOld) : stored,
      );
    }
  }

  get facts(): Fact[] {
    return [...recordsOf(this.#latest.facts).values()].flatMap((fields) => [...fields.values()]);
  }

  get history(): Fact[] {
    return [...factsIn(this.#stored), ...this.#private.earlier, ...this.#private.latest];
  }

  coverage(): Coverage {
    return { ...coverageOf(this.#latest), setAside: this.#stored.setAside };
  }

  async define(task: Task): Promise<void> {
    await this.#change((stored) => {
      const latest = stored.sheets.at(-1);
      const isSame = isDeepStrictEqual(latest?.task, task);
      if (isSame && (this.isOpen || !this.hasTurns)) return stored;
      if (this.isOpen && this.hasTurns && latest?.task) {
        throw new BrowserError(
          'INVALID_ARGS',
          `This turn's task is set already: ${JSON.stringify(latest.task)}.`,
          { hint: 'Work on that one, and tell the user what you could not find.' },
        );
      }
      // With no turns to go by, a task that keeps the fields of the last is that one, amended.
      const isAmended =
        this.isOpen &&
        latest?.task?.requiredFields.some((field) => task.requiredFields.includes(field));
      if (!latest?.task || isAmended) {
        return {
          ...stored,
          sheets: [...stored.sheets.slice(0, -1), { task, facts: latest?.facts ?? [] }],
        };
      }
      this.#private = { latest: [], earlier: [...this.#private.earlier, ...this.#private.latest] };
      return { ...stored, sheets: [...stored.sheets, { task, facts: [] }].slice(-MAX_TASKS) };
    });
    this.isOpen = true;
  }

  /** Returns how many of them are kept in memory only, being from a sensitive site. */
  async record(facts: Fact[]): Promise<number> {
    const written = facts.filter(({ origins }) => !this.#isSensitive(origins));
    const unwritten = facts.filter(({ origins }) => this.#isSensitive(origins));
    await this.#change((stored) => {
      if (this.history.length + facts.length > MAX_FACTS) {
        throw new BrowserError(
          'LIMIT_EXCEEDED',
          `A session can keep ${MAX_FACTS} facts. None of these was recorded.`,
          { hint: 'Save them with evidence.recall and saveAs, and then call evidence.clear.' },
        );
      }
      const sheet = stored.sheets.at(-1) ?? { facts: [] };
      const latest = { ...sheet, facts: [...sheet.facts, ...written] };
      return { ...stored, sheets: [...stored.sheets.slice(0, -1), latest] };
    });
    const isReplaced: Test = ({ recordId, name }) =>
      written.some((fact) => fact.recordId === recordId && fact.name === name);
    const { latest, earlier } = this.#private;
    this.#private = {
      latest: [...latest.filter((fact) => !isReplaced(fact)), ...unwritten],
      earlier: [...earlier, ...latest.filter(isReplaced)],
    };
    return unwritten.length;
  }

  async remove(isUnwanted: Test): Promise<void> {
    const isKept: Test = (fact) => !isUnwanted(fact);
    const { latest, earlier } = this.#private;
    this.#private = { latest: latest.filter(isKept), earlier: earlier.filter(isKept) };
    await this.#removeStored(isUnwanted);
  }

  /** Takes them off the disk. This process still knows them. */
  async makePrivate(isPrivate: Test): Promise<void> {
    const { sheets } = this.#stored;
    const { latest, earlier } = this.#private;
    this.#private = {
      latest: [...(sheets.at(-1)?.facts.filter(isPrivate) ?? []), ...latest],
      earlier: [...sheets.slice(0, -1).flatMap(({ facts }) => facts.filter(isPrivate)), ...earlier],
    };
    await this.#removeStored(isPrivate);
  }

  async clear(): Promise<void> {
    // Or clearing would be a way out of the turn's check.
    this.isOpen &&= this.hasTurns;
    const sheets = this.isOpen ? [{ task: this.#latest.task, facts: [] }] : [];
    this.#private = { latest: [], earlier: [] };
    this.#stored = { ...EMPTY, sheets };
    this.#isAhead = this.isOpen;
    if (existsSync(this.#path)) await withLock(this.#path, () => rm(this.#path, { force: true }));
  }

  get #latest(): Sheet {
    const { task, facts = [] } = this.#stored.sheets.at(-1) ?? {};
    return { task, facts: [...facts, ...this.#private.latest] };
  }

  async #removeStored(isUnwanted: Test): Promise<void> {
    this.#stored = without(this.#stored, isUnwanted);
    await removeWrittenFacts(this.#files.folder, isUnwanted);
  }

  async #change(change: (stored: Stored) => Stored): Promise<void> {
    if (!this.#files.usesDisk) {
      this.#stored = change(this.#read());
      this.#isAhead = true;
      return;
    }
    await this.#files.stateLimits();
    await withLock(this.#path, async () => {
      try {
        const stored = this.#read();
        this.#stored = change(stored);
        this.#isAhead ||= this.#stored !== stored;
      } finally {
        // Also in the place of an unreadable file, while no other process can have replaced it.
        if (this.#isAhead) {
          await writeStored(this.#path, this.#stored, 0).finally(() => (this.#isAhead = false));
        }
      }
    });
  }

  /** The call that meets an unreadable file fails. Later ones start anew, and go on naming it. */
  #read(): Stored {
    try {
      if (!this.#isAhead) this.#stored = readStored(this.#path, FORMAT) ?? EMPTY;
      return this.#stored;
    } catch (error) {
      if (!(error instanceof UnreadableFile)) throw error;
      this.#stored = { ...EMPTY, setAside: [error.copy] };
      this.#isAhead = true;
      throw new BrowserError(
        'ACTION_FAILED',
        `The recorded facts cannot be read. ${error.message}`,
        {
          hint: 'Tell the user. Nothing was recorded now, and the same call again starts with no facts.',
        },
      );
    }
  }
}
