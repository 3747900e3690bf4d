import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import type { Box, RegionNode } from '../../view/nodes.ts';
import { frameSpace } from '../dom/geometry.ts';
import { handleOf } from '../dom/handles.ts';
import { nameOf } from '../dom/names.ts';
import { noteSeen } from './scroll-coverage.ts';
import { noteScroller } from './scrollers.ts';
import { overflowIsViewports, positionOf, scrolls } from './scrolling.ts';
import { isWheelPane } from './wheel.ts';

/** An embedded file is read by opening it, so its whole address is given. */
function sourceOf(frame: HTMLElement): string | undefined {
  const address = frame.getAttribute('src') ?? frame.getAttribute('data');
  const url = address ? URL.parse(address, document.baseURI) : null;
  if (!url || url.origin === 'null') return undefined;
  return frame.matches('embed, object') ? maskUrl(url.href) : url.origin;
}

export function frameNode(frame: HTMLElement, shownBox: Box): RegionNode {
  const { x, y, scaleX, scaleY } = frameSpace(frame);
  const name = nameOf(frame, 'frame');
  return {
    kind: 'region',
    handle: handleOf(frame, 'frame', name),
    role: 'frame',
    name: [name, sourceOf(frame)].filter(Boolean).join(' '),
    states: [],
    window: {
      left: (shownBox.left - x) / scaleX,
      top: (shownBox.top - y) / scaleY,
      right: (shownBox.right - x) / scaleX,
      bottom: (shownBox.bottom - y) / scaleY,
    },
    children: [],
  };
}

/** The region that a dialog or a scroll container makes. */
export function regionOf(
  element: Element,
  role: string,
  style: CSSStyleDeclaration,
  isOnScreen: boolean,
): RegionNode | undefined {
  const states = (['y', 'x'] as const)
    .filter((axis) => scrolls(element, axis, style))
    .flatMap((axis) => {
      const { index, count } = positionOf(element, axis);
      if (axis === 'x') return [`sideways ${index} of ${count}`];
      const seen = isOnScreen && noteSeen(element);
      return [`screen ${index} of ${count}`, ...(seen ? [`seen ${seen}`] : [])];
    });
  if (states.length > 0) noteScroller(element);
  else if (isOnScreen && !overflowIsViewports(element) && isWheelPane(element, style)) {
    states.push('by wheel');
  }
  const isDialog = role === 'dialog' || role === 'alertdialog';
  if (!isDialog && states.length === 0) return undefined;
  const kind = isDialog ? 'dialog' : 'scrollable';
  const name = element.matches('[aria-label], [aria-labelledby]') ? nameOf(element, kind) : '';
  const handle = handleOf(element, kind, name);
  return { kind: 'region', handle, role: kind, name, states, children: [] };
}
