import { AgentConnection, type ConnectionOptions } from '../../bridge/agent-connection.ts';
import { BridgeClient, type ProfileChoice } from '../../bridge/client.ts';
import { ensurePairing } from '../../bridge/pairing.ts';
import { stageExtension } from '../../bridge/staging.ts';
import { stateDirectory } from '../../bridge/state-directory.ts';

/** Where one session's calls go. */
export interface BrowserSource {
  /** Undefined while a launched browser is not running. */
  readonly current: BridgeClient | undefined;
  open(): Promise<BridgeClient>;
  afterCall?(): Promise<void>;
  /** Calls under way. */
  busy: number;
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

export function ownChrome(
  connection: AgentConnection,
  profile: string | ProfileChoice,
): BrowserSource {
  const client = new BridgeClient(connection, profile);
  return {
    current: client,
    busy: 0,
    open: () => Promise.resolve(client),
    close: () => Promise.resolve(),
  };
}
