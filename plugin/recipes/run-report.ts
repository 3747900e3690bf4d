import { type FileHandle, open } from 'node:fs/promises';
import { z } from 'zod';
import { decode } from '../../bridge/protocol/messages.ts';
import { badFile } from '../files/json-file.ts';
import { tryLock } from '../files/lock.ts';

const entrySchema = z.object({
  format: z.literal(1),
  recipe: z.string(),
  /** How many the recipe had. */
  inputs: z.number(),
  /** Made of the row's inputs, so that the table may be sorted or added to between runs. */
  key: z.string(),
  line: z.number(),
  /** `failed` had no effect, and is tried again. `doubtful` may have had one, and is not. */
  state: z.enum(['started', 'done', 'failed', 'doubtful']),
  at: z.string(),
  outputs: z.unknown().optional(),
  error: z.string().optional(),
});
export type ReportEntry = z.infer<typeof entrySchema>;

/** A line before each row and a line after it, each on disk before anything else happens. */
export class RunReport {
  readonly latest = new Map<string, ReportEntry>();
  readonly #file: FileHandle;
  readonly #unlock: () => Promise<void>;

  private constructor(file: FileHandle, unlock: () => Promise<void>) {
    this.#file = file;
    this.#unlock = unlock;
  }

  static async open(path: string): Promise<RunReport> {
    const file = await open(path, 'a+', 0o600).catch((error: Error) => {
      throw badFile(
        path,
        `it cannot be written (${error.message}).`,
        'Name another place with --report.',
      );
    });
    const unlock = await tryLock(`${path}.lock`);
    if (!unlock) {
      await file.close();
      throw badFile(
        path,
        'another run is using it.',
        `Wait for that to end. If there is none, delete ${path}.lock.`,
      );
    }
    const report = new RunReport(file, unlock);
    await report.#load(path).catch(async (error: unknown) => {
      await report.close();
      throw error;
    });
    return report;
  }

  async add(fields: Omit<ReportEntry, 'format' | 'at'>): Promise<ReportEntry> {
    const entry: ReportEntry = { format: 1, ...fields, at: new Date().toISOString() };
    await this.#file.appendFile(`${JSON.stringify(entry)}\n`);
    await this.#file.sync();
    this.latest.set(entry.key, entry);
    return entry;
  }

  async close(): Promise<void> {
    await this.#file.close();
    await this.#unlock();
  }

  async #load(path: string): Promise<void> {
    const text = new TextDecoder().decode(await this.#file.readFile());
    for (const [index, line] of text.split('\n').entries()) {
      const entry = decode(entrySchema, line);
      if (entry) this.latest.set(entry.key, entry);
      // A kill can cut a line short. What it was to announce had not begun, or stays in doubt.
      else if (!'{"format":1,'.startsWith(line.trim().slice(0, 12))) {
        throw badFile(
          path,
          `line ${index + 1} is not from a report.`,
          'Name another file with --report.',
        );
      }
    }
    if (text !== '' && !text.endsWith('\n')) await this.#file.appendFile('\n');
  }
}
