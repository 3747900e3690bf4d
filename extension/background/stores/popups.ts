import { Changes } from '../../../bridge/protocol/waiting.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';

/** What is known of popups that have shown no page yet, and of the network rule that guards them. */
export class Popups {
  /** An agent's new popups, each with the tab that opened it. */
  readonly openers = new Map<number, AgentTab>();
  /** How the first navigation of each has ended: on a page or an error, or stopped on its way to a URL. */
  readonly outcomes = new Map<number, { stoppedAt?: string; documentId?: string }>();
  readonly changes = new Changes();
  /** A rule cannot name a tab that does not exist yet, so it names all those that it spares. */
  readonly spared = new Set<number>();
  /** Infinity while the rule is in place. */
  ruleEndedAt = 0;
  ruleTimer: ReturnType<typeof setTimeout> | undefined;
}
