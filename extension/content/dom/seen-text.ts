import { collapse } from '../../../bridge/protocol/text.ts';
import type { Box } from '../../view/nodes.ts';
import { hasArea, intersect, overlaps } from './geometry.ts';
import { isField } from './roles.ts';
import { backgroundBehind, backgroundOf, isTextVisible, isWipedOut } from './text-visibility.ts';
import { childrenOf, isRendered } from './tree.ts';

const MAX_CHARS = 2000;
const MAX_DEPTH = 40;
/** Further from its element than this, text has been put out of sight. */
const MAX_AWAY_PX = 900;

const range = new Range();

/** The text inside an element that a person would see there, and each piece that they would not. */
export function seenText(
  root: Element,
  behind = (): string | undefined => backgroundBehind(root),
): { seen: string; unseen: string[] } {
  let seen = '';
  const unseen: string[] = [];
  const visit = (
    element: Element,
    depth: number,
    outerClip: Box | undefined,
    outer: string | undefined,
  ): void => {
    const style = getComputedStyle(element);
    // The element as a whole may fade in as the pointer reaches it.
    let clip = depth > 0 && isWipedOut(style) ? undefined : outerClip;
    if (clip && /hidden|clip/.test(style.overflow) && !/^(inline|contents)$/.test(style.display)) {
      clip = intersect(clip, element.getBoundingClientRect());
    }
    const background = depth > 0 ? backgroundOf(element, style, outer) : outer;
    const showsText =
      (depth === 0 || style.visibility === 'visible') && isTextVisible(style, background);
    const gap = style.display.startsWith('inline') ? '' : ' ';
    seen += gap;
    for (const node of childrenOf(element)) {
      if (seen.length > MAX_CHARS) return;
      if (node instanceof Element && depth < MAX_DEPTH && !isField(node) && isRendered(node)) {
        if (node instanceof HTMLImageElement && !hasArea(node.getBoundingClientRect())) {
          unseen.push(collapse(node.alt));
        }
        if (node.localName === 'br') seen += ' ';
        else visit(node, depth + 1, clip, background);
      }
      if (!(node instanceof Text)) continue;
      if (!node.data.trim()) {
        seen += ' ';
        continue;
      }
      range.selectNodeContents(node);
      if (showsText && clip && overlaps(range.getBoundingClientRect(), clip)) seen += node.data;
      else unseen.push(collapse(node.data));
    }
    seen += gap;
  };
  const { left, top, right, bottom } = root.getBoundingClientRect();
  const near = {
    left: left - MAX_AWAY_PX,
    top: top - MAX_AWAY_PX,
    right: right + MAX_AWAY_PX,
    bottom: bottom + MAX_AWAY_PX,
  };
  visit(root, 0, near, behind());
  return { seen: collapse(seen), unseen };
}
