import type { Box } from '../../view/nodes.ts';
import { intersect, overlaps } from './geometry.ts';

/** A shorter text is given whole when any of it shows. */
const SLICE_ABOVE_CHARS = 400;

const range = new Range();

/** The first offset whose character is not `isBefore`. Lines run down the page in offset order. */
function firstOffset(node: Text, isBefore: (box: Box) => boolean): number {
  let [low, high] = [0, node.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    range.setStart(node, middle);
    // Collapsed white space has no box, so take a few characters and use the first that has.
    range.setEnd(node, Math.min(node.length, middle + 80));
    const box = range.getClientRects()[0];
    if (box && isBefore(box)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The part of a text node inside `clip`, with the box of one of its lines. */
export function visibleText(node: Text, clip: Box): { text: string; box: Box } | undefined {
  range.selectNodeContents(node);
  const whole = range.getBoundingClientRect();
  if (!overlaps(whole, clip)) return undefined;

  let text = node.data;
  if (text.length > SLICE_ABOVE_CHARS && (whole.top < clip.top || whole.bottom > clip.bottom)) {
    const start = firstOffset(node, (box) => box.bottom <= clip.top);
    const end = firstOffset(node, (box) => box.top < clip.bottom);
    text = text.slice(start, end);
    range.setStart(node, start);
    range.setEnd(node, end);
  }
  const lines = [...range.getClientRects()].filter((line) => overlaps(line, clip));
  const middle = lines[lines.length >> 1];
  return middle && { text, box: intersect(middle, clip) };
}
