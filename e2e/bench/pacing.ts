// The tools pause at the same time, but only one of them works at a time.
import { cpus } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

/** As a model does between two calls. */
const PAUSE_MS = 3000;
const SAMPLE_MS = 80;
const MAX_SAMPLES = 25;
const QUIET_CORES = 0.4;

const idleMs = () => cpus().reduce((sum, { times }) => sum + times.idle, 0);

/** A page or a tool may go on working after its call has returned. False if the work does not end. */
async function untilQuiet() {
  for (let sample = 0; sample < MAX_SAMPLES; sample += 1) {
    const [start, idle] = [performance.now(), idleMs()];
    await sleep(SAMPLE_MS);
    if (cpus().length - (idleMs() - idle) / (performance.now() - start) < QUIET_CORES) return true;
  }
  return false;
}

let queue = Promise.resolve();

/** Runs the work once all the work that was asked for earlier has ended. */
export function inTurn(work) {
  const result = queue.then(work);
  queue = result.catch(() => undefined);
  return result;
}

/** Pauses, waits for its turn and for a quiet processor, and times the call alone. */
export async function timed(call, pauseMs = PAUSE_MS) {
  await sleep(pauseMs);
  return inTurn(async () => {
    const wasQuiet = await untilQuiet();
    const start = performance.now();
    const text = await call();
    return { text, time: performance.now() - start, wasQuiet };
  });
}
