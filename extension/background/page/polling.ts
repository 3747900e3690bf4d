import { sleep } from '../../../bridge/protocol/waiting.ts';

const DELAYS_MS = [20, 30, 50, 100];
const LONGEST_DELAY_MS = 150;

/** Tries until there is a result or the time is up. It always tries once. */
export async function poll<T>(
  { signal }: { signal: AbortSignal },
  timeoutMs: number,
  attempt: (count: number) => Promise<T | undefined>,
): Promise<T | undefined> {
  const end = Date.now() + timeoutMs;
  for (let count = 0; ; count += 1) {
    const result = await attempt(count);
    if (result !== undefined || Date.now() >= end) return result;
    await sleep(Math.min(DELAYS_MS[count] ?? LONGEST_DELAY_MS, end - Date.now()), signal);
  }
}
