import { stripInvisible } from '../../bridge/protocol/text.ts';

/** Without what a search passes over, or what a name leaves out. The case of a sigma depends on its place. */
export function squeezed(text: string): string {
  return stripInvisible(text)
    .replace(/[\s\p{Co}]+/gu, '')
    .toLowerCase()
    .replaceAll('ς', 'σ');
}

/** Whether some of the pieces, put together in any order, hold the text. */
export function canSpell(text: string, pieces: string[]): boolean {
  if (text === '' || pieces.some((piece) => piece.includes(text))) return true;
  const joins = new Set<number>();
  for (let at = 1; at < text.length; at += 1) {
    const start = text.slice(0, at);
    if (pieces.some((piece) => piece.endsWith(start))) joins.add(at);
  }
  for (const at of joins) {
    const rest = text.slice(at);
    for (const piece of pieces) {
      if (piece.startsWith(rest)) return true;
      if (rest.startsWith(piece)) joins.add(at + piece.length);
    }
  }
  return false;
}
