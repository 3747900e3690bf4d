import { cancelled } from '../../bridge/client.ts';
import { BrowserError, hasCode } from '../../bridge/protocol/errors.ts';
import type { SessionInfo } from '../../bridge/protocol/messages.ts';
import type {
  OperationArgs,
  OperationName,
  OperationResult,
} from '../../bridge/protocol/operations.ts';
import type { Observation } from '../../bridge/protocol/results.ts';
import { abortable } from '../../bridge/protocol/waiting.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { Walls } from '../guidance/walls.ts';
import { Journal } from '../recipes/journal.ts';
import type { BrowserSource } from './browser-source.ts';
import { configFault, type Settings, viewportOf } from './config.ts';
import { HeldStates } from './held-states.ts';
import { Downloads } from '../files/downloads.ts';
import { type Prompt } from '../../bridge/host-prompts.ts';
import { captureLimitsSchema } from '../../bridge/protocol/inspection.ts';

const END_TIMEOUT_MS = 2000;
const REFUSALS = [
  'USER_DENIED',
  'POLICY_DENIED',
  'STOPPED_BY_USER',
  'APPROVAL_PENDING',
  'APPROVAL_UNAVAILABLE',
  'NOT_CONNECTED',
] as const;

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
  readonly evidence: Evidence;
  readonly walls = new Walls();
  readonly journal = new Journal();
  /** The hosts whose recipes it has been told of. */
  readonly mentionedHosts = new Set<string>();
  draftWrites = 0;
  lastUsed = Date.now();
  /** The last operation was kept out by the person or a rule, or found no browser. */
  wasRefused = false;
  readonly #identity: Identity;
  #highestRef = 0;

  constructor(identity: Identity, settings: Settings, source: BrowserSource, evidence: Evidence) {
    this.evidence = evidence;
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
    limits: CallLimits,
  ): Promise<OperationResult<N>> {
    const loaded = this.walls.admit(operation, args as { url?: string; tab?: string });
    await this.evidence.open();
    try {
      const result = await this.#send(operation, args, limits);
      this.wasRefused = false;
      const { observation } = result as { observation?: Observation };
      if (observation) this.walls.note(observation, loaded);
      this.evidence.witness(operation, result as object);
      this.journal.note(operation, args, result as object, false);
      return result;
    } catch (error) {
      this.wasRefused = hasCode(error, ...REFUSALS);
      const { details } = BrowserError.from(error);
      if (details.observation) this.evidence.keep(details.observation);
      this.journal.note(operation, args, details, true);
      throw error;
    }
  }

  async #send<N extends OperationName>(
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
    const { config } = this.settings;
    const session: SessionInfo = {
      ...this.#identity,
      mode: config.automationMode,
      heldStates,
      highestRef: this.#highestRef,
      highestTab: this.evidence.archive.highestTab,
      viewport: viewportOf(config),
      maxContextDeltas: config.maxContextDeltas,
      maxDownloadBytes: config.maxDownloadBytes,
      capture: captureLimitsSchema.parse(config),
      canAsk: prompt !== undefined,
    };
    return client.call(operation, args, { session, signal, deadline, prompt });
  }

  endTurn(): void {
    this.evidence.ledger.isOpen = false;
    this.wasRefused = false;
    this.walls.reset();
  }

  /** If the browser cannot be told, it ends the session itself once the lease runs out. */
  async end(): Promise<void> {
    if (this.settings.config.browser === 'own' && this.source.current?.browser) {
      const signal = AbortSignal.timeout(END_TIMEOUT_MS);
      const deadline = Date.now() + END_TIMEOUT_MS;
      await this.call('session.end', {}, { signal, deadline }).catch(() => undefined);
    }
    await Promise.all([this.source.close(), this.evidence.flush()]);
  }
}
