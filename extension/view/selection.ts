import type { Matches } from '../../bridge/protocol/captures.ts';
import { collapse, shorten } from '../../bridge/protocol/text.ts';

export interface Selection {
  selector: string;
  mode: 'text' | 'html' | 'outer' | 'attr' | 'count';
  attribute: string;
  offset: number;
  limit: number;
  maxChars: number;
  maxBytes: number;
}

export type Selected = Pick<Matches, 'count' | 'matches' | 'nextOffset' | 'isCut'> | 'badSelector';

/** What a match costs besides its text: its number, quotes and a line break. */
const OVERHEAD = 10;
const BREAKS = 'br, p, div, li, td, th, tr, h1, h2, h3, h4, h5, h6, dt, dd, option, section';

const encoder = new TextEncoder();

/** A copy is not laid out, so the tags say where one word ends and the next begins. */
function textOf(element: Element): string {
  if (element.matches('script')) return element.textContent;
  const copy = element.cloneNode(true) as Element;
  for (const script of copy.querySelectorAll('script')) script.remove();
  for (const block of copy.querySelectorAll(BREAKS)) {
    block.before(' ');
    block.after(' ');
  }
  return collapse(copy.textContent);
}

function valueOf(element: Element, { mode, attribute }: Selection): string | null {
  if (mode === 'attr') return element.getAttribute(attribute);
  if (mode === 'text') return textOf(element);
  return mode === 'html' ? element.innerHTML : element.outerHTML;
}

/** How many times over it fills the room that is left, as the model will be shown it. */
function shareOf(value: string | null, room: { chars: number; bytes: number }): number {
  const printed = JSON.stringify(value);
  return Math.max(printed.length / room.chars, encoder.encode(printed).length / room.bytes);
}

/** Runs a CSS query on a copy of a page, and takes as many matches as fit. */
export function select(root: ParentNode, selection: Selection): Selected {
  const { selector, mode, offset, limit } = selection;
  let found: Element[];
  try {
    found = [...root.querySelectorAll(selector)];
  } catch {
    return 'badSelector';
  }
  const count = found.length;
  const matches: (string | null)[] = [];
  if (mode === 'count') return { count, matches };

  const room = { chars: selection.maxChars, bytes: selection.maxBytes };
  let isCut: true | undefined;
  for (const element of found.slice(offset, offset + limit)) {
    let value = valueOf(element, selection);
    if (shareOf(value, room) > 1 && matches.length > 0) break;
    while (value && shareOf(value, room) > 1) {
      value = shorten(value, Math.floor((value.length / shareOf(value, room)) * 0.98));
      isCut = true;
    }
    matches.push(value);
    room.chars -= JSON.stringify(value).length + OVERHEAD;
    room.bytes -= encoder.encode(JSON.stringify(value)).length + OVERHEAD;
    if (isCut || Math.min(room.chars, room.bytes) <= 0) break;
  }
  const next = offset + matches.length;
  return { count, matches, isCut, nextOffset: next < count ? next : undefined };
}
