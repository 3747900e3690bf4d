// A code editor or a terminal draws its text itself, and most take keys through a sliver of a field at the caret.
import type { Inspected } from '../../messages/content.ts';
import { isEditingHost } from './roles.ts';
import { selfAndAncestors } from './tree.ts';

const MAX_SLIVER_PX = 2;
const MAX_UNSEEN_PX = 4;
const MIN_EDITOR_PX = 20;

/** The parts of a library's editor, as selectors. */
interface Library {
  field: string;
  /** What draws the text, its numbers and its scroll bars. The rest holds tooltips and panels. */
  drawing: string;
  line: string;
  lineNumber?: string;
  /** It is as high as all the lines, drawn or not. */
  sizer?: string;
  isTerminal?: true;
}

/** By the class of the editor's outermost element. */
const LIBRARIES: Record<string, Library> = {
  'monaco-editor': {
    field: '.native-edit-context, textarea.inputarea',
    drawing: '.editor-scrollable, .margin, .minimap, .sticky-widget',
    line: '.view-line',
    lineNumber: '.line-numbers',
    sizer: '.view-lines',
  },
  'cm-editor': {
    field: '.cm-content',
    drawing: '.cm-scroller',
    line: '.cm-line',
    lineNumber: '.cm-lineNumbers .cm-gutterElement',
    sizer: '.cm-content',
  },
  CodeMirror: {
    field: 'div:not([class]) > textarea, .CodeMirror-code[contenteditable=true]',
    drawing: '.CodeMirror-scroll, .CodeMirror-vscrollbar, .CodeMirror-hscrollbar',
    line: '.CodeMirror-code .CodeMirror-line',
    lineNumber: '.CodeMirror-code .CodeMirror-linenumber',
    sizer: '.CodeMirror-sizer',
  },
  ace_editor: {
    field: '.ace_text-input',
    drawing: '.ace_scroller, .ace_gutter, .ace_scrollbar',
    line: '.ace_line',
    lineNumber: '.ace_gutter-cell',
    sizer: '.ace_scrollbar-v > *',
  },
  xterm: {
    field: '.xterm-helper-textarea',
    drawing: '.xterm-screen, .xterm-viewport, .xterm-scrollable-element, .xterm-accessibility',
    line: '.xterm-rows > div, .xterm:not(:has(.xterm-rows)) .xterm-accessibility-tree > div',
    isTerminal: true,
  },
};
const CLASSES = Object.keys(LIBRARIES);
const CONTAINERS = CLASSES.map((name) => `.${name}`).join();

export interface Editor {
  library: Library;
  container: HTMLElement;
  field: HTMLElement;
}

/** The editor whose outermost element this is. */
export function editorIn(container: Element): Editor | undefined {
  if (container.localName !== 'div' && container.localName !== 'pre') return undefined;
  const library = LIBRARIES[CLASSES.find((name) => container.classList.contains(name)) ?? ''];
  const field = library && container.querySelector<HTMLElement>(library.field);
  return field?.closest(CONTAINERS) === container
    ? { library: library as Library, container: container as HTMLElement, field }
    : undefined;
}

/** The editor whose keys this element takes. */
export function editorOf(field: Element): Editor | undefined {
  const container = (field.localName === 'textarea' || field.role) && field.closest(CONTAINERS);
  const editor = container ? editorIn(container) : undefined;
  return editor?.field === field ? editor : undefined;
}

/** Where the editor wraps its lines, the sliver is wide and flat. */
const thinnestOf = ({ clientWidth, clientHeight }: Element): number =>
  Math.min(clientWidth, clientHeight);

/** For such a sliver, the element that a person sees as the editor. */
export function editorContainer(element: Element): HTMLElement | undefined {
  const takesKeys =
    element instanceof HTMLTextAreaElement ||
    (element.role === 'textbox' && isEditingHost(element) && !element.isContentEditable);
  if (!takesKeys || !element.checkVisibility({ visibilityProperty: true })) return undefined;
  const known = editorOf(element)?.container;
  if (known || element.role !== 'textbox' || thinnestOf(element) > MAX_SLIVER_PX) return known;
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
  const editor = editorOf(element);
  if (editor?.library.isTerminal) return 'terminal';
  if (editor ?? editorContainer(element)) return 'code';
  if (!isEditingHost(element)) return undefined;
  return element.hasAttribute('data-lexical-editor') ? 'lexical' : 'rich';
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

/** A sheet or a terminal takes its keys through such a field. */
export function isUnseenField(field: Element): boolean {
  const { width, height, right, bottom } = field.getBoundingClientRect();
  const isTiny = Math.min(width, height) <= MAX_UNSEEN_PX;
  const isAway = Math.min(right + scrollX, bottom + scrollY) < 0;
  return isTiny || isAway || !field.checkVisibility({ opacityProperty: true });
}
