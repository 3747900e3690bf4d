// The session in which the extension itself runs a recipe for the person. It passes the same gate as an agent's.
import { Deadline } from '../../../bridge/protocol/deadline.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import {
  MAX_CALL_MS,
  MAX_LABEL_CHARS,
  type SessionInfo,
} from '../../../bridge/protocol/messages.ts';
import { filesIn, planOf } from '../../../bridge/protocol/recipes/plan.ts';
import type { Inputs, RecipeReport } from '../../../bridge/protocol/recipes/schema.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { type RecipeApproval, type RecipeChange, sitesOf } from '../../messages/recipes.ts';
import type { Outputs, Run, RunFailure } from '../../messages/runs.ts';
import type { SessionScope } from '../access/call.ts';
import { dispatch } from '../calls/dispatch.ts';
import type { RunArgs, RunResult } from '../recipes/outcome.ts';
import type { OwnCaller } from '../sessions/call-state.ts';
import type { Session } from '../sessions/session.ts';
import type { Stores } from '../stores/stores.ts';
import { dropChanges, STOPPED } from '../tabs/holding.ts';
import { endSession } from '../tabs/lifecycle.ts';
import { closeUnasked } from '../tabs/tabs.ts';
import { readFile } from './run-parts.ts';

/** The least time between two pages that a run opens. */
const PACE_MS = 200;

export type Content = Pick<RecipeApproval, 'recipe' | 'form'> & { changes: RecipeChange[] };

export interface Ended extends Pick<RecipeReport, 'loops' | 'rehearsal'> {
  outputs: Outputs;
  failure?: RunFailure;
}

/** One that the person has in front stays. */
export async function closeSession(scope: SessionScope, { keepsTab = false } = {}): Promise<void> {
  const { session } = scope;
  for (const tab of session.tabs) dropChanges({ ...scope, tab }, STOPPED);
  const unwanted = session.tabs.filter(
    (tab) => !tab.isInFront && !(keepsTab && tab === session.currentTab),
  );
  await Promise.all(unwanted.map((tab) => closeUnasked({ ...scope, tab })));
  await endSession(scope);
}

function outputsOf({ report, files, shots }: RunResult): Outputs {
  return report.outputs.map((output) => {
    if (output.action === 'download') return { ...output, value: files.shift()?.path ?? '' };
    if (output.action !== 'screenshot') return output;
    const { mediaType, data } = shots.shift()?.images[0] ?? {};
    return { ...output, value: `data:${mediaType};base64,${data}` };
  });
}

export class OwnSession {
  readonly session: Session;
  readonly #stores: Stores;
  readonly #run: Run;
  readonly #content: Content;
  readonly #caller: OwnCaller;
  readonly #info: SessionInfo;
  #keepsTab = false;

  constructor(stores: Stores, run: Run, content: Content) {
    const kind = run.kind === 'schedule' ? 'schedule' : 'panel';
    this.#stores = stores;
    this.#run = run;
    this.#content = content;
    this.#caller = { kind, changes: content.changes };
    const label = shorten(run.name, MAX_LABEL_CHARS);
    this.#info = {
      name: `${kind}:${run.family}`,
      label,
      heldStates: [],
      highestRef: 0,
      maxContextDeltas: 0,
    };
    this.session = stores.sessions.lease(this.#info, this.#caller);
    // To press Run is to grant the recipe's own sites for that run. A schedule has only the standing rules.
    const level = content.recipe.source ? 'script' : 'act';
    const grants =
      kind === 'panel' ? sitesOf(content.recipe).map((origin) => ({ origin, level }) as const) : [];
    // Nothing of an earlier run carries over, since no conversation remembers it.
    Object.assign(this.session.record, {
      label,
      grants,
      stopped: false,
      hold: undefined,
      sitesRead: [],
      leftTabs: [],
    });
  }

  /** It never throws. */
  async run(inputs: Inputs, signal: AbortSignal): Promise<Ended> {
    const { changeLog } = this.session;
    const countBefore = changeLog.count;
    const hasSent = (): boolean =>
      changeLog.entries.some(
        ({ number, state }) => number > countBefore && state !== 'withheld' && state !== 'held',
      );
    try {
      const result = await this.#call(inputs, signal);
      const { failedStep, effects, loops, rehearsal } = result.report;
      const effect =
        effects === 'unknown' || hasSent() ? 'sent' : effects === 'none' ? 'none' : 'unseen';
      // The person is to look at the page: it has gone wrong, or holds a form that is theirs to send.
      this.#keepsTab =
        failedStep !== undefined ||
        (this.session.currentTab?.record.hasInput === true && effect !== 'sent');
      return {
        outputs: outputsOf(result),
        loops,
        rehearsal,
        failure: failedStep && { ...failedStep, effect },
      };
    } catch (thrown) {
      const { code: errorCode, message } = BrowserError.from(thrown);
      const isBeforeAnyStep = hasCode(
        thrown,
        'INVALID_ARGS',
        'INVALID_RECIPE',
        'LIMIT_EXCEEDED',
        'CANCELLED',
        'STOPPED_BY_USER',
        'APPROVAL_PENDING',
      );
      const effect = isBeforeAnyStep && !hasSent() ? 'none' : 'sent';
      return { outputs: [], failure: { index: 0, action: 'open', errorCode, message, effect } };
    } finally {
      // With no agent to tell, this only makes room for the next row's.
      changeLog.setUnfinished(undefined);
      changeLog.report();
    }
  }

  close(): Promise<void> {
    const keepsTab = this.#keepsTab && this.#caller.kind === 'panel';
    return closeSession({ stores: this.#stores, session: this.session }, { keepsTab });
  }

  async #call(inputs: Inputs, signal: AbortSignal): Promise<RunResult> {
    const { recipe, form } = this.#content;
    const files: RunArgs['files'] = [];
    for (const name of filesIn(planOf(recipe, inputs))) {
      const file = await readFile(this.#stores, this.#run.id, name);
      if (file) files.push([name, this.session.staged.put(file.name, file.content)]);
    }
    const args: RunArgs = {
      recipe,
      form,
      inputs,
      files,
      paceMs: PACE_MS,
      isRehearsal: this.#run.kind === 'rehearsal',
    };
    const timeout = new AbortController();
    const deadline = new Deadline(Date.now() + MAX_CALL_MS, MAX_CALL_MS);
    const stopWatching = deadline.onPassed(() =>
      timeout.abort(new BrowserError('DEADLINE', 'The run ran out of time.')),
    );
    // Each call gets a signal of its own, since the gate adds a listener to it.
    const stop = (): void => timeout.abort(signal.reason);
    signal.throwIfAborted();
    signal.addEventListener('abort', stop);
    const request = { operation: 'recipe.run', args, session: this.#info };
    return (await dispatch(this.#stores, this.#caller, request, timeout.signal, deadline).finally(
      () => {
        stopWatching();
        signal.removeEventListener('abort', stop);
      },
    )) as RunResult;
  }
}
