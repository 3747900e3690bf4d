import type { Deadline } from '../../../bridge/protocol/deadline.ts';
import type { RateLimitNotice, Wait } from '../../../bridge/protocol/messages.ts';
import type { RowMark } from '../../../bridge/protocol/recipes/schema.ts';
import type { RecipeChange } from '../../messages/recipes.ts';

/** How long a call waits for the person before it says so, unless they have the panel open. */
export const CARD_WAIT_MS = 45_000;

/** An agent's process, at the other end of the relay. */
export interface RelayCaller {
  kind: 'relay';
  peerId: string | undefined;
  /** Only calls with the token of a session's first call belong to that session. */
  token: string;
  /** Shows a card in the host's own prompt, or with no text takes it down. Absent if the host cannot ask. */
  tellHost?: (card: string, text?: string) => void;
  tellWait: (wait?: Wait) => void;
  tellRateLimit: (notice: RateLimitNotice) => void;
  tellRowMark: (mark: RowMark) => void;
}

/** The person, who has started a recipe in the panel or scheduled it. */
export interface OwnCaller {
  kind: 'panel' | 'schedule';
  /** The changes that they were shown as they did. */
  changes: RecipeChange[];
}

/** Who made a call. The sessions of one kind of caller are out of every other kind's reach. */
export type Caller = RelayCaller | OwnCaller;

export function relayOf(caller: Caller | undefined): RelayCaller | undefined {
  return caller?.kind === 'relay' ? caller : undefined;
}

/** What the gate knows of the recipe that a call runs. */
export interface RecipeScope {
  /** Its inputs' values, which may stand in a path as an id does. */
  variables: string[];
  /** Its ordinary changes pass where the mode is `standard`. */
  isRelaxed?: boolean;
  /** No change may leave, whatever the mode and whatever the person has allowed. */
  isRehearsal?: boolean;
  /** Present if the person has approved it for unattended runs. With no `changes`, it may send any. */
  unattended?: { sites: string[]; changes?: RecipeChange[] };
}

/** What a call is, apart from the session and the tab that it runs in. */
export interface CallState {
  id: string;
  caller: Caller;
  /** Its operation may change a page. */
  isChanging: boolean;
  /** Aborts, with a `BrowserError`, on cancel, deadline, Stop or the closing of the tab. */
  signal: AbortSignal;
  receivedAt: number;
  /** When the caller stops waiting. */
  deadline: Deadline;
  /** Present while it runs a recipe. */
  recipe?: RecipeScope;
}
