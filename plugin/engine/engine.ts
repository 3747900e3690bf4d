import type { AgentConnection } from '../../bridge/agent-connection.ts';
import { messageOf } from '../../bridge/protocol/errors.ts';
import { EvidenceStore, type Front } from '../evidence/store.ts';
import { Governor } from '../policy/governor.ts';
import { policyOf } from '../policy/overlay.ts';
import { AgentSession, type Commons } from './agent-session.ts';
import { connectToOwnChrome, ownChrome } from './browser-source.ts';
import type { Settings } from './config.ts';
import { LaunchedBrowsers } from './launched-browsers.ts';
import type { Identity } from './line.ts';

const SWEEP_EVERY_MS = 60_000;

/** The sessions of one front, and the browsers behind them. */
export class Engine implements Commons {
  readonly settings: Settings;
  readonly evidence: EvidenceStore;
  readonly governor: Governor;
  readonly browsers: LaunchedBrowsers;
  /** Undefined with a launched browser, and while the config has a fault. */
  readonly ownChrome: AgentConnection | undefined;
  /** The sites that the person has blocked, for each browser that has linked. */
  readonly blocked = new Map<string, string[]>();
  /** Launched browsers stay open however long they are idle. */
  keepsBrowsers = false;
  readonly #sessions = new Map<string, AgentSession>();
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_EVERY_MS).unref();

  /** `hostOrigins` are the pages on which the host shows its own prompts. */
  constructor(settings: Settings, front: Front = 'cli', hostOrigins: () => string[] = () => []) {
    const { config, faults, warnings } = settings;
    this.settings = settings;
    this.evidence = new EvidenceStore(settings, front);
    this.governor = new Governor(() => policyOf(config).usagePolicy);
    this.browsers = new LaunchedBrowsers(config, hostOrigins);
    const onBlocked = (browserId: string, sites: string[]): void => {
      this.blocked.set(browserId, sites);
      this.evidence
        .purge(browserId, sites)
        .catch((error: unknown) =>
          warnings.push(`Evidence could not be purged: ${messageOf(error)}`),
        );
    };
    const drivesOwn = config.browser === 'own' && faults.length === 0;
    this.ownChrome = drivesOwn ? connectToOwnChrome({ hostOrigins, onBlocked }) : undefined;
  }

  find(name: string): AgentSession | undefined {
    return this.#sessions.get(name);
  }

  session(identity: Identity): AgentSession {
    const known = this.#sessions.get(identity.name);
    if (known) return known;
    const source = this.ownChrome
      ? ownChrome(this.ownChrome, this.settings.config.profile)
      : this.browsers.forSession();
    const session = new AgentSession(identity, this, source, this.evidence.of(identity.name));
    this.#sessions.set(identity.name, session);
    return session;
  }

  announceHostOrigins(): void {
    this.ownChrome?.relink();
  }

  async end(name: string): Promise<void> {
    const session = this.#sessions.get(name);
    this.#sessions.delete(name);
    await session?.end();
    this.evidence.release(name);
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.allSettled([...this.#sessions.keys()].map((name) => this.end(name)));
    await Promise.all([this.ownChrome?.close(), this.browsers.closeAll(), this.#sweepEvidence()]);
  }

  /** With a mistake in the config, the limits may not be those that were meant. */
  async #sweepEvidence(): Promise<void> {
    if (this.settings.faults.length === 0) await this.evidence.sweep().catch(() => undefined);
  }

  #sweep(): void {
    void this.#sweepEvidence();
    if (!this.keepsBrowsers) void this.browsers.closeIdle();
  }
}
