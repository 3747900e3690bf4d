import type { z } from 'zod';
import type { Image } from '../../../bridge/protocol/captures.ts';
import type {
  OperationArgs,
  OperationName,
  OperationResult,
} from '../../../bridge/protocol/operations.ts';
import type { Label } from '../../../bridge/protocol/steps.ts';
import type { AgentSession } from '../../engine/agent-session.ts';
import type { CallLimits } from '../../engine/browser-channel.ts';

/** `read` leaves the browser as it is, `navigate` moves or closes tabs, `input` acts on a page. */
export type Effect = 'read' | 'navigate' | 'input';

/** Puts images before the model, and returns the host's record of each. Undefined if it takes none. */
export type ShowImages = (
  images: Pick<Image, 'data' | 'mediaType'>[],
) => Promise<{ attachment?: unknown }[] | undefined>;

export type HostAnswer = 'allowed-once' | 'rejected' | 'cancelled' | 'unavailable';
export type AskHost = (reason: string, withdrawn?: AbortSignal) => Promise<HostAnswer>;

export type OnProgress = (done: number, total: number) => void;

export interface ActionContext {
  session: AgentSession;
  /** Its reason is a `BrowserError`. */
  signal: AbortSignal;
  /** It moves on while a call waits for the person. */
  readonly deadline: number;
  /** Moves the deadline on, as far as the host lets a call last. */
  allowMore: (timeMs: number) => void;
  askHost?: AskHost;
  onProgress?: OnProgress;
  showImages?: ShowImages;
  /** The agent's project folder, where the host has one for it. */
  workspace?: string;
  /** Where a relative path starts, if the host has moved the agent out of that folder. */
  cwd?: string;
  /** A person has started it with `dsh-chrome run`, and no model. */
  isRun?: boolean;
  call: <N extends OperationName>(
    operation: N,
    args: OperationArgs<N>,
    more?: Pick<CallLimits, 'onRowMark'>,
  ) => Promise<OperationResult<N>>;
}

/** Tool schemas, the index, argument errors and the reference all derive from this. */
export interface Action<Args = unknown, Result = unknown> {
  name: string;
  /** What a person is told of it. */
  label: Label;
  summary: string;
  /** What the arguments' names and types leave unsaid. */
  notes?: string;
  effect: Effect;
  /** Although its effect is `read`, it can change or delete what is kept, or who may do what. */
  changesRecords?: true;
  args: z.ZodType<Args>;
  /** Rewrites other spellings of its arguments, before they are checked. */
  translate?(given: unknown): unknown;
  result: z.ZodType<Result>;
  /** Time that the arguments ask to spend waiting, which is added to the call's deadline. */
  waitMs?(args: Args): number;
  /** It gets all the time that a call may wait, beside the usual. */
  isLong?: true;
  run(args: Args, context: ActionContext): Promise<Result>;
  /** The text that the model gets. */
  render(result: Result): string;
}

export function defineAction<Args, Result>(action: Action<Args, Result>): Action {
  return action;
}
