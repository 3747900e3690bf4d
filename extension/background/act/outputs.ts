import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs, OperationResult } from '../../../bridge/protocol/operations.ts';
import { isObstacle } from '../../messages/content.ts';
import { DEFAULT_TIMEOUT_MS, type PageCall } from '../access/call.ts';
import { findTarget, insideOf, type PagePart } from '../page/targets.ts';

const MAX_PICKED_CHARS = 200_000;

export async function pick(
  args: OperationArgs<'page.pick'>,
  call: PageCall,
): Promise<OperationResult<'page.pick'>> {
  const {
    locator,
    mode = 'text',
    attribute = '',
    limit = 100,
    timeoutMs = DEFAULT_TIMEOUT_MS,
  } = args;
  const { frame, handle }: PagePart = locator
    ? await findTarget(call, { locator }, timeoutMs, true)
    : await insideOf(call, {});
  const picked = await frame.ask('pick', {
    root: handle,
    mode,
    attribute,
    limit,
    maxChars: MAX_PICKED_CHARS + 1,
  });
  if (isObstacle(picked)) {
    throw new BrowserError('TARGET_STALE', 'The element was replaced while it was read.');
  }
  return {
    value: picked.value.slice(0, MAX_PICKED_CHARS).toWellFormed(),
    truncated: picked.isCut || picked.value.length > MAX_PICKED_CHARS,
  };
}
