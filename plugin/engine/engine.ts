import type { AgentConnection } from '../../bridge/agent-connection.ts';
import { messageOf } from '../../bridge/protocol/errors.ts';
import { IDLE_LIMIT_MS } from '../../bridge/protocol/messages.ts';
import { EvidenceStore, type Front } from '../evidence/store.ts';
import { AgentSession, type Identity } from './agent-session.ts';
import { connectToOwnChrome, LaunchedSource, ownChrome } from './browser-source.ts';
import type { Settings } from './config.ts';

const SWEEP_EVERY_MS = 60_000;

/** The sessions of one front, and the browsers behind them. */
export class Engine {
  readonly settings: Settings;
  readonly evidence: EvidenceStore;
  /** Launched browsers stay open however long they are idle. */
  keepsBrowsers = false;
  readonly #hostOrigins: () => string[];
  readonly #ownChrome: AgentConnection | undefined;
  readonly #sessions = new Map<string, AgentSession>();
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_EVERY_MS).unref();

  /** `hostOrigins` are the pages on which the host shows its own prompts. */
  constructor(settings: Settings, front: Front = 'cli', hostOrigins: () => string[] = () => []) {
    this.settings = settings;
    this.#hostOrigins = hostOrigins;
    const drivesOwn = settings.config.browser === 'own' && settings.faults.length === 0;
    this.evidence = new EvidenceStore(settings, front);
    const onBlocked = (browserId: string, sites: string[]): void => {
      this.evidence
        .purge(browserId, sites)
        .catch((error: unknown) =>
          settings.warnings.push(`Evidence could not be purged: ${messageOf(error)}`),
        );
    };
    this.#ownChrome = drivesOwn ? connectToOwnChrome({ hostOrigins, onBlocked }) : undefined;
  }

  /** Undefined with a launched browser, and while the config has a fault. */
  get ownChrome(): AgentConnection | undefined {
    return this.#ownChrome;
  }

  find(name: string): AgentSession | undefined {
    return this.#sessions.get(name);
  }

  session(identity: Identity): AgentSession {
    const known = this.#sessions.get(identity.name);
    if (known) return known;
    const source = this.#ownChrome
      ? ownChrome(this.#ownChrome, this.settings.config.profile)
      : new LaunchedSource(this.settings.config, this.#hostOrigins);
    const session = new AgentSession(
      identity,
      this.settings,
      source,
      this.evidence.of(identity.name),
    );
    this.#sessions.set(identity.name, session);
    return session;
  }

  announceHostOrigins(): void {
    this.#ownChrome?.relink();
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
    await Promise.all([this.#ownChrome?.close(), this.#sweepEvidence()]);
  }

  /** With a mistake in the config, the limits may not be those that were meant. */
  async #sweepEvidence(): Promise<void> {
    if (this.settings.faults.length === 0) await this.evidence.sweep().catch(() => undefined);
  }

  #sweep(): void {
    void this.#sweepEvidence();
    if (this.keepsBrowsers) return;
    // DSH does not say when the person is done with a conversation.
    for (const { lastUsed, source } of this.#sessions.values()) {
      if (Date.now() - lastUsed > IDLE_LIMIT_MS) source.close().catch(() => undefined);
    }
  }
}
