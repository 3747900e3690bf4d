import { cancelled } from '../../bridge/client.ts';
import type { SessionInfo } from '../../bridge/protocol/messages.ts';
import type {
  OperationArgs,
  OperationName,
  OperationResult,
} from '../../bridge/protocol/operations.ts';
import { abortable } from '../../bridge/protocol/waiting.ts';
import type { BrowserSource } from './browser-source.ts';
import { configFault, type Settings } from './config.ts';
import { HeldStates } from './held-states.ts';
import { Downloads } from '../files/downloads.ts';
import { type Prompt } from '../../bridge/host-prompts.ts';
import { captureLimitsSchema } from '../../bridge/protocol/inspection.ts';

const END_TIMEOUT_MS = 2000;

export interface Identity {
  name: string;
  /** Shown to the person on cards and on the tab group. */
  label: string;
}

export interface CallLimits {
  signal: AbortSignal;
  deadline: number;
  heldStates?: string[];
  prompt?: Prompt;
}

/** One agent's use of a browser, with what the agent has been shown. */
export class AgentSession {
  readonly settings: Settings;
  readonly source: BrowserSource;
  readonly held = new HeldStates();
  readonly downloads: Downloads;
  lastUsed = Date.now();
  readonly #identity: Identity;
  #highestRef = 0;

  constructor(identity: Identity, settings: Settings, source: BrowserSource) {
    this.#identity = identity;
    this.settings = settings;
    this.source = source;
    this.downloads = new Downloads(settings.config.downloadDir);
  }

  /** A new browser counts on from the refs that the model has seen, so none gets a second meaning. */
  noteRefsIn(text: string): void {
    for (const [, ref] of text.matchAll(/\[(\d{1,9})\] [a-z]/g)) {
      this.#highestRef = Math.max(this.#highestRef, Number(ref));
    }
  }

  async call<N extends OperationName>(
    operation: N,
    args: OperationArgs<N>,
    { signal, deadline, heldStates = [], prompt }: CallLimits,
  ): Promise<OperationResult<N>> {
    const fault = configFault(this.settings);
    if (fault) throw fault;
    if (signal.aborted) throw cancelled();
    this.lastUsed = deadline;
    const client = await abortable(this.source.open(), signal).catch((error: unknown) => {
      throw signal.aborted ? cancelled() : error;
    });
    const { automationMode, maxContextDeltas, maxDownloadBytes } = this.settings.config;
    const session: SessionInfo = {
      ...this.#identity,
      mode: automationMode,
      heldStates,
      highestRef: this.#highestRef,
      maxContextDeltas,
      maxDownloadBytes,
      capture: captureLimitsSchema.parse(this.settings.config),
      canAsk: prompt !== undefined,
    };
    return client.call(operation, args, { session, signal, deadline, prompt });
  }

  /** If the browser cannot be told, it ends the session itself once the lease runs out. */
  async end(): Promise<void> {
    if (this.settings.config.browser === 'own' && this.source.current?.browser) {
      const signal = AbortSignal.timeout(END_TIMEOUT_MS);
      const deadline = Date.now() + END_TIMEOUT_MS;
      await this.call('session.end', {}, { signal, deadline }).catch(() => undefined);
    }
    await this.source.close();
  }
}
