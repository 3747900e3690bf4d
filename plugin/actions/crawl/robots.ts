import { createRequire } from 'node:module';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import type { Loaded } from './reader.ts';

export interface Robots {
  allows(url: string): boolean;
  delayMs: number;
}

interface Parsed {
  isAllowed(url: string, agent: string): boolean | undefined;
  getCrawlDelay(agent: string): number | undefined;
}

// Its type declarations do not match what it exports.
const parse = createRequire(import.meta.url)('robots-parser') as (
  url: string,
  text: string,
) => Parsed;

const AGENT = 'dsh-chrome-agent';
export const MAX_ROBOTS_CHARS = 512_000;

/** As RFC 9309 has it: with no such file all is allowed, and with a server's error nothing is. */
export async function readRobots(
  origin: string,
  load: (url: string) => Promise<Loaded>,
): Promise<Robots> {
  const url = `${origin}/robots.txt`;
  const { status, text = '' } = await load(url).catch((error: unknown): Loaded => {
    // It led to another site, such as a sign-on, or was served as a download.
    if (
      hasCode(error, 'APPROVAL_UNAVAILABLE', 'POLICY_DENIED') ||
      BrowserError.from(error).details.isFile
    ) {
      return { status: 404 };
    }
    throw error;
  });
  if (status >= 400) return { allows: () => status < 500 && status !== 429, delayMs: 0 };
  const rules = parse(url, text);
  return {
    allows: (page) => rules.isAllowed(page, AGENT) !== false,
    delayMs: (rules.getCrawlDelay(AGENT) ?? 0) * 1000,
  };
}
