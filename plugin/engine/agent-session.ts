import { randomUUID } from 'node:crypto';
import type { ChangeReport } from '../../bridge/protocol/changes.ts';
import { REFUSAL_CODES } from '../../bridge/protocol/error-codes.ts';
import { BrowserError, type FailureDetails, hasCode } from '../../bridge/protocol/errors.ts';
import type { News } from '../../bridge/protocol/messages.ts';
import type {
  OperationArgs,
  OperationName,
  OperationResult,
} from '../../bridge/protocol/operations.ts';
import type { Observation } from '../../bridge/protocol/results.ts';
import type { Settings } from '../config/config.ts';
import type { Evidence } from '../evidence/evidence.ts';
import { Downloads } from '../files/downloads.ts';
import type { RateLimiter } from '../policy/rate-limiter.ts';
import { Journal } from '../recipes/journal.ts';
import { BrowserChannel, type CallLimits, type Identity, limitsOf } from './browser-channel.ts';
import type { BrowserSource } from './browser-source.ts';
import { HeldStates } from './held-states.ts';
import type { LaunchedBrowsers } from './launched-browsers.ts';
import { ShownElements } from './shown-elements.ts';
import { lastGoto, type LoadArgs, WallDetector } from './wall-detector.ts';

const NOTICE_TIMEOUT_MS = 5000;
const WORKER_RETURN_MS = 35_000;

/** What the sessions of one process have in common. */
export interface SharedServices {
  settings: Settings;
  rateLimiter: RateLimiter;
  browsers: LaunchedBrowsers;
}

/** One agent's use of a browser, with what the agent has been shown. */
export class AgentSession extends BrowserChannel {
  readonly browsers: LaunchedBrowsers;
  readonly held = new HeldStates();
  readonly shown = new ShownElements();
  readonly downloads: Downloads;
  readonly evidence: Evidence;
  readonly walls = new WallDetector();
  readonly journal = new Journal();
  /** The hosts whose recipes it has been told of. */
  readonly mentionedHosts = new Set<string>();
  draftWrites = 0;
  /** What a cancelled call had done, where its host could not deliver the result. */
  untold: string[] = [];
  /** The last operation was kept out by the person or a rule, or found no browser. */
  wasRefused = false;

  #highestRef = 0;
  /** In this turn. */
  #hasCalled = false;
  /** What the browser has told of changes, and no result has yet. */
  #changes: ChangeReport[] = [];
  readonly #onNews = ({ changes, currentTab }: News): void => {
    this.shown.noteCurrentTab(currentTab);
    if (!changes) return;
    // One that is still held is told each time.
    this.#changes = [...this.#changes.filter(({ state }) => state !== 'held'), ...changes];
  };

  constructor(
    identity: Identity,
    { settings, rateLimiter, browsers }: SharedServices,
    source: BrowserSource,
    evidence: Evidence,
  ) {
    super(identity, settings, source, rateLimiter, evidence.sensitiveOrigins);
    this.browsers = browsers;
    this.evidence = evidence;
    this.downloads = new Downloads(settings.config.downloadDir);
  }

  get hasReadSensitive(): boolean {
    return this.sensitiveOrigins.size > 0;
  }

  /** A new browser counts on from the refs that the model has seen, so none gets a second meaning. */
  noteRef(ref: number): void {
    this.#highestRef = Math.max(this.#highestRef, ref);
  }

  async call<N extends OperationName>(
    operation: N,
    args: OperationArgs<N>,
    limits: CallLimits,
  ): Promise<OperationResult<N>> {
    const loaded = this.walls.beforeCall(operation, args as LoadArgs);
    this.#hasCalled = true;
    await this.evidence.open();
    const noteSteps = ({ steps }: FailureDetails): void => {
      if (operation === 'page.act') {
        this.evidence.noteSteps(args as OperationArgs<'page.act'>, steps);
      }
    };
    try {
      const known = { highestRef: this.#highestRef, highestTab: this.evidence.archive.highestTab };
      const result = await this.send(operation, args, {
        ...limits,
        ...known,
        onNews: this.#onNews,
      });
      this.wasRefused = false;
      noteSteps(result as FailureDetails);
      const { observation } = result as { observation?: Observation };
      if (observation) {
        this.#see(observation, loaded ?? lastGoto(args as LoadArgs, result as FailureDetails));
      }
      this.evidence.archiveResult(operation, result as object);
      this.journal.note(operation, args, result as object, false, this.hasReadSensitive);
      return result;
    } catch (error) {
      this.wasRefused = hasCode(error, ...REFUSAL_CODES, 'STOPPED_BY_USER', 'NOT_CONNECTED');
      const { details } = BrowserError.from(error);
      noteSteps(details);
      if (details.observation) {
        this.#see(details.observation, loaded ?? lastGoto(args as LoadArgs, details));
        this.evidence.keep(details.observation);
      }
      this.journal.note(operation, args, details, true, this.hasReadSensitive);
      throw error;
    }
  }

  takeChanges(): ChangeReport[] {
    return this.#changes.splice(0);
  }

  /** The person has stopped the agent between two calls. */
  halt(): Promise<void> {
    return this.#tell('session.halt');
  }

  /** Every call carries the config's mode and the label, so this brings a change of them to the browser. */
  announce(): Promise<void> {
    return this.#tell('session.status');
  }

  relabel(label: string): void {
    if (label === this.identity.label) return;
    this.identity.label = label;
    void this.announce();
  }

  /** Unlike a call of the agent's, it counts for nothing in the session. */
  status(limits: CallLimits): Promise<OperationResult<'session.status'>> {
    return this.send('session.status', {}, { ...limits, onNews: this.#onNews });
  }

  endTurn(): void {
    this.evidence.ledger.isOpen = false;
    this.wasRefused = false;
    this.walls.reset();
    if (!this.#hasCalled && !this.identity.chat) return;
    this.#hasCalled = false;
    this.identity.turn = randomUUID();
    // A worker that has just been stopped is waited for. A launched browser is not started for this.
    if (this.source.current) this.status(limitsOf(WORKER_RETURN_MS)).catch(() => undefined);
  }

  /** If the browser cannot be told, it ends the session itself once the lease runs out. */
  async end(): Promise<void> {
    if (this.settings.config.browser === 'own') await this.#tell('session.end');
    await Promise.all([this.source.close(), this.evidence.flush()]);
  }

  #see(observation: Observation, loaded: string | undefined): void {
    this.walls.note(observation, loaded);
    this.journal.noteFields(observation);
  }

  async #tell(operation: 'session.end' | 'session.halt' | 'session.status'): Promise<void> {
    if (!this.source.current?.browser) return;
    await this.send(operation, {}, { ...limitsOf(NOTICE_TIMEOUT_MS), onNews: this.#onNews }).catch(
      () => undefined,
    );
  }
}
