import type { PageNode } from './nodes.ts';

/** Ties each locator to its own document, since one with no path is looked for in every frame. */
export function addFramePaths(nodes: PageNode[], framePath: string[] | undefined): void {
  for (const node of nodes) {
    if (node.kind === 'text') continue;
    if (node.kind === 'control' && node.locator) {
      node.locator = framePath && { ...node.locator, framePath };
    }
    if (node.kind === 'region' && node.role === 'frame') {
      const step = node.locator?.css;
      addFramePaths(node.children, framePath && step ? [...framePath, step] : undefined);
    } else {
      addFramePaths(node.children, framePath);
    }
  }
}
