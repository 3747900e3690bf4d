import { fromMarkup } from './markup-cache.ts';

const LABELABLE = [
  HTMLButtonElement,
  HTMLInputElement,
  HTMLMeterElement,
  HTMLOutputElement,
  HTMLProgressElement,
  HTMLSelectElement,
  HTMLTextAreaElement,
];

function labelsOf(this: Element): HTMLLabelElement[] {
  const root = this.getRootNode() as ParentNode;
  const byControl = fromMarkup(root, 'labels by control', () =>
    Map.groupBy(root.querySelectorAll('label'), ({ control }): Element | null => control),
  );
  return byControl.get(this) ?? [];
}

/**
 * Chrome's `labels` searches the whole document for each field, and the library that computes names
 * reads it too. So it is replaced, in this script's own world, by one search for all fields.
 */
export function indexLabels(): void {
  for (const { prototype } of LABELABLE) {
    Object.defineProperty(prototype, 'labels', { get: labelsOf, configurable: true });
  }
}
