import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { urlMatches } from '../../view/urls.ts';
import { framesOf, ignoreStale, readableFrames } from '../page/frames.ts';
import type { ReadablePage } from '../page/page.ts';
import { poll } from '../page/polling.ts';
import { search } from '../page/search.ts';
import { elementByRef, findTarget, locatorOf, matchesOf } from '../page/targets.ts';
import type { ReadingStep, StepOutcome } from './step.ts';

const NETWORK_QUIET_MS = 500;

type Wait = StepOf<'wait'>;

export async function showsText(page: ReadablePage, text: string): Promise<boolean> {
  const frames = (await ignoreStale(readableFrames(page))) ?? [];
  const answers = await Promise.all(
    frames.map((frame) => ignoreStale(search(frame, 'hasText', { text }))),
  );
  return answers.includes(true);
}

/** An ungranted page matches nothing, or patterns could spell out its address. */
export async function isAtUrl(page: ReadablePage, pattern: string): Promise<boolean> {
  const [main] = (await ignoreStale(framesOf(page))) ?? [];
  return main !== undefined && main.isReadable && urlMatches(pattern, main.url);
}

async function isInState(page: ReadablePage, step: Wait): Promise<boolean> {
  const { state = 'visible', text, ref } = step;
  const countsHidden = state === 'attached' || state === 'detached';
  let isThere: boolean;
  if (text !== undefined) {
    isThere = await showsText(page, text);
  } else if (ref === undefined) {
    isThere =
      (await matchesOf(page, locatorOf(step), { includeHidden: countsHidden })).first.length > 0;
  } else {
    const element = await ignoreStale(elementByRef(page, ref));
    const presence =
      element && (await ignoreStale(element.frame.ask('presence', { handle: element.handle })));
    isThere = presence === 'visible' || (countsHidden && presence === 'hidden');
  }
  return isThere === (state === 'visible' || state === 'attached');
}

async function isNetworkIdle({ tab, signal }: ReadablePage): Promise<boolean> {
  const { activity } = tab;
  const isBusy = (): boolean => activity.isFetching || activity.navigation !== undefined;
  return !(await activity.changes.until(isBusy, NETWORK_QUIET_MS, signal));
}

function conditionOf(
  page: ReadablePage,
  step: Wait,
): [what: string, holds: () => Promise<boolean>] {
  const { url, text, ref, state = 'visible' } = step;
  if (step.networkIdle) return ['the network to go quiet', () => isNetworkIdle(page)];
  if (url !== undefined) return [`the URL ${JSON.stringify(url)}`, () => isAtUrl(page, url)];
  const target = ref === undefined ? JSON.stringify(text ?? locatorOf(step)) : `ref ${ref}`;
  return [`${target} to be ${state}`, () => isInState(page, step)];
}

export async function wait(page: ReadingStep, step: Wait): Promise<StepOutcome> {
  if (step.seconds !== undefined) {
    await sleep(step.seconds * 1000, page.signal);
    return { report: {} };
  }
  const pointed = step.at && page.tab.refs.refOf((await findTarget(page, step, 0)).handle);
  const [what, holds] = conditionOf(page, { ...step, ref: pointed ?? step.ref });
  if (await poll(page, page.timeoutMs, async () => (await holds()) || undefined)) {
    return { report: { verified: true } };
  }
  throw new BrowserError('DEADLINE', `Waited ${page.timeoutMs} ms for ${what}, in vain.`, {
    hint: 'See what the page shows instead, or wait again with a longer timeoutMs.',
  });
}
