// Text and fields that take no writing until they are clicked.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isObstacle } from '../../messages/content.ts';
import { pointOf } from '../input/aim.ts';
import { type ResolvedTarget, resolveTarget } from '../input/target.ts';
import type { Frame } from '../page/frame.ts';
import { ignoreStale } from '../page/frames.ts';
import { poll } from '../page/polling.ts';
import { search } from '../page/search.ts';
import { clickOn, withFieldLeft } from './click.ts';
import { type ActingStep, withoutRetry } from './step.ts';

const EDITOR_WAIT_MS = 1000;

export const FILLABLE = `input:not([type=button], [type=submit], [type=checkbox], [type=radio]), textarea, select,
  [contenteditable]:not([contenteditable=false]),
  :is([role=textbox], [role=combobox], [role=spinbutton]):not(:has(input, textarea, [contenteditable]))`;

async function countFields(frame: Frame): Promise<number> {
  const found = await search(frame, 'locate', { css: FILLABLE });
  return 'count' in found ? found.count : 0;
}

/** Returns how to find the field that the click opens. */
async function clickText(
  page: ActingStep,
  text: ResolvedTarget,
): Promise<() => Promise<ResolvedTarget>> {
  const { frame, label } = text;
  const [before, fieldsBefore] = await Promise.all([frame.ask('focused', {}), countFields(frame)]);
  await clickOn(page, await withFieldLeft(page, text));
  return async () => {
    const field = await poll(page, EDITOR_WAIT_MS, async () => {
      const { handle } = await frame.ask('focused', {});
      if (handle !== text.handle && handle === before.handle) return undefined;
      // What has the focus on the way to the field may be gone already.
      const focused = await ignoreStale(resolveTarget(page, { frame, handle }));
      return focused && ['text', 'preset'].includes(focused.info.inputKind) ? focused : undefined;
    });
    if (!field) throw new BrowserError('ACTION_FAILED', `${label} opened no field.`);
    if ((await countFields(frame)) <= fieldsBefore + 1) return field;
    throw new BrowserError('ACTION_FAILED', `${label} opened several fields.`, {
      hint: 'Fill the one you mean.',
    });
  };
}

/** Runs `write` on the target's field, after the click that it needs, if any. That click is never repeated. */
export async function withFieldOpened<T>(
  page: ActingStep,
  target: ResolvedTarget,
  write: (field: ResolvedTarget) => Promise<T>,
): Promise<T> {
  const { editsOnClick, inputKind } = target.info;
  const afterClick = (rest: Promise<T>): Promise<T> => withoutRetry(() => 'It was clicked.', rest);
  if (!editsOnClick) return write(target);
  if (inputKind === 'none') {
    const findField = await clickText(page, target);
    return afterClick(findField().then(write));
  }
  // Few fields do need the click, so a cover is no reason to fail.
  if (isObstacle(await pointOf(page, target, 0))) return write(target);
  await clickOn(page, target);
  return afterClick(write(target));
}
