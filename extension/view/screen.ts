import { layout } from './layout.ts';
import type { Collected } from './nodes.ts';
import { printBeyond, printControl, printLine, type RefOf } from './print.ts';
import { note } from './text.ts';

/** The default view: what is on screen, between short maps of what is not. */
export function printScreen({ nodes, modal, above, below }: Collected, refOf: RefOf): string[] {
  const body = (): string[] =>
    layout(nodes).map((line) => printLine(line, (node) => printControl(node, refOf)));
  if (modal) return [note('a modal is open; the page under it is left out'), ...body()];
  return [...printBeyond('above', above, refOf), ...body(), ...printBeyond('below', below, refOf)];
}
