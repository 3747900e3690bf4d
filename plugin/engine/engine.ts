import type { AgentConnection } from '../../bridge/agent-connection.ts';
import { IDLE_LIMIT_MS } from '../../bridge/protocol/messages.ts';
import { AgentSession, type Identity } from './agent-session.ts';
import { connectToOwnChrome, LaunchedSource, ownChrome } from './browser-source.ts';
import type { Settings } from './config.ts';

const SWEEP_EVERY_MS = 60_000;

/** The sessions of one front, and the browsers behind them. */
export class Engine {
  readonly settings: Settings;
  readonly #hostOrigins: () => string[];
  readonly #ownChrome: AgentConnection | undefined;
  readonly #sessions = new Map<string, AgentSession>();
  readonly #sweeper = setInterval(() => this.#closeIdleBrowsers(), SWEEP_EVERY_MS).unref();

  /** `hostOrigins` are the pages on which the host shows its own prompts. */
  constructor(settings: Settings, hostOrigins: () => string[] = () => []) {
    this.settings = settings;
    this.#hostOrigins = hostOrigins;
    const drivesOwn = settings.config.browser === 'own' && settings.faults.length === 0;
    this.#ownChrome = drivesOwn ? connectToOwnChrome(hostOrigins) : undefined;
  }

  has(name: string): boolean {
    return this.#sessions.has(name);
  }

  session(identity: Identity): AgentSession {
    const known = this.#sessions.get(identity.name);
    if (known) return known;
    const source = this.#ownChrome
      ? ownChrome(this.#ownChrome, this.settings.config.profile)
      : new LaunchedSource(this.settings.config, this.#hostOrigins);
    const session = new AgentSession(identity, this.settings, source);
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
  }

  async close(): Promise<void> {
    clearInterval(this.#sweeper);
    await Promise.allSettled([...this.#sessions.keys()].map((name) => this.end(name)));
    await this.#ownChrome?.close();
  }

  /** DSH does not say when the person is done with a conversation. */
  #closeIdleBrowsers(): void {
    for (const { lastUsed, source } of this.#sessions.values()) {
      if (Date.now() - lastUsed > IDLE_LIMIT_MS) source.close().catch(() => undefined);
    }
  }
}
