import { hasCode } from '../../../bridge/protocol/errors.ts';
import type { CollectRequest } from '../../messages/content.ts';
import { addFramePaths } from '../../view/frame-paths.ts';
import { readmit } from '../page/admission.ts';
import { framesOf } from '../page/frames.ts';
import { failedLoad } from '../page/landing.ts';
import type { ReadablePage } from '../page/page.ts';
import { settle } from '../page/settle.ts';
import { insideOf, staleRef } from '../page/targets.ts';
import { stitch, type Stitched } from './stitch.ts';

const MAX_TRIES = 4;

export async function collectSubtree(
  page: ReadablePage,
  ref: number,
  withLocators = false,
): Promise<Stitched> {
  const { frame, handle } = await insideOf(page, { ref });
  const stitched = await stitch(page, frame, { scope: 'page', root: handle, withLocators });
  if (!stitched) throw staleRef(ref);
  if (withLocators && !frame.parent && frame.children.length > 0) addFramePaths(stitched.nodes, []);
  return stitched;
}

/** A page may navigate while it is being read. Then the new one is read, if it is granted. */
export async function collectPage(page: ReadablePage, request: CollectRequest): Promise<Stitched> {
  for (let tries = 1; ; tries += 1) {
    try {
      const stitched = await stitch(page, (await framesOf(page))[0], request);
      if (stitched && request.withLocators && stitched.frames.length > 1) {
        addFramePaths(stitched.nodes, []);
      }
      if (stitched) return stitched;
    } catch (error) {
      const failure = await failedLoad(page);
      if (failure && !hasCode(error, 'DIALOG_OPEN')) throw failure;
      if (!hasCode(error, 'TARGET_STALE') || tries === MAX_TRIES) throw error;
    }
    await settle(page, Date.now());
    await readmit(page, 'read');
  }
}
