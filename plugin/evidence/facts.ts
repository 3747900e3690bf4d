import { z } from 'zod';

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

/** It holds its facts in the order recorded, the replaced ones too. */
export const sheetSchema = z.object({ task: taskSchema.optional(), facts: z.array(factSchema) });
export type Sheet = z.infer<typeof sheetSchema>;

export const coverageSchema = z.object({
  status: z.enum(['complete', 'partial']),
  records: z.number(),
  missing: z.array(
    z.object({ recordId: z.string().optional(), field: z.string().optional(), reason: z.string() }),
  ),
  /** Files with earlier facts that could not be read. */
  setAside: z.array(z.string()).optional(),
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

export function coverageOf({ task, facts }: Sheet): Coverage {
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

export function wordSetAside({ setAside = [] }: Coverage): string[] {
  return setAside.map((path) => `Earlier facts could not be read. They are set aside in ${path}`);
}
