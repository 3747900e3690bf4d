import type { CollectRequest, Obstacle } from '../messages/content.ts';
import type { Collected } from '../view/nodes.ts';
import { mapBeyond } from './beyond.ts';
import { resolve } from './handles.ts';
import { mainScroller, positionOf } from './scrolling.ts';
import { Walk } from './walk.ts';

export function collect(request: CollectRequest): Collected | Obstacle {
  const root = request.root === undefined ? document.documentElement : resolve(request.root);
  if (!root) return { obstacle: 'stale' };

  const walk = new Walk(request);
  const nodes = walk.run(root);
  const scroller = mainScroller('y');
  const isMapped = request.scope === 'screen' && window === top;
  const [navigation] = performance.getEntriesByType('navigation') as PerformanceNavigationTiming[];
  return {
    url: location.href,
    title: document.title,
    httpStatus: navigation?.responseStatus,
    nodes,
    modal: walk.occlusion?.foundModal ?? false,
    screen: positionOf(scroller, 'y'),
    above: isMapped ? mapBeyond(scroller, 'above') : undefined,
    below: isMapped ? mapBeyond(scroller, 'below') : undefined,
  };
}
