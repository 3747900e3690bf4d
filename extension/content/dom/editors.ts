// A code editor draws its text itself, and takes keys through a sliver of a field at the caret.
import type { FieldState, Inspected } from '../../messages/content.ts';
import { isEditingHost } from './roles.ts';
import { selfAndAncestors } from './tree.ts';

const MAX_SLIVER_PX = 2;
const MIN_EDITOR_PX = 20;
const CHECKED_CHARS = 20;

/** Where the editor wraps its lines, the sliver is wide and flat. */
const thinnestOf = ({ clientWidth, clientHeight }: Element): number =>
  Math.min(clientWidth, clientHeight);

/** For such a sliver, the element that a person sees as the editor. */
export function editorContainer(element: Element): HTMLElement | undefined {
  if (element.role !== 'textbox' || thinnestOf(element) > MAX_SLIVER_PX) return undefined;
  const takesKeys =
    element instanceof HTMLTextAreaElement ||
    (isEditingHost(element) && !element.isContentEditable);
  if (!takesKeys || !element.checkVisibility({ visibilityProperty: true })) return undefined;
  const container = selfAndAncestors(element).find((each) => thinnestOf(each) > MIN_EDITOR_PX);
  return container instanceof HTMLElement ? container : undefined;
}

/** A field that a library keeps for its own ends, and that nobody can reach. */
export function isHelperField(element: Element): boolean {
  return (
    element.localName === 'textarea' &&
    element.matches('[aria-hidden=true][readonly][tabindex="-1"]')
  );
}

export function editorKindOf(element: Element): Inspected['editor'] {
  if (editorContainer(element)) return 'code';
  if (!isEditingHost(element)) return undefined;
  return element.hasAttribute('data-lexical-editor') ? 'lexical' : 'rich';
}

/** It draws only the lines around the caret, so the end of the text is all that can be checked. */
export function readEditor(container: HTMLElement, written: string): FieldState {
  const bare = (text: string): string => text.replace(/[\s\u200b-\u200d]/g, '');
  const end = bare(written.trimEnd().split('\n').at(-1) ?? '').slice(-CHECKED_CHARS);
  return { match: bare(container.innerText).includes(end) ? 'unreadable' : 'different' };
}

/** True when the editor took it. The system's clipboard has no part in this. */
export function pasteText(element: Element, text: string): boolean {
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/plain', text);
  // Without this list, which is only a comment, Monaco reads the system's clipboard too, and waits for the person to allow that.
  clipboardData.setData('text/uri-list', '#');
  return !element.dispatchEvent(
    new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true, composed: true }),
  );
}
