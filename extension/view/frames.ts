import {
  type Collected,
  descendants,
  type Handle,
  type PageNode,
  type RegionNode,
} from './nodes.ts';

/** What the collector saw in a document, and in each frame of it or why it saw nothing there. */
export interface FrameTape {
  collected?: Collected;
  frames: Record<Handle, FrameTape | string>;
}

export function frameHolders(nodes: PageNode[]): RegionNode[] {
  return [...descendants(nodes)].filter(
    (node): node is RegionNode => node.kind === 'region' && node.role === 'frame',
  );
}

/** With the frame's document, or with why there is none. */
export function fillFrame(holder: RegionNode, inner: Collected | string): void {
  if (typeof inner === 'string') {
    holder.states.push(inner);
    return;
  }
  holder.children = inner.nodes;
  if (inner.screen.count > 1) {
    holder.states.push(`screen ${inner.screen.index} of ${inner.screen.count}`);
  }
}

/** Numbers elements from 1 as they are printed, so that a recording prints the same each time. */
export function countingRefs(): (handle: Handle) => number {
  const refs = new Map<Handle, number>();
  return (handle) => refs.get(handle) ?? refs.set(handle, refs.size + 1).size;
}
