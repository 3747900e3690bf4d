import type { AgentConnection } from '../../bridge/agent-connection.ts';
import type { ProfileChoice } from '../../bridge/client.ts';
import type { Mode } from '../../bridge/protocol/access.ts';
import { messageOf } from '../../bridge/protocol/errors.ts';
import type { MarkedSites } from '../../bridge/protocol/messages.ts';
import type { Settings } from '../config/config.ts';
import { EvidenceStore, type HostKind } from '../evidence/store.ts';
import { pruneTemporaryFiles } from '../files/output.ts';
import { policyOf } from '../policy/overrides.ts';
import { RateLimiter } from '../policy/rate-limiter.ts';
import { AgentSession, type SharedServices } from './agent-session.ts';
import type { Identity } from './browser-channel.ts';
import { type BrowserSource, connectToOwnChrome, ownChrome } from './browser-source.ts';
import { DefaultProfile } from './default-profile.ts';
import { LaunchedBrowsers } from './launched-browsers.ts';

const SWEEP_EVERY_MS = 60_000;

/** The sessions of one host, and the browsers behind them. */
export class Engine implements SharedServices {
  readonly settings: Settings;
  readonly evidence: EvidenceStore;
  readonly rateLimiter: RateLimiter;
  readonly browsers: LaunchedBrowsers;
  /** Undefined with a launched browser, and while the config has a fault. */
  readonly ownChrome: AgentConnection | undefined;
  /** Launched browsers stay open however long they are idle. */
  keepsBrowsers = false;
  readonly #defaultProfile: DefaultProfile | undefined;
  readonly #sessions = new Map<string, AgentSession>();
  readonly #browserModes = new Map<string, Mode | undefined>();
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_EVERY_MS).unref();

  /** `hostOrigins` are the pages on which the host shows its own prompts. */
  constructor(
    settings: Settings,
    hostKind: HostKind = 'cli',
    hostOrigins: () => string[] = () => [],
  ) {
    const { config, faults, warnings } = settings;
    this.settings = settings;
    this.evidence = new EvidenceStore(settings, hostKind);
    this.rateLimiter = new RateLimiter(() => policyOf(config).usagePolicy);
    this.browsers = new LaunchedBrowsers(config, hostOrigins);
    const onMarked = (browserId: string, sites: MarkedSites): void => {
      this.browsers.blocked.set(browserId, sites.blocked);
      this.#browserModes.set(browserId, sites.mode);
      this.evidence
        .purge(browserId, sites)
        .catch((error: unknown) =>
          warnings.push(`Evidence could not be purged: ${messageOf(error)}`),
        );
    };
    const drivesOwn = config.browser === 'own' && faults.length === 0;
    this.ownChrome = drivesOwn ? connectToOwnChrome({ hostOrigins, onMarked }) : undefined;
    this.#defaultProfile = this.ownChrome && new DefaultProfile(this.ownChrome);
  }

  /** The mode in the side panel of the Chrome that a new session would get, while that is connected. */
  get browserMode(): Mode | undefined {
    const id = this.#ownChromeSource()?.current?.browser?.peer.id;
    return id === undefined ? undefined : this.#browserModes.get(id);
  }

  find(name: string): AgentSession | undefined {
    return this.#sessions.get(name);
  }

  get sessions(): AgentSession[] {
    return [...this.#sessions.values()];
  }

  /** `profile` takes the place of the config's. */
  session(identity: Identity, profile?: ProfileChoice): AgentSession {
    const known = this.#sessions.get(identity.name);
    if (known) return known;
    const source = this.#ownChromeSource(profile) ?? this.browsers.forSession();
    const session = new AgentSession(identity, this, source, this.evidence.of(identity.name));
    this.#sessions.set(identity.name, session);
    return session;
  }

  announceMode(): void {
    for (const session of this.#sessions.values()) void session.announce();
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
    await Promise.all([this.ownChrome?.close(), this.browsers.closeAll(), this.#sweepFiles()]);
  }

  #ownChromeSource(chosen?: ProfileChoice): BrowserSource | undefined {
    const profile = chosen ?? this.settings.config.profile ?? this.#defaultProfile;
    return this.ownChrome && profile ? ownChrome(this.ownChrome, profile) : undefined;
  }

  /** With a mistake in the config, the limits may not be those that were meant. */
  async #sweepFiles(): Promise<void> {
    if (this.settings.faults.length === 0) {
      await Promise.allSettled([this.evidence.sweep(), pruneTemporaryFiles()]);
    }
  }

  #sweep(): void {
    void this.#sweepFiles();
    if (!this.keepsBrowsers) void this.browsers.closeIdle();
  }
}
