import type { OperationResult } from '../../../bridge/protocol/operations.ts';
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { countingRefs, type FrameTape } from '../../view/frames.ts';
import { printScreen } from '../../view/screen.ts';
import { framesOf } from '../page/frames.ts';
import { pageIsGone } from '../page/obstacles.ts';
import type { ReadablePage } from '../page/page.ts';
import { stitch } from './stitch.ts';

/** What the collector sees on the screen, and the lines that this worker makes of it. */
export async function recordTape(page: ReadablePage): Promise<OperationResult<'page.tape'>> {
  const tape: FrameTape = { frames: {} };
  const start = performance.now();
  const stitched = await stitch(page, (await framesOf(page))[0], { scope: 'screen' }, tape);
  if (!stitched) throw pageIsGone();
  const collectMs = performance.now() - start;
  const masked = JSON.stringify(tape, (key, value: unknown) =>
    /^(url|href)$/.test(key) && typeof value === 'string' ? maskUrl(value) : value,
  );
  return { frame: JSON.parse(masked), lines: printScreen(stitched, countingRefs()), collectMs };
}
