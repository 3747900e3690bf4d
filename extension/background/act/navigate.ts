import type { PageArgs } from '../../../bridge/protocol/operation.ts';
import type { PageResult } from '../../../bridge/protocol/results.ts';
import type { Call } from '../access/call.ts';
import { observe } from '../observe/observe.ts';
import { type Destination, navigate } from '../page/navigation.ts';

/** Goes there, and shows the page. */
export async function goAndObserve(
  call: Call,
  to: Destination,
  { find, ...args }: PageArgs & { find?: string },
): Promise<PageResult> {
  const { page, isSettled } = await navigate(call, to, args);
  return { observation: await observe(page, { busy: !isSettled, acted: true, find }) };
}
