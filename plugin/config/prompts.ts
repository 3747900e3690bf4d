import { z } from 'zod';
import { errorCodeSchema } from '../../bridge/protocol/errors.ts';

const text = (maxChars: number): z.ZodOptional<z.ZodString> =>
  z.string().trim().min(1).max(maxChars).optional();

const promptsSchema = z.strictObject({
  system: text(1500).refine((each) => !each?.includes('{{'), 'DSH would take "{{" for a variable'),
  /** By the tool's name. */
  tools: z.record(z.string(), text(1500)).optional(),
  rootGuide: text(1500),
  rootNote: text(800),
  actions: z
    .record(z.string(), z.strictObject({ summary: text(300), notes: text(1000) }))
    .optional(),
  errorHints: z.partialRecord(errorCodeSchema, text(600)).optional(),
  skill: z
    .strictObject({
      enabled: z.boolean().optional(),
      description: text(1000),
      append: text(4000),
      bodyFile: text(1000),
    })
    .optional(),
});

/** The person's own wording, in place of ours. Names, schemas, codes and cards cannot be changed. */
export type Prompts = z.infer<typeof promptsSchema>;

/** Leaves out each entry that is wrong, and says so in `warnings`. */
export function readPrompts(given: Record<string, unknown>, warnings: string[]): Prompts {
  const rest = structuredClone(given);
  for (;;) {
    const { data, error } = promptsSchema.safeParse(rest);
    const issue = error?.issues[0];
    if (!issue) return data ?? {};
    const path =
      issue.code === 'unrecognized_keys' ? [...issue.path, ...issue.keys.slice(0, 1)] : issue.path;
    const parent = path
      .slice(0, -1)
      .reduce((inner: object, key) => Reflect.get(inner, key) as object, rest);
    warnings.push(`prompts.${path.join('.')} is ignored: ${issue.message}`);
    Reflect.deleteProperty(parent, path.at(-1) ?? '');
  }
}
