// Usage: npm run eval -- --tasks FILE | --offline [options]. docs/evaluation.md lists them.
import { ensureApps } from '../../scripts/apps.js';
import { evaluate } from './evaluate.ts';
import { OFFLINE_TASKS, startOfflineSuite } from './offline-suite.ts';
import { readEvalOptions } from './options.ts';
import { chooseTasks, readReferences, readTasks } from './tasks.ts';

const EXIT_BAD_INPUT = 2;
const EXIT_HALTED = 3;

const cleanUps = [];
try {
  const options = readEvalOptions(process.argv.slice(2));
  if (!options.tasks && !options.offline) {
    throw new Error('Give --tasks FILE or --offline. docs/evaluation.md lists the options.');
  }
  const tasks = chooseTasks(
    options.offline ? OFFLINE_TASKS : await readTasks(options.tasks),
    options,
  );
  if (tasks.length === 0) throw new Error(`${options.tasks} holds no task.`);
  if (options.dryRun) {
    for (const { id, text } of tasks) console.log(`${id}\t${text.replace(/\s+/g, ' ')}`);
  } else {
    const references = options.referencesPath && (await readReferences(options.referencesPath));
    const withApps = (due) => {
      ensureApps();
      return startOfflineSuite({ defer: (cleanUp) => cleanUps.push(cleanUp) }, due);
    };
    const { halt } = await evaluate(
      tasks,
      { ...options, references },
      options.offline ? withApps : undefined,
    );
    if (halt) process.exitCode = EXIT_HALTED;
  }
} catch (error) {
  console.error(error.message);
  process.exitCode = EXIT_BAD_INPUT;
} finally {
  for (const cleanUp of cleanUps.reverse()) await cleanUp();
}
