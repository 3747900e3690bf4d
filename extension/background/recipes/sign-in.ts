import { framesOf } from '../page/frames.ts';
import type { ReadablePage } from '../page/page.ts';

/** It asks nobody, and is false for a page that cannot be read. */
export async function asksToSignIn(page: ReadablePage): Promise<boolean> {
  try {
    if (page.tab.activity.dialog) return false;
    const [main] = await framesOf(page);
    return (await main.ask('httpStatus', {})) === 401 || (await main.ask('asksToSignIn', {}));
  } catch {
    return false;
  }
}
