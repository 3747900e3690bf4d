import { BrowserError, type FailureDetails } from '../../bridge/protocol/errors.ts';
import type { OperationName } from '../../bridge/protocol/operations.ts';
import type { Observation } from '../../bridge/protocol/results.ts';
import type { Step } from '../../bridge/protocol/steps.ts';

type Wall = NonNullable<Observation['wall']>;

/** A longer page that has these words is more likely about the subject. */
const MAX_WALL_CHARS = 1500;
const MAX_TRIES = 3;
/** The person may have signed in meanwhile, in a tab of their own. */
const FORGET_AFTER_MS = 2 * 60_000;

const CAPTCHA =
  /verif(y|ying) (that )?you(.re| are) (a )?human|(are you|I.m not) a robot|unusual traffic|checking your browser|(complete|solve|enter) the (security check|captcha)|^just a moment|人机验证|(完成|进行)(安全)?验证|拖动.{0,6}滑块|异常流量/im;
const BLOCKED =
  /access (is )?denied|(have been|request was|request) blocked|too many requests|访问被拒绝|拒绝访问|禁止访问|过于频繁/i;
const SIGN_IN = /\b(sign|log)[ _-]?(in|on)\b|登录|登入/i;

/** What an HTTP status alone tells of a page that keeps the agent out. */
export function wallOfStatus(status: number): Wall | undefined {
  if (status === 401) return 'sign-in';
  return [403, 429, 451].includes(status) ? 'blocked' : undefined;
}

function wallIn(
  { title, url, httpStatus = 200, screen, source }: Observation,
  lines: string[],
): Wall | undefined {
  const text = [title, ...lines].join('\n');
  const isShort = text.length <= MAX_WALL_CHARS && (screen?.count ?? 1) === 1;
  if (isShort && CAPTCHA.test(text)) return 'captcha';
  const isSignIn =
    source?.hasEmptyPassword && SIGN_IN.test(`${title} ${url} ${isShort ? text : ''}`);
  if (isSignIn) return 'sign-in';
  return wallOfStatus(httpStatus) ?? (isShort && BLOCKED.test(title) ? 'blocked' : undefined);
}

export interface LoadArgs {
  url?: string;
  tab?: string;
  steps?: Step[];
}

/** The address of the goto whose own page a batch has ended on, if it ended on one. */
export function lastGoto(
  { steps = [] }: LoadArgs,
  { steps: ran = [], failedStep, httpStatus }: FailureDetails,
): string | undefined {
  const [last, failed] = [steps[ran.length - 1], steps[(failedStep ?? 0) - 1]];
  // After any other step, the error page that stops a goto may be that step's.
  if (last && last.type !== 'goto') return undefined;
  return failed?.type === 'goto' && httpStatus ? failed.url : last?.url;
}

/** Counts the loads of an address that have ended at a wall, so that futile ones stop. */
export class WallDetector {
  /** One was met since the turn began, and no page has been reached since. */
  isStuck = false;
  readonly #tries = new Map<string, { count: number; at: number }>();

  /** For each tab that shows a wall, the address that led there. */
  readonly #walledAt = new Map<string, string>();
  #lastTab = '';

  /** Throws if the operation would load an address in vain. Returns the address of an open or a reload. */
  beforeCall(
    operation: OperationName,
    { url, tab = this.#lastTab, steps = [] }: LoadArgs,
  ): string | undefined {
    if (operation === 'tab.handover') this.reset();
    const loaded =
      operation === 'tab.open'
        ? url
        : operation === 'tab.reload'
          ? this.#walledAt.get(tab)
          : undefined;
    if (loaded !== undefined) this.#assertWorthTrying(loaded);
    for (const step of steps) if (step.type === 'goto') this.#assertWorthTrying(step.url);
    return loaded;
  }

  #assertWorthTrying(url: string): void {
    const { count = 0, at = 0 } = this.#tries.get(url) ?? {};
    if (count < MAX_TRIES || Date.now() - at > FORGET_AFTER_MS) return;
    throw new BrowserError(
      'NOT_ACTIONABLE',
      `That address has led to a sign-in, a CAPTCHA or a refusal ${count} times, and was not loaded again.`,
      {
        hint: 'Call target.handover, or tell the user.',
      },
    );
  }

  /** `loaded` is the address that the call asked for, if it asked for one. */
  note(observation: Observation, loaded: string | undefined): void {
    const { tab, url, stateId, mode, source, lines, dialog } = observation;
    this.#lastTab = tab;
    if (!stateId || mode === 'nochange' || dialog) return;
    const wall = wallIn(observation, source?.lines ?? lines);
    const before = this.#walledAt.get(tab);
    // Once for a page is enough.
    if (mode === 'full' || before === undefined) observation.wall = wall;
    this.isStuck = wall !== undefined;
    if (!wall) {
      this.#tries.delete(loaded ?? before ?? '');
      this.#walledAt.delete(tab);
      return;
    }
    this.#walledAt.set(tab, loaded ?? before ?? url);
    if (loaded !== undefined) {
      this.#tries.set(loaded, { count: (this.#tries.get(loaded)?.count ?? 0) + 1, at: Date.now() });
    }
  }

  reset(): void {
    this.isStuck = false;
    this.#tries.clear();
  }
}
