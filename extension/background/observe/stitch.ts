import { type CollectRequest, isObstacle } from '../../messages/content.ts';
import { type Collected, descendants, type PageNode, type RegionNode } from '../../view/nodes.ts';
import { prune } from '../../view/prune.ts';
import type { PageCall } from '../call.ts';
import type { Frame } from '../page/frame.ts';
import { childrenByOwner, unlessGone } from '../page/frames.ts';

export interface Stitched extends Collected {
  /** The frames that were read. */
  frames: Frame[];
}

const isFrameNode = (node: PageNode): node is RegionNode =>
  node.kind === 'region' && node.role === 'frame';

/** Collects a document and each granted frame in it. Undefined when `root` has gone stale. */
export async function stitch(
  call: PageCall,
  frame: Frame,
  request: CollectRequest,
): Promise<Stitched | undefined> {
  const collected = await frame.ask('collect', {
    ...request,
    probeEvent: call.tab.debugger.probeEvent,
  });
  if (isObstacle(collected)) return undefined;
  const nodes = prune(collected.nodes, collected.modal);
  const frames = [frame];
  const holders = [...descendants(nodes)].filter(isFrameNode);
  if (holders.length === 0) return { ...collected, nodes, frames };

  const children = await childrenByOwner(call, frame);
  const fill = async (holder: RegionNode): Promise<void> => {
    const child = children.get(holder.handle);
    const inner =
      child &&
      (await unlessGone(
        stitch(call, child, { ...request, root: undefined, window: holder.window }),
      ));
    if (!inner) {
      const hasUngranted = frame.children.some(({ isReadable, origin }) => origin && !isReadable);
      holder.states.push(!child && hasUngranted ? 'not granted' : 'not loaded');
      return;
    }
    holder.children = inner.nodes;
    if (inner.screen.count > 1) {
      holder.states.push(`screen ${inner.screen.index} of ${inner.screen.count}`);
    }
    frames.push(...inner.frames);
  };
  await Promise.all(holders.map(fill));
  return { ...collected, nodes, frames };
}
