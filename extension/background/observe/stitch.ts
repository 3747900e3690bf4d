import { type CollectRequest, isObstacle } from '../../messages/content.ts';
import { fillFrame, frameHolders, type FrameTape } from '../../view/frames.ts';
import type { Collected, RegionNode } from '../../view/nodes.ts';
import { prune } from '../../view/prune.ts';
import type { Frame } from '../page/frame.ts';
import { childrenByOwner, ignoreStale } from '../page/frames.ts';
import type { ReadablePage } from '../page/page.ts';
import { search } from '../page/search.ts';

export interface Stitched extends Collected {
  /** The frames that were read. */
  frames: Frame[];
}

/** Collects a document and each granted frame in it. Undefined when `root` has gone stale. */
export async function stitch(
  page: ReadablePage,
  frame: Frame,
  request: CollectRequest,
  tape?: FrameTape,
): Promise<Stitched | undefined> {
  const collected = await (request.scope === 'screen'
    ? frame.ask('collect', request)
    : search(frame, 'collectAll', request));
  if (isObstacle(collected)) return undefined;
  if (tape) tape.collected = structuredClone(collected);
  const nodes = prune(collected.nodes, collected.modal);
  const frames = [frame];
  const holders = frameHolders(nodes);
  if (holders.length === 0) return { ...collected, nodes, frames };

  const children = await childrenByOwner(page, frame);
  const fill = async (holder: RegionNode): Promise<void> => {
    const child = children.get(holder.handle);
    const innerTape = tape && { frames: {} };
    const inner =
      child &&
      (await ignoreStale(
        stitch(page, child, { ...request, root: undefined, window: holder.window }, innerTape),
      ));
    const hasUngranted = frame.children.some(({ isReadable, origin }) => origin && !isReadable);
    const why = !child && hasUngranted ? 'not granted' : 'not loaded';
    fillFrame(holder, inner ?? why);
    if (tape) tape.frames[holder.handle] = (inner && innerTape) ?? why;
    frames.push(...(inner?.frames ?? []));
    if (inner?.tools) collected.tools = [...(collected.tools ?? []), ...inner.tools].sort();
  };
  await Promise.all(holders.map(fill));
  return { ...collected, nodes, frames };
}
