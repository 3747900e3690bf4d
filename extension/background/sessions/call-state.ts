import type { RateLimitNotice } from '../../../bridge/protocol/messages.ts';

/** How long a call waits for the person before it says so. */
export const CARD_WAIT_MS = 45_000;

/** What a call is, apart from the session and the tab that it runs in. */
export interface CallState {
  /** Aborts, with a `BrowserError`, on cancel, deadline, Stop or the closing of the tab. */
  signal: AbortSignal;
  receivedAt: number;
  /** When the caller stops waiting. */
  deadline: number;
  /** While it runs content that the person has approved for unattended runs, the sites of that. */
  unattendedOn: string[];
  /** Shows a card in the caller's own prompt, or with no text takes it down there. */
  tellHost?: (card: string, text?: string) => void;
  tellRateLimit: (rateLimit: RateLimitNotice) => void;
}
