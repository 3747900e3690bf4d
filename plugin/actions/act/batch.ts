// A goto opens its page as target.open does. The steps between two of them are one operation.
import { z } from 'zod';
import { REFUSAL_CODES } from '../../../bridge/protocol/error-codes.ts';
import { BrowserError, hasCode } from '../../../bridge/protocol/errors.ts';
import { OPERATIONS } from '../../../bridge/protocol/operations.ts';
import type { BatchResult, Observation, StepReport } from '../../../bridge/protocol/results.ts';
import {
  type Expectation,
  MAX_STEPS,
  type Step,
  stepSchemaWith,
  timeoutSchema,
} from '../../../bridge/protocol/steps.ts';
import type { ActionContext } from '../shared/action.ts';
import { address } from '../shared/address.ts';
import { openPage } from '../target/actions.ts';
import { filesOf, withFilesSent } from './uploads.ts';

const gotoSchema = z.strictObject({
  type: z.literal('goto'),
  url: address,
  timeoutMs: timeoutSchema.optional(),
});
type Goto = z.infer<typeof gotoSchema>;

export const batchArgs = OPERATIONS['page.act'].args.extend({
  steps: z.array(stepSchemaWith(gotoSchema)).min(1).max(MAX_STEPS),
});
export type BatchArgs = z.infer<typeof batchArgs>;

type Leg = Goto | Step[];

function legsOf(steps: BatchArgs['steps']): Leg[] {
  const legs: Leg[] = [];
  for (const step of steps) {
    const last = legs.at(-1);
    if (step.type === 'goto') legs.push(step);
    else if (Array.isArray(last)) last.push(step);
    else legs.push([step]);
  }
  return legs;
}

function joined<T>(earlier: T[] | undefined, later: T[] | undefined): T[] | undefined {
  return earlier && later ? [...earlier, ...later] : (earlier ?? later);
}

function sumOf(a: Observation['problems'], b: Observation['problems']): Observation['problems'] {
  if (!a || !b) return a ?? b;
  return { errors: a.errors + b.errors, failedRequests: a.failedRequests + b.failedRequests };
}

/** Only the last view is shown, but what the others told once must not be lost. */
function withNewsOf(
  earlier: Observation | undefined,
  later: Observation | undefined,
): Observation | undefined {
  if (!earlier || !later || earlier === later) return later ?? earlier;
  const isRetold = ({ id }: { id: string }): boolean =>
    (later.downloads ?? []).some((each) => each.id === id);
  return {
    ...later,
    openedTabs: joined(earlier.openedTabs, later.openedTabs),
    sharedTabs: joined(earlier.sharedTabs, later.sharedTabs),
    keptFrom: later.keptFrom ?? earlier.keptFrom,
    problems: sumOf(earlier.problems, later.problems),
    recipes: joined(earlier.recipes, later.recipes),
    downloads: joined(
      earlier.downloads?.filter((each) => !isRetold(each)),
      later.downloads,
    ),
  };
}

/** The usual advice, to make the same call again, would run those steps twice, and a goto would drop the card. */
function hintAfter(ran: StepReport[], failedStep: number | undefined): string | undefined {
  if (ran.every(({ type }) => type === 'scroll' || type === 'wait')) return undefined;
  const rest =
    failedStep === undefined
      ? 'Once they have answered, look at the page.'
      : `Call again with only the steps from ${failedStep} on.`;
  return `Tell the user that you wait for them in Chrome's side panel. Do not repeat what ran. ${rest}`;
}

function assertNoErrorPage(observation: Observation | undefined, subject: string): void {
  const httpStatus = observation?.httpStatus;
  if (!httpStatus) return;
  throw new BrowserError('NAVIGATION_FAILED', `${subject} HTTP ${httpStatus}.`, {
    httpStatus,
    observation,
  });
}

/** A refusal comes before anything has moved. */
function leavesPageAsSeen(error: BrowserError): boolean {
  return hasCode(error, ...REFUSAL_CODES) && !error.details.steps?.length;
}

class Batch {
  readonly #args: BatchArgs;
  readonly #context: ActionContext;
  readonly #ran: StepReport[] = [];
  #observation: Observation | undefined;

  constructor(args: BatchArgs, context: ActionContext) {
    this.#args = args;
    this.#context = context;
  }

  async run(): Promise<BatchResult> {
    const { steps, expect } = this.#args;
    const legs = legsOf(steps);
    if (legs.length > 1) {
      await filesOf(
        steps.filter((step) => step.type === 'upload'),
        this.#context,
      );
    }
    let expectation: BatchResult['expectation'];
    try {
      for (const leg of legs) {
        const isLast = leg === legs.at(-1);
        if (Array.isArray(leg)) expectation = await this.#act(leg, isLast ? expect : undefined);
        else await this.#open(leg);
      }
      if (expect && !expectation) expectation = await this.#check(expect);
    } catch (thrown) {
      throw this.#withProgress(BrowserError.from(thrown));
    }
    return { steps: this.#ran, expectation, observation: this.#observation };
  }

  async #act(steps: Step[], expect?: Expectation): Promise<BatchResult['expectation']> {
    const sent = await withFilesSent(steps, this.#context);
    const result = await this.#context.call('page.act', { ...this.#args, steps: sent, expect });
    this.#ran.push(...result.steps);
    this.#observation = result.observation && withNewsOf(this.#observation, result.observation);
    return result.expectation;
  }

  async #open({ url, timeoutMs = this.#args.timeoutMs }: Goto): Promise<void> {
    // Going on would hide that a save has failed.
    assertNoErrorPage(this.#observation, 'The steps before this goto ended on a page with');
    const { tab, since } = this.#args;
    const { observation } = await openPage({ url, timeoutMs, tab, since }, this.#context);
    assertNoErrorPage(observation, 'The site answered');
    this.#ran.push({ type: 'goto' });
    this.#observation = withNewsOf(this.#observation, observation);
  }

  /** For a batch that ends with a goto, whose page was not there before. */
  async #check(expect: Expectation): Promise<BatchResult['expectation']> {
    await this.#act([{ type: 'wait', seconds: 0 }], expect);
    this.#ran.pop();
    return { met: true, textWasThereBefore: false };
  }

  /** An operation counts only its own steps. */
  #withProgress(error: BrowserError): BrowserError {
    const { steps: own, failedStep: ownFailed, observation, hint } = error.details;
    const total = this.#args.steps.length;
    const steps = [...this.#ran, ...(own ?? [])].slice(0, total);
    // An operation that was cut off does not tell how far it got.
    const place = own || error.details.outcomeUnknown ? ownFailed : 1;
    const failedStep =
      place && this.#ran.length + place <= total ? this.#ran.length + place : undefined;
    if (steps.length === 0) return error;
    return error.with({
      steps,
      failedStep,
      hint: (error.code === 'APPROVAL_PENDING' && hintAfter(steps, failedStep)) || hint,
      observation:
        observation || leavesPageAsSeen(error)
          ? withNewsOf(this.#observation, observation)
          : undefined,
    });
  }
}

export function runBatch(args: BatchArgs, context: ActionContext): Promise<BatchResult> {
  return new Batch(args, context).run();
}
