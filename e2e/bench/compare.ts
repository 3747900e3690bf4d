// Takes the tools through the measures side by side, and collects a sample for each step or job.
import { measureJob, rehearseJob } from './job-run.ts';
import { timed } from './pacing.ts';
import { clear } from './tab.ts';

/** Few enough that the targets are measured in under ten minutes. */
const [STEP_ROUNDS, JOB_ROUNDS] = [3, 1];

/** A tool that fails is reported, and the others go on. */
async function sideBySide(label, tools, world, work) {
  console.error(`${label}…`);
  await Promise.all(
    tools.map(async (tool) => {
      try {
        await work(tool);
      } catch (error) {
        console.error(`${tool.name} failed in ${label}: ${error.message}`);
        process.exitCode = 1;
      }
      await clear(tool, world);
    }),
  );
}

/** A different tool goes first in each round. */
async function inRounds(label, tools, world, rounds, work) {
  for (let round = 0; round < rounds; round += 1) {
    const first = round % tools.length;
    const order = [...tools.slice(first), ...tools.slice(0, first)];
    await sideBySide(`${label}, round ${round + 1}`, order, world, work);
  }
}

export async function compareSteps(measures, tools, world, rounds) {
  const samples = [];
  for (const [label, { run, isOursOnly, usualRounds = STEP_ROUNDS }] of measures) {
    const able = tools.filter(({ agent }) => agent || !isOursOnly);
    await inRounds(label, able, world, rounds ?? usualRounds, async (tool) => {
      const own = [];
      await run(tool, world, async (measure, call, result) => {
        const done = await timed(call);
        own.push({ measure, tool: tool.name, calls: [done], isComplete: result.test(done.text) });
        return done.text;
      });
      // Only now has the page's state been checked.
      samples.push(...own);
    });
  }
  return samples;
}

export async function compareJobs(jobs, tools, world, rounds = JOB_ROUNDS) {
  const [samples, rehearsals] = [[], []];
  for (const [label, job] of jobs) {
    const collect = (list, run) => async (tool) => {
      const calls = await run(tool, job, world);
      list.push({ measure: job.name, tool: tool.name, calls, isComplete: true });
    };
    await sideBySide(`${label}, rehearsal`, tools, world, collect(rehearsals, rehearseJob));
    await inRounds(label, tools, world, rounds, collect(samples, measureJob));
  }
  return { samples, rehearsals };
}
