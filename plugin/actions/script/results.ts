import { z } from 'zod';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { type ScriptOutcome, scriptOutcomeSchema } from '../../../bridge/protocol/scripts.ts';
import type { AgentSession } from '../../engine/agent-session.ts';
import { printCsv } from '../../../bridge/protocol/csv.ts';
import { fileNameSchema } from '../../files/file-names.ts';
import { NO_FILES, saveExport, type Saver, saveTemporary } from '../../files/output.ts';

export const savingShape = {
  saveAs: z.enum(['json', 'csv']).optional(),
  filename: fileNameSchema.optional(),
};
export type Saving = z.infer<z.ZodObject<typeof savingShape>>;

export const scriptResultSchema = scriptOutcomeSchema.omit({ json: true }).extend({
  /** Absent when it is too long, and then in the file. */
  value: z.unknown().optional(),
  /** The value as the model sees it, or its start. */
  preview: z.string(),
  truncated: z.boolean(),
  items: z.number().optional(),
  /** One file, or with several tables as CSV one for each. */
  paths: z.array(z.string()),
  /** Why there is no file, where one was due. */
  unsaved: z.string().optional(),
});
export type ScriptResult = z.infer<typeof scriptResultSchema>;

const isRow = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);
const isTable = (value: unknown): value is Record<string, unknown>[] =>
  Array.isArray(value) && value.every(isRow);

function printValue(value: unknown): string {
  if (value === undefined) return 'undefined (a function body needs a return)';
  if (typeof value === 'string') return value.includes('\n') ? value : JSON.stringify(value);
  const isList = Array.isArray(value) && value.some((item) => typeof item === 'object');
  return isList
    ? `[${value.map((item) => (isTable(item) ? printValue(item) : JSON.stringify(item))).join(',\n')}]`
    : JSON.stringify(value);
}

function startOf(text: string, maxLines: number, maxBytes: number): string {
  const lines = text.slice(0, maxBytes).split('\n').slice(0, maxLines).join('\n');
  const { read } = new TextEncoder().encodeInto(lines, new Uint8Array(maxBytes));
  return lines.slice(0, read);
}

export async function saveValue(
  saver: Saver,
  value: unknown,
  { saveAs, filename }: Saving,
): Promise<string[]> {
  const format = saveAs ?? (/\.csv$/i.test(filename ?? '') ? 'csv' : 'json');
  const name = `${filename?.replace(/\.(csv|json)$/i, '') ?? 'result'}.${format}`;
  if (format === 'json') {
    return [await saveExport(saver, name, JSON.stringify(value ?? null, null, 2))];
  }
  const tables = [[value], value].find((each) => Array.isArray(each) && each.every(isTable));
  if (!Array.isArray(tables)) {
    const [path] = await saveValue(saver, value, { filename, saveAs: 'json' });
    throw new BrowserError(
      'INVALID_ARGS',
      `Only a list of objects can be CSV. It ran, and its result is in ${path}`,
      { hint: 'Read that file.' },
    );
  }
  const paths: string[] = [];
  for (const table of tables) {
    paths.push(await saveExport(saver, name, printCsv(table)));
  }
  return paths;
}

async function filesOf(
  value: unknown,
  truncated: boolean,
  saver: Saver,
  saving: Saving,
): Promise<string[]> {
  // The script has run, so a refusal to save must not make a failure of it.
  if (saver.hasReadSensitive) return [];
  if (saving.saveAs ?? saving.filename) return saveValue(saver, value, saving);
  const path =
    truncated && (await saveTemporary(saver, 'result.json', JSON.stringify(value, null, 2)));
  return path ? [path] : [];
}

export async function scriptResult(
  { json, ...outcome }: ScriptOutcome,
  session: AgentSession,
  saving: Saving,
): Promise<ScriptResult> {
  const value: unknown = json === undefined ? undefined : JSON.parse(json);
  const text = printValue(value);
  const { scriptMaxLines, scriptMaxBytes } = session.settings.config;
  const truncated = startOf(text, scriptMaxLines, scriptMaxBytes) !== text;
  return {
    ...outcome,
    value: truncated ? undefined : value,
    preview: truncated ? startOf(text, scriptMaxLines, scriptMaxBytes >> 1) : text,
    truncated,
    items: Array.isArray(value) ? value.length : undefined,
    unsaved:
      session.hasReadSensitive && (truncated || saving.saveAs || saving.filename)
        ? NO_FILES
        : undefined,
    paths: await filesOf(value, truncated, session, saving),
  };
}
