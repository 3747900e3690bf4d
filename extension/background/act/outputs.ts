// The steps by which a recipe takes something from a page.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { withoutRepeats } from '../../../bridge/protocol/recipes/outputs.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { isObstacle } from '../../messages/content.ts';
import { takeScreenshot } from '../capture/screenshot.ts';
import { findTarget, insideOf, type PagePart } from '../page/targets.ts';
import type { ReadingStep, StepOutcome } from './step.ts';

const MAX_EXTRACTED_CHARS = 200_000;

export async function extract(page: ReadingStep, step: StepOf<'extract'>): Promise<StepOutcome> {
  const { locator, mode = 'text', attribute = '', limit = 100, dedupe } = step;
  const { frame, handle }: PagePart = locator
    ? await findTarget(page, { locator }, page.timeoutMs, { mayBeHidden: true })
    : await insideOf(page, {});
  const picked = await frame.ask('pick', {
    root: handle,
    mode,
    attribute,
    limit,
    maxChars: MAX_EXTRACTED_CHARS + 1,
  });
  if (isObstacle(picked)) {
    throw new BrowserError('TARGET_STALE', 'The element was replaced while it was read.');
  }
  const isTruncated = picked.isCut || picked.value.length > MAX_EXTRACTED_CHARS;
  const text = picked.value.slice(0, MAX_EXTRACTED_CHARS).toWellFormed();
  return {
    report: {},
    output: { text: dedupe && !isTruncated ? withoutRepeats(text, mode) : text, isTruncated },
  };
}

export async function screenshot(page: ReadingStep): Promise<StepOutcome> {
  return { report: {}, output: { shot: await takeScreenshot({}, page) } };
}
