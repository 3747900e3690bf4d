import { z } from 'zod';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import type { Shelf } from './shelf.ts';

export const LEDGER_NAME = 'ledger';
const MAX_FACTS = 50_000;
const MAX_TASKS = 200;

export const nameSchema = z.string().trim().min(1).max(120);

export const taskSchema = z
  .strictObject({
    mode: z.enum(['records', 'interaction']).default('records'),
    objective: z.string().trim().min(1).max(2000),
    requiredFields: z.array(nameSchema).max(30).default([]),
    minRecords: z.int().min(1).max(10_000).default(1),
  })
  .refine(
    ({ requiredFields }) => new Set(requiredFields).size === requiredFields.length,
    'name each field once',
  )
  .refine(
    ({ mode, requiredFields }) => (mode === 'records') === requiredFields.length > 0,
    'records mode needs requiredFields, and interaction mode takes none',
  );
export type Task = z.infer<typeof taskSchema>;

export const factSchema = z.object({
  recordId: z.string(),
  name: z.string(),
  value: z.union([z.string(), z.number(), z.boolean(), z.null()]),
  quote: z.string(),
  url: z.string(),
  at: z.string(),
  observationId: z.string(),
  origins: z.array(z.string()),
});
export type Fact = z.infer<typeof factSchema>;

/** Each holds its facts in the order recorded, the replaced ones too. */
const sheetSchema = z.object({ task: taskSchema.optional(), facts: z.array(factSchema) });
type Sheet = z.infer<typeof sheetSchema>;
const storedSchema = z.object({ format: z.literal(1), sheets: z.array(sheetSchema) });

export const coverageSchema = z.object({
  status: z.enum(['complete', 'partial']),
  records: z.number(),
  missing: z.array(
    z.object({ recordId: z.string().optional(), field: z.string().optional(), reason: z.string() }),
  ),
});
export type Coverage = z.infer<typeof coverageSchema>;

export function recordsOf(facts: Fact[]): Map<string, Map<string, Fact>> {
  const records = new Map<string, Map<string, Fact>>();
  for (const fact of facts) {
    records.set(
      fact.recordId,
      (records.get(fact.recordId) ?? new Map<string, Fact>()).set(fact.name, fact),
    );
  }
  return records;
}

/** A session's tasks, and the facts recorded for each. */
export class Ledger {
  /** The latest task was defined in the turn that is under way. */
  isOpen = false;
  /** The host tells when a turn ends. Only then can a task be held to for one. */
  hasTurns = false;
  readonly #shelf: Shelf;
  #sheets: Sheet[] = [];

  constructor(shelf: Shelf) {
    this.#shelf = shelf;
  }

  async load(): Promise<void> {
    this.#sheets = (await this.#shelf.get(LEDGER_NAME, storedSchema))?.sheets ?? [];
  }

  get facts(): Fact[] {
    return [...recordsOf(this.#sheets.at(-1)?.facts ?? []).values()].flatMap((fields) => [
      ...fields.values(),
    ]);
  }

  get history(): Fact[] {
    return this.#sheets.flatMap(({ facts }) => facts);
  }

  define(task: Task): void {
    const latest = this.#sheets.at(-1);
    if (this.isOpen && JSON.stringify(latest?.task) === JSON.stringify(task)) return;
    if (this.isOpen && this.hasTurns) {
      throw new BrowserError(
        'INVALID_ARGS',
        `This turn's task is set already: ${JSON.stringify(latest?.task)}.`,
        {
          hint: 'Work on that one, and tell the user what you could not find.',
        },
      );
    }
    // With no turns to go by, a task that keeps the fields of the last is that one, amended.
    const isAmended =
      this.isOpen &&
      latest?.task?.requiredFields.some((field) => task.requiredFields.includes(field));
    if (latest && (!latest.task || isAmended)) latest.task = task;
    else this.#sheets = [...this.#sheets, { task, facts: [] }].slice(-MAX_TASKS);
    this.isOpen = true;
    this.#save();
  }

  record(facts: Fact[]): void {
    const sheet = this.#sheets.at(-1) ?? { facts: [] };
    if (this.history.length + facts.length > MAX_FACTS) {
      throw new BrowserError(
        'LIMIT_EXCEEDED',
        `A session can keep ${MAX_FACTS} facts. None of these was recorded.`,
        {
          hint: 'Save them with evidence.recall and saveAs, and then call evidence.clear.',
        },
      );
    }
    if (this.#sheets.length === 0) this.#sheets.push(sheet);
    sheet.facts = [...sheet.facts, ...facts];
    this.#save();
  }

  coverage(): Coverage {
    const { task, facts = [] } = this.#sheets.at(-1) ?? {};
    const records = recordsOf(facts);
    const missing: Coverage['missing'] = task ? [] : [{ reason: 'no task is defined' }];
    if (task?.mode === 'records' && records.size < task.minRecords) {
      missing.push({ reason: `${records.size} of at least ${task.minRecords} records are there` });
    }
    for (const [recordId, fields] of records) {
      for (const field of task?.requiredFields ?? []) {
        const fact = fields.get(field);
        if (String(fact?.value ?? '').trim() === '') {
          missing.push({ recordId, field, reason: fact ? 'blank' : 'not recorded' });
        }
      }
    }
    return {
      status: missing.length === 0 ? 'complete' : 'partial',
      records: records.size,
      missing,
    };
  }

  remove(isUnwanted: (fact: Fact) => boolean): void {
    if (!this.history.some(isUnwanted)) return;
    for (const sheet of this.#sheets) sheet.facts = sheet.facts.filter((fact) => !isUnwanted(fact));
    this.#save();
  }

  clear(): void {
    // Or clearing would be a way out of the turn's check.
    this.#sheets =
      this.isOpen && this.hasTurns ? [{ task: this.#sheets.at(-1)?.task, facts: [] }] : [];
    this.isOpen &&= this.hasTurns;
    this.#shelf.remove(LEDGER_NAME);
  }

  #save(): void {
    this.#shelf.put(LEDGER_NAME, { format: 1, sheets: this.#sheets });
  }
}
