import type { ActionContext } from './action.ts';

/** A longer wait for a site that has answered 429 or 503 is the agent's to decide on. */
const MAX_COOLING_MS = 10_000;

export function awaitCoolSite(url: string, { session, signal }: ActionContext): Promise<void> {
  return session.rateLimiter.whenCool(url, { signal, deadline: Date.now() + MAX_COOLING_MS });
}
