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
  call: ReadablePage,
  ref: number,
  withLocators = false,
): Promise<Stitched> {
  const { frame, handle } = await insideOf(call, { ref });
  const page = await stitch(call, frame, { scope: 'page', root: handle, withLocators });
  if (!page) throw staleRef(ref);
  if (withLocators && !frame.parent && frame.children.length > 0) addFramePaths(page.nodes, []);
  return page;
}

/** A page may navigate while it is being read. Then the new one is read, if it is granted. */
export async function collectPage(call: ReadablePage, request: CollectRequest): Promise<Stitched> {
  for (let tries = 1; ; tries += 1) {
    try {
      const page = await stitch(call, (await framesOf(call))[0], request);
      if (page && request.withLocators && page.frames.length > 1) addFramePaths(page.nodes, []);
      if (page) return page;
    } catch (error) {
      const failure = await failedLoad(call);
      if (failure && !hasCode(error, 'DIALOG_OPEN')) throw failure;
      if (!hasCode(error, 'TARGET_STALE') || tries === MAX_TRIES) throw error;
    }
    await settle(call, Date.now());
    await readmit(call, 'read');
  }
}
