import { note } from '../../bridge/protocol/text.ts';
import { layout } from './layout.ts';
import type { Collected } from './nodes.ts';
import { printBeyond, printControl, printLine, type RefOf } from './print.ts';

/** The default view: what is on screen, between short maps of what is not. */
export function printScreen(page: Collected, refOf: RefOf): string[] {
  const { nodes, modal, above, below, mediaType } = page;
  const body = (): string[] =>
    layout(nodes).map((line) => printLine(line, (node) => printControl(node, refOf)));
  if (mediaType) {
    return [note(`a file of type ${mediaType}, which observe.screenshot shows`), ...body()];
  }
  if (modal) return [note('a modal is open; the page under it is left out'), ...body()];
  return [...printBeyond('above', above, refOf), ...body(), ...printBeyond('below', below, refOf)];
}
