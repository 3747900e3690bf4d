import type { Survey } from '../../../bridge/protocol/unattended-operations.ts';
import { wallOfStatus } from '../../engine/wall-detector.ts';

/** A page may show its empty state, or a form, for a moment before its results. */
const SIGN_LASTS_MS = 1200;
const DRIFT_AFTER_MS = 4000;
const MIN_SIMILAR_LINKS = 3;

export type SearchState =
  | 'ok'
  | 'empty'
  | 'empty_unconfirmed'
  | 'needs_login'
  | 'captcha'
  | 'blocked'
  | 'rate_limited'
  | 'site_error'
  | 'network'
  | 'timeout'
  | 'contract_drift';

export function stateOfStatus(status: number): SearchState | undefined {
  if (status < 400) return undefined;
  if (status === 429) return 'rate_limited';
  const wall = wallOfStatus(status);
  return wall === 'sign-in' ? 'needs_login' : (wall ?? 'site_error');
}

function signOf({ signs = [] }: Survey, status: number): SearchState | undefined {
  if (signs.includes('captchaSelector')) return 'captcha';
  if (signs.includes('loginSelector')) return 'needs_login';
  return stateOfStatus(status) ?? (signs.includes('emptySelector') ? 'empty' : undefined);
}

/** Results that the selectors no longer find would be links with long labels. */
function looksLikeResults({ links = [] }: Survey): boolean {
  return links.filter(({ label }) => label.length > 15).length >= MIN_SIMILAR_LINKS;
}

/** Judges a search page from one look after another. */
export class SearchWatch {
  readonly #status: number;
  readonly #startedAt = Date.now();
  #last: Survey | undefined;
  #sign: { state: SearchState | undefined; since: number } = { state: undefined, since: 0 };

  constructor(status: number) {
    this.#status = status;
  }

  /** Undefined while it is too early to say. */
  judge(page: Survey): SearchState | undefined {
    const last = this.#last;
    this.#last = page;
    const count = page.items?.length ?? 0;
    if (count > 0) return count === last?.items?.length ? 'ok' : undefined;
    const state = signOf(page, this.#status);
    if (state !== this.#sign.state) this.#sign = { state, since: Date.now() };
    if (state) return Date.now() - this.#sign.since >= SIGN_LASTS_MS ? state : undefined;
    const isSettled = Date.now() - this.#startedAt >= DRIFT_AFTER_MS && page.text === last?.text;
    return isSettled && looksLikeResults(page) ? 'contract_drift' : undefined;
  }

  get stateAtTimeout(): SearchState {
    if (this.#last?.items?.length) return 'ok';
    return this.#sign.state ?? (this.#last ? 'empty_unconfirmed' : 'timeout');
  }
}
