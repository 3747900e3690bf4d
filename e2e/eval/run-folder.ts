import { createHash } from 'node:crypto';
import { existsSync, globSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeFileSync } from 'atomically';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';

const digest = (parts) =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex');

function codeDigest() {
  const paths = globSync(['dist/**/*.js', 'e2e/eval/*.[jt]s'], { cwd: PACKAGE_ROOT }).sort();
  return digest(paths.map((path) => readFileSync(join(PACKAGE_ROOT, path))));
}

/** A run's files. All text goes through here, and so none holds a key. */
export class RunFolder {
  #keys;

  constructor(path, keys) {
    this.path = path;
    this.#keys = keys.filter(Boolean);
  }

  withoutKeys(text) {
    return this.#keys.reduce((clean, key) => clean.replaceAll(key, '***'), text);
  }

  write(name, content) {
    writeFileSync(
      join(this.path, name),
      this.withoutKeys(typeof content === 'string' ? content : JSON.stringify(content, null, 2)),
    );
  }

  read(name) {
    return existsSync(join(this.path, name))
      ? readFileSync(join(this.path, name), 'utf8')
      : undefined;
  }

  /** Returns the path of a file of the task's, relative to the run. */
  fileOf({ id }, name) {
    const folder = join('tasks', encodeURIComponent(id).replace(/[.*]/g, '_'));
    mkdirSync(join(this.path, folder), { recursive: true });
    return join(folder, name);
  }

  resultsOf(tasks) {
    const texts = tasks.map((task) => [task.id, this.read(this.fileOf(task, 'result.json'))]);
    return new Map(texts.filter(([, text]) => text).map(([id, text]) => [id, JSON.parse(text)]));
  }

  /** Refuses to mix the results of two different runs. */
  open(tasks, settings, { resume, judgeOnly }) {
    const fingerprint = {
      tasks: digest([JSON.stringify(tasks)]),
      settings: digest([JSON.stringify(settings)]),
      code: codeDigest(),
    };
    const earlier = JSON.parse(this.read('manifest.json') ?? 'null');
    if (!earlier && (resume || judgeOnly)) {
      throw new Error(`${this.path} holds no run. Name one with --out.`);
    }
    if (!earlier) {
      return this.write('manifest.json', {
        format: 1,
        startedAt: new Date().toISOString(),
        settings,
        fingerprint,
        tasks,
      });
    }
    if (!resume && !judgeOnly) {
      throw new Error(`${this.path} holds a run already. Add --resume, or name another --out.`);
    }
    const changed = (judgeOnly ? ['tasks'] : Object.keys(fingerprint)).filter(
      (part) => fingerprint[part] !== earlier.fingerprint[part],
    );
    if (changed.length > 0) {
      throw new Error(
        `This differs from the run in ${this.path} in its ${changed.join(' and ')}. Use the same, or another --out.`,
      );
    }
  }
}
