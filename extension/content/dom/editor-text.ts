// The text of a code editor or a terminal: from its own model, or else from the lines that it has drawn.
import type { Box, EditorText } from '../../view/nodes.ts';
import { type Editor, editorOf } from './editors.ts';
import { intersect } from './geometry.ts';
import { askEditor } from './probes.ts';

const LINE_BREAK = /\r\n?|\n/;

/** All of it, exactly, if the field is an editor's and its model can be reached. */
export function wholeTextOf(field: Element): string | undefined {
  const editor = editorOf(field);
  return editor && askEditor(editor.container, {})?.text;
}

/** Those outside its pane are left out: it keeps the caret's line drawn, however far away that is. */
function drawnText({ container, library }: Editor, clip: Box): EditorText {
  const placed = (selector = ':not(*)'): { text: string; box: DOMRect }[] =>
    [...container.querySelectorAll(selector)].map((element) => ({
      text: element.textContent.replaceAll('\u00a0', ' ').replaceAll('\u200b', ''),
      box: element.getBoundingClientRect(),
    }));
  const all = placed(library.line).sort((a, b) => a.box.top - b.box.top);
  const shown = all.filter(({ box }) => box.bottom > clip.top + 1 && box.top < clip.bottom - 1);
  const lines = shown.map(({ text }) => text);
  const [top, last] = [shown[0]?.box, shown.at(-1)?.box];
  if (library.isTerminal || !top || !last) {
    const text = lines
      .map((line) => line.trimEnd())
      .join('\n')
      .trimEnd();
    return { first: 1, lines: text ? text.split('\n') : [], isUnread: all.length === 0 };
  }

  const sizer = placed(library.sizer)[0]?.box ?? top;
  const height = Math.max(1, Math.min(...shown.map(({ box }) => box.height)));
  const numbers = placed(library.lineNumber).filter(({ text }) => /^\d+$/.test(text.trim()));
  const numberOf = (line: DOMRect): number =>
    Number(numbers.find(({ box }) => Math.abs(box.top - line.top) < height / 2)?.text) ||
    Math.round((line.top - sizer.top) / height) + 1;
  // An editor fills its pane if it has the lines for that.
  const end = Math.min(sizer.bottom, container.getBoundingClientRect().bottom);
  const hasEnd =
    all.at(-1)?.box === last && (last.bottom < end - height || sizer.bottom - last.bottom < height);
  const rest = hasEnd ? 0 : Math.max(1, Math.round((sizer.bottom - last.bottom) / height));
  const first = numberOf(top);
  const count = first + lines.length - 1 + rest;
  return { first, lines, count, isDrawnOnly: first > 1 || !hasEnd };
}

/** With a clip, only the lines inside it. */
export function textOf(editor: Editor, clip: Box | undefined): EditorText {
  const box = editor.container.getBoundingClientRect();
  const pane = intersect(box, clip ?? box);
  const answer = askEditor(editor.container, { between: clip && [pane.top + 2, pane.bottom - 2] });
  if (!answer) return drawnText(editor, pane);
  const lines = answer.text.split(LINE_BREAK);
  const [first = 1, last = lines.length] = answer.lines ?? [];
  const start = Math.min(lines.length, Math.max(1, Number(first) || 1));
  return { first: start, lines: lines.slice(start - 1, Number(last)), count: lines.length };
}
