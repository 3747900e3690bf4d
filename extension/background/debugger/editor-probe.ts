import type { EditorAnswer, EditorQuestion } from '../../messages/probes.ts';

/* eslint-disable @typescript-eslint/no-explicit-any, @typescript-eslint/no-unsafe-argument, @typescript-eslint/no-unsafe-assignment, @typescript-eslint/no-unsafe-call, @typescript-eslint/no-unsafe-member-access, @typescript-eslint/no-unsafe-return -- These are the page's own objects, of any version. */

interface Model {
  text: string;
  /** Counted from 1. */
  lineAt(y: number): number;
  select(start: number, end: number): void;
  /** Returns whether it has moved. */
  scrollBy?(pixels: number): boolean;
}

/** A code editor draws only some of its lines. This runs in the page's own world, so it may use nothing from this module. */
export function installEditorProbe(eventName: string): void {
  const codeMirror5 = (editor: any): Model => ({
    text: editor.getValue(),
    lineAt: (y) => editor.lineAtHeight(y, 'window') - editor.firstLine() + 1,
    select: (start, end) =>
      editor.setSelection(editor.posFromIndex(start), editor.posFromIndex(end)),
  });
  const codeMirror6 = (view: any): Model => ({
    text: view.state.doc.toString(),
    lineAt: (y) => view.state.doc.lineAt(view.lineBlockAtHeight(y - view.documentTop).from).number,
    select: (anchor, head) => view.dispatch({ selection: { anchor, head }, scrollIntoView: true }),
  });
  const ace = ({ session, renderer, selection }: any): Model => ({
    text: session.getValue(),
    lineAt: (y) => Number(renderer.screenToTextCoordinates(0, y).row) + 1,
    select(start, end) {
      const [from, to] = [start, end].map((at) => session.doc.indexToPosition(at));
      selection.setRange({ start: from, end: to });
    },
  });
  const monaco = (editor: any, model = editor.getModel()): Model => ({
    text: model.getValue(),
    lineAt(y) {
      const depth = y - editor.getDomNode().getBoundingClientRect().top + editor.getScrollTop();
      let line: number = editor.getVisibleRanges()[0].startLineNumber;
      while (line < model.getLineCount() && editor.getTopForLineNumber(line + 1) <= depth) {
        line += 1;
      }
      return line;
    },
    scrollBy(pixels) {
      const before: number = editor.getScrollTop();
      editor.setScrollTop(Math.min(before + pixels, editor.getScrollHeight()));
      return editor.getScrollTop() !== before;
    },
    select(start, end) {
      const [from, to] = [start, end].map((at) => model.getPositionAt(at));
      editor.setSelection({
        startLineNumber: from.lineNumber,
        startColumn: from.column,
        endLineNumber: to.lineNumber,
        endColumn: to.column,
      });
    },
  });

  const modelOf = (container: any): Model | undefined => {
    if (container.CodeMirror) return codeMirror5(container.CodeMirror);
    if (container.env?.editor) return ace(container.env.editor);
    const { cmTile, cmView } = container.querySelector('.cm-content') ?? {};
    const view = cmTile?.root?.view ?? cmView?.view;
    if (view) return codeMirror6(view);
    const editors = (window as any).monaco?.editor.getEditors() ?? [];
    const editor = editors.find((each: any) => each.getDomNode() === container);
    return editor && monaco(editor);
  };

  const answer = (event: Event): void => {
    const { between, select, scrollBy } = JSON.parse(
      (event as CustomEvent).detail,
    ) as EditorQuestion;
    try {
      const model = modelOf(event.composedPath()[0]);
      if (!model) return;
      if (select) model.select(...select);
      const lines = between?.map((y) => model.lineAt(y)) as EditorAnswer['lines'];
      const hasMoved = scrollBy ? model.scrollBy?.(scrollBy) : undefined;
      const detail = JSON.stringify({ text: model.text, lines, hasMoved } satisfies EditorAnswer);
      dispatchEvent(new CustomEvent(`${eventName}:answer`, { detail }));
    } catch {
      // With no answer, the lines that it has drawn are read.
    }
  };
  addEventListener(`${eventName}:editor`, answer, { capture: true });
}
