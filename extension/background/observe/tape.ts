import type { OperationResult } from '../../../bridge/protocol/operations.ts';
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { countingRefs, type FrameTape } from '../../view/frames.ts';
import { printScreen } from '../../view/screen.ts';
import { framesOf } from '../page/frames.ts';
import { pageIsGone } from '../page/obstacles.ts';
import type { ReadablePage } from '../page/page.ts';
import { stitch } from './stitch.ts';

/** What the collector sees on the screen, and the lines that this worker makes of it. */
export async function recordTape(call: ReadablePage): Promise<OperationResult<'page.tape'>> {
  const tape: FrameTape = { frames: {} };
  const start = performance.now();
  const page = await stitch(call, (await framesOf(call))[0], { scope: 'screen' }, tape);
  if (!page) throw pageIsGone();
  const collectMs = performance.now() - start;
  const masked = JSON.stringify(tape, (key, value: unknown) =>
    /^(url|href)$/.test(key) && typeof value === 'string' ? maskUrl(value) : value,
  );
  return { frame: JSON.parse(masked), lines: printScreen(page, countingRefs()), collectMs };
}
