import type { Box, Handle } from '../../view/nodes.ts';
import type { PageCall } from '../access/call.ts';
import type { Frame } from './frame.ts';
import { ownerOf } from './frames.ts';

/** Where elements of one frame show in the tab's viewport. Null for one that does not. */
export async function boxesInTab(
  call: PageCall,
  frame: Frame,
  handles: Handle[],
): Promise<(Box | null)[]> {
  let boxes = await frame.ask('boxes', { handles });
  let inner = frame;
  for (const parent of frame.ancestors) {
    boxes = await parent.ask('boxesThroughFrame', {
      handle: await ownerOf(call, inner, parent),
      boxes,
    });
    inner = parent;
  }
  return boxes;
}
