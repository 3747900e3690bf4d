import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { DebuggerEvent, TabDebugger } from '../debugger/tab-debugger.ts';
import { Worlds } from '../debugger/worlds.ts';
import { ConsoleLog } from './console-log.ts';
import { type RecordingSession, RequestLog } from './request-log.ts';

/** The page keeps each logged object alive for the debugger until it is told otherwise. */
const RELEASE_EVERY = 500;
/** Chrome tells older messages again, and the secrets in those are no longer known. */
const WORKER_STARTED = Date.now();

/** What a tab's debugger has told of its requests, console and JavaScript contexts. */
export class Recorder {
  readonly requests: RequestLog;
  readonly console = new ConsoleLog();
  readonly worlds = new Worlds();
  /** When the last call that could change the page began. */
  actedAt = 0;
  readonly #session: RecordingSession;
  readonly #debugger: TabDebugger;
  #messages = 0;

  constructor(session: RecordingSession, driver: TabDebugger) {
    this.#session = session;
    this.#debugger = driver;
    this.requests = new RequestLog(session);
  }

  noteAttaching(): void {
    this.worlds.all = [];
    this.console.noteAttaching();
  }

  record(event: DebuggerEvent, mainFrameId: string, sessionId: string | undefined): void {
    const session = this.#session;
    const { method, params } = event;
    this.worlds.record(event, sessionId);
    const main = this.worlds.all.findLast(
      ({ frameId, isDefault }) => isDefault && frameId === mainFrameId,
    );
    const origin = siteOf(main?.origin ?? '');
    if (method.startsWith('Network.')) {
      this.requests.record(event, sessionId, { frameId: mainFrameId, origin });
    }
    if (method !== 'Runtime.consoleAPICalled' && method !== 'Runtime.exceptionThrown') return;

    const contextId =
      'args' in params ? params.executionContextId : params.exceptionDetails.executionContextId;
    const world = this.worlds.find(contextId, sessionId);
    // What the person made the page say while they had taken over is theirs.
    if (
      !world?.isDefault ||
      params.timestamp < Math.max(WORKER_STARTED, session.record.blindUntil ?? 0)
    ) {
      return;
    }
    this.console.record(params, [siteOf(world.origin), origin], session.capture.maxConsoleEntries);
    if ((this.#messages += 1) % RELEASE_EVERY !== 0) return;
    this.#debugger
      .send('Runtime.releaseObjectGroup', { objectGroup: 'console' }, sessionId)
      .catch(() => undefined);
  }
}
