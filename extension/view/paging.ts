export interface PageLimits {
  chars: number;
  bytes: number;
}

/** A place in a list of lines: `offset` characters into line `index`. */
export interface Position {
  index: number;
  offset: number;
}

export interface Page {
  lines: string[];
  /** Undefined on the last page. */
  next?: Position;
}

export const CONTINUATION = '… ';

const encoder = new TextEncoder();

/** Where to cut a line that no page holds whole: at a space if one is near, never inside a pair. */
function cutPoint(text: string, { chars, bytes }: PageLimits): number {
  const room = new Uint8Array(bytes - 1);
  const { read } = encoder.encodeInto(
    text.slice(0, chars - 1).replace(/[\ud800-\udbff]$/, ''),
    room,
  );
  const space = text.lastIndexOf(' ', read - 1);
  return space > read / 2 ? space + 1 : read;
}

/** Takes whole lines from `start` on while they fit. */
export function takePage(all: readonly string[], start: Position, limits: PageLimits): Page {
  const lines: string[] = [];
  const left = { ...limits };
  for (let index = start.index; index < all.length; index += 1) {
    const offset = index === start.index ? start.offset : 0;
    const lead = offset > 0 ? CONTINUATION : '';
    const line = lead + (all[index] ?? '').slice(offset, offset + limits.chars + 1);
    const cost = { chars: line.length + 1, bytes: encoder.encode(line).length + 1 };

    if (cost.chars > left.chars || cost.bytes > left.bytes) {
      const fitsNextPage = cost.chars <= limits.chars && cost.bytes <= limits.bytes;
      const hasRoom = Math.min(left.chars, left.bytes) > 100;
      if (lines.length > 0 && (fitsNextPage || !hasRoom)) return { lines, next: { index, offset } };
      const cut = cutPoint(line, left);
      return {
        lines: [...lines, line.slice(0, cut)],
        next: { index, offset: offset + cut - lead.length },
      };
    }
    lines.push(line);
    left.chars -= cost.chars;
    left.bytes -= cost.bytes;
  }
  return { lines };
}
