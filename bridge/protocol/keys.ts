export type Modifier = 'Alt' | 'Control' | 'Meta' | 'Shift' | 'ControlOrMeta';

export interface Chord {
  modifiers: Modifier[];
  /** One character, or a name from `NAMED_KEYS`. */
  key: string;
}

/** Key names with their Windows virtual-key codes, which Chrome wants on every platform. */
export const NAMED_KEYS: ReadonlyMap<string, number> = new Map([
  ['Backspace', 8],
  ['Tab', 9],
  ['Enter', 13],
  ['Escape', 27],
  ['PageUp', 33],
  ['PageDown', 34],
  ['End', 35],
  ['Home', 36],
  ['ArrowLeft', 37],
  ['ArrowUp', 38],
  ['ArrowRight', 39],
  ['ArrowDown', 40],
  ['Insert', 45],
  ['Delete', 46],
  ['ContextMenu', 93],
  ...Array.from({ length: 12 }, (_, index): [string, number] => [`F${index + 1}`, 112 + index]),
]);

const KEY_SPELLINGS = new Map([
  ...[...NAMED_KEYS.keys()].map((name): [string, string] => [name.toLowerCase(), name]),
  ['space', ' '],
  ['return', 'Enter'],
  ['esc', 'Escape'],
  ['del', 'Delete'],
  ['left', 'ArrowLeft'],
  ['up', 'ArrowUp'],
  ['right', 'ArrowRight'],
  ['down', 'ArrowDown'],
]);

const MODIFIER_SPELLINGS = new Map<string, Modifier>([
  ['alt', 'Alt'],
  ['option', 'Alt'],
  ['control', 'Control'],
  ['ctrl', 'Control'],
  ['meta', 'Meta'],
  ['cmd', 'Meta'],
  ['command', 'Meta'],
  ['shift', 'Shift'],
  ['controlormeta', 'ControlOrMeta'],
]);

export function parseModifier(text: string): Modifier | undefined {
  return MODIFIER_SPELLINGS.get(text.trim().toLowerCase());
}

/** Reads `Enter`, `a` or `Control+Shift+K`. Undefined when a part is no key. */
export function parseChord(text: string): Chord | undefined {
  const parts = text.split(/\+(?!$)/);
  const last = parts.pop() ?? '';
  const key = /^\P{Cc}$/u.test(last) ? last : KEY_SPELLINGS.get(last.trim().toLowerCase());
  const modifiers = parts.map(parseModifier);
  if (key === undefined || !modifiers.every((modifier) => modifier !== undefined)) return undefined;
  return { modifiers, key };
}
