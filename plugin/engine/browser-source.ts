import { AgentConnection, type ConnectionOptions } from '../../bridge/agent-connection.ts';
import { BridgeClient } from '../../bridge/client.ts';
import { hasDisplay } from '../../bridge/launcher/find-browser.ts';
import { launchBrowser, type LaunchedBrowser } from '../../bridge/launcher/launch.ts';
import { ensurePairing } from '../../bridge/pairing.ts';
import { stageExtension } from '../../bridge/staging.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';
import type { Config } from './config.ts';

/** Where one session's calls go. */
export interface BrowserSource {
  /** Undefined while a launched browser is not running. */
  readonly current: BridgeClient | undefined;
  open(): Promise<BridgeClient>;
  close(): Promise<void>;
}

/** Stages the extension first, since a plugin may have been installed with no `setup`. */
export function connectToOwnChrome(
  options: Omit<ConnectionOptions, 'pairing'> = {},
): AgentConnection {
  let folder: string | undefined;
  return new AgentConnection({
    ...options,
    async pairing() {
      folder ??= await stageExtension(stateDirectory(), 'outdated');
      return ensurePairing(folder);
    },
  });
}

export function ownChrome(connection: AgentConnection, profile?: string): BrowserSource {
  const client = new BridgeClient(connection, profile);
  return { current: client, open: () => Promise.resolve(client), close: () => Promise.resolve() };
}

/** Starts at the first call, and again if it has exited since. */
export class LaunchedSource implements BrowserSource {
  readonly #launch: () => Promise<LaunchedBrowser>;
  #starting: Promise<BridgeClient> | undefined;
  #running: { browser: LaunchedBrowser; client: BridgeClient } | undefined;

  constructor(config: Config, hostOrigins?: () => string[]) {
    this.#launch = () =>
      launchBrowser({
        headless: config.headless ?? !hasDisplay(),
        mode: config.automationMode ?? 'standard',
        rules: config.allow,
        chromePath: config.chromePath,
        noSandbox: config.noSandbox,
        args: config.args,
        hostOrigins,
      });
  }

  get current(): BridgeClient | undefined {
    return this.#running?.browser.connection.isClosed ? undefined : this.#running?.client;
  }

  async open(): Promise<BridgeClient> {
    return this.current ?? (this.#starting ??= this.#start());
  }

  async close(): Promise<void> {
    await this.#starting?.catch(() => undefined);
    await this.#running?.browser.close();
  }

  async #start(): Promise<BridgeClient> {
    try {
      const browser = await this.#launch();
      this.#running = { browser, client: new BridgeClient(browser.connection) };
      return this.#running.client;
    } finally {
      this.#starting = undefined;
    }
  }
}
