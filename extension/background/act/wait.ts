import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { urlMatches } from '../../view/urls.ts';
import { framesOf, ignoreStale, readableFrames } from '../page/frames.ts';
import type { ReadablePage } from '../page/page.ts';
import { poll } from '../page/polling.ts';
import { elementByRef, findTarget, locatorOf, matchesOf } from '../page/targets.ts';
import type { ReadingStep, StepOutcome } from './step.ts';

const NETWORK_QUIET_MS = 500;

type Wait = StepOf<'wait'>;

export async function showsText(call: ReadablePage, text: string): Promise<boolean> {
  const frames = (await ignoreStale(readableFrames(call))) ?? [];
  const answers = await Promise.all(
    frames.map((frame) => ignoreStale(frame.ask('hasText', { text }))),
  );
  return answers.includes(true);
}

/** An ungranted page matches nothing, or patterns could spell out its address. */
export async function isAtUrl(call: ReadablePage, pattern: string): Promise<boolean> {
  const [main] = (await ignoreStale(framesOf(call))) ?? [];
  return main !== undefined && main.isReadable && urlMatches(pattern, main.url);
}

async function isInState(call: ReadablePage, step: Wait): Promise<boolean> {
  const { state = 'visible', text, ref } = step;
  const countsHidden = state === 'attached' || state === 'detached';
  let isThere: boolean;
  if (text !== undefined) {
    isThere = await showsText(call, text);
  } else if (ref === undefined) {
    isThere = (await matchesOf(call, locatorOf(step), countsHidden)).first.length > 0;
  } else {
    const element = await ignoreStale(elementByRef(call, ref));
    const presence =
      element && (await ignoreStale(element.frame.ask('presence', { handle: element.handle })));
    isThere = presence === 'visible' || (countsHidden && presence === 'hidden');
  }
  return isThere === (state === 'visible' || state === 'attached');
}

async function isNetworkIdle({ tab, signal }: ReadablePage): Promise<boolean> {
  const { activity } = tab;
  const isBusy = (): boolean => activity.requests.size > 0 || activity.navigation !== undefined;
  return !(await activity.changes.until(isBusy, NETWORK_QUIET_MS, signal));
}

function conditionOf(
  call: ReadablePage,
  step: Wait,
): [what: string, holds: () => Promise<boolean>] {
  const { url, text, ref, state = 'visible' } = step;
  if (step.networkIdle) return ['the network to go quiet', () => isNetworkIdle(call)];
  if (url !== undefined) return [`the URL ${JSON.stringify(url)}`, () => isAtUrl(call, url)];
  const target = ref === undefined ? JSON.stringify(text ?? locatorOf(step)) : `ref ${ref}`;
  return [`${target} to be ${state}`, () => isInState(call, step)];
}

export async function wait(call: ReadingStep, step: Wait): Promise<StepOutcome> {
  if (step.seconds !== undefined) {
    await sleep(step.seconds * 1000, call.signal);
    return { report: {} };
  }
  const pointed = step.at && call.tab.refs.refOf((await findTarget(call, step, 0)).handle);
  const [what, holds] = conditionOf(call, { ...step, ref: pointed ?? step.ref });
  if (await poll(call, call.timeoutMs, async () => (await holds()) || undefined)) {
    return { report: { verified: true } };
  }
  throw new BrowserError('DEADLINE', `Waited ${call.timeoutMs} ms for ${what}, in vain.`, {
    hint: 'See what the page shows instead, or wait again with a longer timeoutMs.',
  });
}
