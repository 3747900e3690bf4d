import { z } from 'zod';
import { parseJson, textOf } from '../../bridge/protocol/user-files.ts';
import { readBytes, readJsonFile } from '../../plugin/files/user-files.ts';

const MAX_BYTES = 20_000_000;

/** WebVoyager's own names, or those of the other plugin's subset. */
const lineSchema = z.preprocess(
  (line) => ({ id: line?.task_id, ques: line?.confirmed_task, web: line?.website, ...line }),
  z.object({
    id: z.string().min(1),
    ques: z.string().min(1),
    web: z.url({ protocol: /^https?$/ }),
    web_name: z.string().optional(),
  }),
);

export async function readTasks(path) {
  const lines = textOf(path, await readBytes(path, MAX_BYTES)).split(/\r\n?|\n/);
  const tasks = lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    const {
      id,
      ques,
      web,
      web_name: site = id.split('--')[0],
    } = parseJson(`${path}, line ${index + 1}`, line, lineSchema);
    return [{ id, site, text: ques, url: web }];
  });
  const twice = [...Map.groupBy(tasks, ({ id }) => id)].find(([, same]) => same.length > 1);
  if (twice) throw new Error(`${path} has the id ${twice[0]} twice.`);
  return tasks;
}

function narrowed(tasks, key, list) {
  const wanted = list?.split(',').map((each) => each.trim().toLowerCase());
  const unknown = wanted?.find((name) => !tasks.some((task) => task[key].toLowerCase() === name));
  if (unknown !== undefined) {
    throw new Error(`No task has the ${key} "${unknown}". --dry-run with no --${key}s lists them.`);
  }
  return wanted ? tasks.filter((task) => wanted.includes(task[key].toLowerCase())) : tasks;
}

export function chooseTasks(tasks, { sites, ids, count }) {
  return narrowed(narrowed(tasks, 'site', sites), 'id', ids).slice(0, count);
}

const answersSchema = z.record(
  z.string(),
  z.object({ answers: z.array(z.object({ id: z.number(), ans: z.unknown() })) }),
);

/** WebVoyager's reference_answer.json, by task id. */
export async function readReferences(path) {
  const sites = Object.entries(await readJsonFile(path, answersSchema, MAX_BYTES));
  return new Map(
    sites.flatMap(([site, { answers }]) => answers.map(({ id, ans }) => [`${site}--${id}`, ans])),
  );
}
