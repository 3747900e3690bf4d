import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { writeFile } from 'atomically';
import { isMap, isSeq, parseDocument, type YAMLMap } from 'yaml';
import { PACKAGE } from '../../bridge/package-info.ts';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { textOf } from '../../bridge/protocol/user-files.ts';
import { strayKeyFaults } from '../config/config.ts';

const ROW_ID = 'chrome-agent';
const PATCH_FILE = 'cordis.patch.yml';

export async function readText(path: string): Promise<string> {
  return readFile(path).then(
    (bytes) => textOf(path, bytes),
    (error: NodeJS.ErrnoException) => (error.code === 'ENOENT' ? '' : Promise.reject(error)),
  );
}

/** One of DSH's patch files, with our row in it. Edits keep the person's comments and order. */
export class PatchFile {
  readonly path: string;
  readonly #document: ReturnType<typeof parseDocument>;

  private constructor(path: string, text: string) {
    this.path = path;
    this.#document = parseDocument(text);
    const { contents, errors } = this.#document;
    const problem = errors[0]?.message ?? (contents && !isSeq(contents) && 'it is not a list');
    if (!problem) return;
    throw new BrowserError('ACTION_FAILED', `${path} cannot be read: ${problem}`, {
      hint: 'Correct that file. DSH does not start with it either.',
    });
  }

  static async read(folder: string): Promise<PatchFile> {
    const path = join(folder, PATCH_FILE);
    return new PatchFile(path, await readText(path));
  }

  /** Undefined when the file leaves our config alone. */
  get config(): unknown {
    return (this.#row?.toJSON() as { config?: unknown } | undefined)?.config;
  }

  get strayKeys(): string[] {
    return strayKeyFaults((this.#row?.toJSON() ?? {}) as object);
  }

  /** What keeps the file from having the effect that its writer meant. */
  get mistakes(): string[] {
    const row = (this.#row?.toJSON() ?? {}) as { disabled?: unknown };
    const isMisnamed = this.#rows.some((each) => each.get('id') === PACKAGE.name);
    return [
      ...this.strayKeys,
      ...(row.disabled === true ? ['The plugin is switched off by "disabled: true".'] : []),
      ...(isMisnamed ? [`The id of our row is ${ROW_ID}, not ${PACKAGE.name}.`] : []),
    ];
  }

  get #rows(): YAMLMap[] {
    const { contents } = this.#document;
    const rows: unknown[] = isSeq(contents) ? contents.items : [];
    return rows.filter((row) => isMap(row));
  }

  get #row(): YAMLMap | undefined {
    return this.#rows.findLast((row) => row.get('id') === ROW_ID);
  }

  /** Returns whether it had to: a prefix that the person chose stays. */
  async setToolPrefix(toolPrefix: string): Promise<boolean> {
    const document = this.#document;
    const row = this.#row;
    if (row?.hasIn(['config', 'toolPrefix'])) return false;
    if (isMap(row?.get('config'))) row?.setIn(['config', 'toolPrefix'], toolPrefix);
    else if (row) row.set('config', document.createNode({ toolPrefix }));
    else {
      document.contents ??= document.createNode([]);
      document.add(document.createNode({ id: ROW_ID, config: { toolPrefix } }));
      if (isSeq(document.contents)) document.contents.flow = false;
    }
    await writeFile(this.path, document.toString({ lineWidth: 0 }));
    return true;
  }
}
