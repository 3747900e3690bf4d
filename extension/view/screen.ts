import { note, quote, shorten } from '../../bridge/protocol/text.ts';
import { layout, type Line, type Part, wordsOf } from './layout.ts';
import type { Collected } from './nodes.ts';
import { printBeyond, printControl, printLine, type RefOf } from './print.ts';

/** More than a palette or a toolbar has. */
const MAX_BLANKS = 24;
const BLANKS_KEPT = 4;
const MAX_TOOL_NAMES = 6;

function isBlank(part: Part): boolean {
  if (typeof part === 'string' || part.kind !== 'control') return false;
  const hasName = part.name && part.nameFrom !== 'hint';
  return part.role === 'clickable' && !hasName && !part.value && part.states.length === 0;
}

/** The cells of a heat map or a chart would fill the view with refs that tell nothing. */
function printFolded(line: Line, refOf: RefOf): string[] {
  const print = (parts: Part[]): string =>
    printLine({ ...line, parts }, (node) => printControl(node, refOf));
  const { parts } = line;
  const hints = new Set(parts.map(wordsOf));
  if (parts.length <= MAX_BLANKS || !parts.every(isBlank) || hints.size > BLANKS_KEPT) {
    return [print(parts)];
  }
  const rest = `${parts.length - BLANKS_KEPT} more with no name: sections ["controls"] lists them`;
  return [print(parts.slice(0, BLANKS_KEPT)), note(rest)];
}

function printTools({ tools }: Collected): string[] {
  if (!tools) return [];
  const names = tools.slice(0, MAX_TOOL_NAMES).map((name) => quote(shorten(name, 40)));
  const rest = tools.length > names.length ? ` +${tools.length - names.length}` : '';
  return [note(`the page offers tools (observe.tools): ${names.join(', ')}${rest}`)];
}

/** The default view: what is on screen, between short maps of what is not. */
export function printScreen(page: Collected, refOf: RefOf): string[] {
  const { nodes, modal, above, below, mediaType } = page;
  const body = (): string[] => layout(nodes).flatMap((line) => printFolded(line, refOf));
  if (mediaType) {
    return [note(`a file of type ${mediaType}, which observe.screenshot shows`), ...body()];
  }
  if (modal) {
    return [note('a modal is open; the page under it is left out'), ...body(), ...printTools(page)];
  }
  return [
    ...printBeyond('above', above, refOf),
    ...body(),
    ...printBeyond('to the left', page.left, refOf),
    ...printBeyond('to the right', page.right, refOf),
    ...printBeyond('below', below, refOf),
    ...printTools(page),
  ];
}
