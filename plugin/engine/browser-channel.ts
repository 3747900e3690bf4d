import type { Prompt } from '../../bridge/host-prompts.ts';
import { cancelled } from '../../bridge/protocol/errors.ts';
import { captureLimitsSchema } from '../../bridge/protocol/inspection.ts';
import type { News, SessionInfo, Wait } from '../../bridge/protocol/messages.ts';
import type {
  OperationArgs,
  OperationName,
  OperationResult,
} from '../../bridge/protocol/operations.ts';
import type { RowMark } from '../../bridge/protocol/recipes/schema.ts';
import { abortable } from '../../bridge/protocol/waiting.ts';
import { configFault, type Settings, viewportOf } from '../config/config.ts';
import type { RateLimiter } from '../policy/rate-limiter.ts';
import type { BrowserSource } from './browser-source.ts';

export interface Identity extends Pick<SessionInfo, 'turn' | 'chat' | 'heard'> {
  name: string;
  /** Shown to the person on cards and on the tab group. */
  label: string;
}

export interface CallLimits extends Partial<
  Pick<SessionInfo, 'heldStates' | 'highestRef' | 'highestTab' | 'maxResultBytes' | 'personMs'>
> {
  signal: AbortSignal;
  deadline: number;
  prompt?: Prompt;
  onWait?: (wait: Wait | undefined) => void;
  onNews?: (news: News) => void;
  onRowMark?: (mark: RowMark) => void;
}

/** For a call that nobody can cancel, such as one that tidies up. */
export function limitsOf(timeoutMs: number): CallLimits {
  return { signal: AbortSignal.timeout(timeoutMs), deadline: Date.now() + timeoutMs };
}

/** A session's way to its browser. It remembers nothing of what passes. */
export class BrowserChannel {
  readonly settings: Settings;
  readonly source: BrowserSource;
  readonly rateLimiter: RateLimiter;
  /** Those of the sites that it has read which the person has marked as sensitive. */
  readonly sensitiveOrigins: Set<string>;
  readonly identity: Identity;

  constructor(
    identity: Identity,
    settings: Settings,
    source: BrowserSource,
    rateLimiter: RateLimiter,
    sensitiveOrigins = new Set<string>(),
  ) {
    this.identity = identity;
    this.sensitiveOrigins = sensitiveOrigins;
    this.settings = settings;
    this.source = source;
    this.rateLimiter = rateLimiter;
  }

  async send<N extends OperationName>(
    operation: N,
    args: OperationArgs<N>,
    limits: CallLimits,
  ): Promise<OperationResult<N>> {
    const { signal, deadline, prompt, heldStates = [], highestRef = 0, highestTab } = limits;
    const { source, settings } = this;
    const { config } = settings;
    const fault = configFault(settings);
    if (fault) throw fault;
    if (signal.aborted) throw cancelled();
    const session: SessionInfo = {
      ...this.identity,
      mode: config.automationMode,
      heldStates,
      highestRef,
      highestTab,
      viewport: viewportOf(config),
      maxContextDeltas: config.maxContextDeltas,
      maxDownloadBytes: config.maxDownloadBytes,
      capture: captureLimitsSchema.parse(config),
      maxResultBytes: limits.maxResultBytes,
      personMs: limits.personMs,
      canAsk: prompt !== undefined,
    };
    source.busy += 1;
    try {
      const client = await abortable(source.open(), signal).catch((error: unknown) => {
        throw signal.aborted ? cancelled() : error;
      });
      return await client.call(operation, args, {
        session,
        signal,
        deadline,
        prompt,
        onRateLimit: (rateLimit) => this.rateLimiter.noteRateLimit(rateLimit),
        onWait: limits.onWait,
        onRowMark: limits.onRowMark,
        onNews: (news) => {
          for (const origin of news.sensitive ?? []) this.sensitiveOrigins.add(origin);
          limits.onNews?.(news);
        },
      });
    } finally {
      await source.afterCall?.();
      source.busy -= 1;
    }
  }
}
