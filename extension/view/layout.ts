import { collapse, exactText, shorten } from '../../bridge/protocol/text.ts';
import {
  type BlockNode,
  type ControlNode,
  descendants,
  type EditorText,
  type PageNode,
  type RegionNode,
} from './nodes.ts';

/** Page text, a control, or a mark of ours that stands between them. */
export type Part = string | ControlNode | RegionNode | { kind: 'mark'; text: string };

export interface Line {
  kind: 'text' | 'heading' | 'item' | 'code' | 'row' | 'rule' | 'region' | 'editor' | 'column';
  depth: number;
  /** The Markdown mark that it starts with. */
  prefix: string;
  parts: Part[];
  /** For a row or a rule, the table that it belongs to. */
  table?: BlockNode;
  /** For a row that takes several lines, which of them it is, counted from 0. */
  lineInRow?: number;
  /** The words of each of a row's cells. */
  cells?: string[];
  /** For a line that starts a column, which one, counted from 0. */
  column?: number;
  /** For a line of an editor, that editor and the line's number there. */
  place?: { editor: ControlNode; number: number };
}

const MAX_JOINED_CHARS = 320;
const MAX_CELL_LINES = 30;
const MAX_HEADER_CHARS = 60;
const MAX_INLINE_CHARS = 200;

const mark = (text: string): Part => ({ kind: 'mark', text });
const [STRIKE, END_STRIKE] = [mark('~~'), mark('~~')];

function line(kind: Line['kind'], parts: Part[], prefix = ''): Line {
  return { kind, depth: 0, prefix, parts };
}

export function wordsOf(part: Part): string {
  if (typeof part === 'string') return part;
  if (part.kind === 'mark') return part.text;
  return part.kind === 'control' && part.value ? `${part.name} ${part.value}` : part.name;
}

export const isControl = (part: Part | undefined): part is ControlNode =>
  typeof part === 'object' && part.kind === 'control';

/** Without the names that nobody reads there. */
export function seenWordsOf(part: Part): string {
  return isControl(part) && part.nameFrom ? '' : wordsOf(part);
}

const isText = (part: Part | undefined): part is string => typeof part === 'string';
const indent = (lines: Line[]): Line[] => lines.map((each) => ({ ...each, depth: each.depth + 1 }));

function join(lines: Line[]): Part[] {
  const parts: Part[] = [];
  for (const each of lines) {
    const gap = isText(parts.at(-1)) && isText(each.parts[0]) ? ' · ' : ' ';
    if (parts.length > 0) parts.push(mark(gap));
    for (const part of each.parts) parts.push(part);
  }
  return parts;
}

/** The plain lines at the start become one, when that one is short. */
function joinLeading(lines: Line[]): Line[] {
  const end = lines.findIndex(({ kind }) => kind !== 'text');
  const leading = end === -1 ? lines : lines.slice(0, end);
  const length = leading.flatMap(({ parts }) => parts.map(wordsOf)).join('').length;
  if (leading.length < 2 || length > MAX_JOINED_CHARS) return lines;
  return [line('text', join(leading)), ...lines.slice(leading.length)];
}

function layoutItem(item: BlockNode): Line[] {
  const lines = joinLeading(layout(item.children));
  const [first, ...rest] = lines;
  if (first?.kind !== 'text') return first?.kind === 'item' ? indent(lines) : lines;
  return [
    line('item', first.parts, item.rank === undefined ? '- ' : `${item.rank}. `),
    ...indent(rest),
  ];
}

function layoutCode(block: BlockNode): Line[] {
  const rows: Part[][] = [[]];
  for (const node of descendants(block.children)) {
    const row = rows.at(-1) ?? [];
    if (node.kind === 'control') row.push(node);
    if (node.kind === 'block' && row.length > 0) rows.push([]);
    if (node.kind !== 'text') continue;
    node.text.split('\n').forEach((text, index) => {
      if (index > 0) rows.push([]);
      if (text) rows.at(-1)?.push(exactText(text).replace(/[^\S\t]/g, ' '));
    });
  }
  const isFilled = (parts: Part[]): boolean => parts.some((part) => !isText(part) || part.trim());
  const lines = rows
    .slice(Math.max(0, rows.findIndex(isFilled)), rows.findLastIndex(isFilled) + 1)
    .map((parts) => line('code', parts));
  const fence = line('code', [mark('```')]);
  return lines.length > 0 ? [fence, ...lines, fence] : [];
}

/** A short text reads better as the field's value. */
function asValue(node: ControlNode): ControlNode | undefined {
  const { editor } = node;
  const value = editor?.lines.join('\n') ?? '';
  const isWhole =
    editor?.first === 1 && editor.lines.length === editor.count && !editor.isDrawnOnly;
  return isWhole && value.length <= MAX_INLINE_CHARS
    ? { ...node, value, editor: undefined }
    : undefined;
}

function layoutEditor(editor: ControlNode, { first, lines }: EditorText): Line[] {
  const longest = lines.reduce(
    (most, text) => Math.max(most, /^\s*(`*)/.exec(text)?.[1]?.length ?? 0),
    2,
  );
  const fence = line('code', [mark('`'.repeat(longest + 1))]);
  const code = lines.map((text, at) => ({
    ...line('code', [exactText(text).replaceAll('\n', ' ')]),
    place: { editor, number: first + at },
  }));
  return [line('editor', [editor]), ...(lines.length > 0 ? [fence, ...code, fence] : [])];
}

function cellsOf(nodes: PageNode[]): PageNode[] {
  return nodes.flatMap((node) => {
    if (node.kind === 'text' && !node.text.trim()) return [];
    const isWrapper = node.kind === 'block' && (node.role === 'group' || node.role === 'strip');
    return isWrapper ? cellsOf(node.children) : [node];
  });
}

/** As a cell of a board does. On one line they would run together. */
function holdsCards(lines: Line[]): boolean {
  const isCard = ({ depth, parts: [first, ...rest] }: Line): boolean =>
    depth === 0 &&
    isControl(first) &&
    first.role === 'clickable' &&
    rest.filter(isControl).length > 1;
  return lines.filter(isCard).length > 1;
}

/** Names each column that stands by itself after the header above it. */
function nameColumns(lines: Line[]): Line[] {
  let header: Line | undefined;
  return lines.map((each, at) => {
    if (lines[at + 1]?.kind === 'rule') header = each;
    if (each.column === undefined || each.parts.length > 0) return each;
    const name = shorten(header?.cells?.[each.column] ?? '', MAX_HEADER_CHARS);
    return { ...each, parts: [mark(`| column ${each.column + 1}${name && `: ${name}`}`)] };
  });
}

function asOneRow(lines: Line[]): Line[] {
  let count = 0;
  return lines.map((each) => (each.table ? each : { ...each, lineInRow: count++ }));
}

/** With no header, a table whose rows take several lines only lays the page out. */
function layoutTable(table: BlockNode): Line[] {
  const lines = nameColumns(layout(table.children));
  const hasHeader = lines.some((each) => each.kind === 'rule' && !each.table);
  return lines.map((each) =>
    each.kind === 'row' || each.kind === 'rule' || (hasHeader && each.lineInRow !== undefined)
      ? { table, ...each }
      : each,
  );
}

function remarkOn({ isCovered, isMergedNumber }: BlockNode): string {
  if (isCovered) return ' (covered) ';
  return isMergedNumber ? ' (same cell) ' : ' ';
}

function layoutRow(row: BlockNode): Line[] {
  const cells = cellsOf(row.children);
  // The row's own ref is no column.
  const [first, second] = cells;
  const lead =
    first?.kind === 'control' && second?.kind === 'block' ? layout(cells.splice(0, 1)) : [];
  const contents = cells.map((cell) => layout([cell]));
  const isCut = (at: number): boolean =>
    contents[at]?.length === 0 && (cells[at] as BlockNode).isCut === true;
  const own = contents.filter((_lines, at) => !(cells[at] as BlockNode).isRepeat).flat();
  if (own.length + lead.length === 0) return [];
  const isPageLayout = contents.some(
    (lines) =>
      lines.length > MAX_CELL_LINES ||
      lines.some(({ kind }) => kind === 'row' || kind === 'editor'),
  );
  if (contents.some(holdsCards)) {
    const columns = contents.map((lines, column) => [
      { ...line('column', []), column },
      ...indent(lines),
    ]);
    return asOneRow([...lead, ...columns.flat()]);
  }
  if (isPageLayout) return asOneRow([...lead, ...own]);

  contents[0]?.unshift(...lead);
  const parts = contents.flatMap((lines, at) => [
    mark(isCut(at) ? '| …' : '| '),
    ...join(lines),
    ...(lines.length > 0 && (cells[at] as BlockNode).goesOn ? [mark(' …')] : []),
    mark(remarkOn(cells[at] as BlockNode)),
  ]);
  const printed = {
    ...line('row', [...parts, mark('|')]),
    cells: contents.map((lines) => collapse(join(lines).map(seenWordsOf).join(' '))),
  };
  const isHeader = cells.some((cell) => cell.kind === 'block' && cell.isHeader);
  return isHeader ? [printed, line('rule', [mark(`${'|-'.repeat(cells.length)}|`)])] : [printed];
}

function layoutBlock(block: BlockNode): Line[] {
  switch (block.role) {
    case 'group':
    case 'cell':
      return layout(block.children);
    case 'strip':
      return joinLeading(layout(block.children));
    case 'heading': {
      const parts = join(layout(block.children));
      return parts.length > 0 ? [line('heading', parts, `${'#'.repeat(block.rank ?? 2)} `)] : [];
    }
    case 'item':
      return layoutItem(block);
    case 'code':
      return layoutCode(block);
    case 'row':
      return layoutRow(block);
    case 'table':
      return layoutTable(block);
  }
}

/** Turns a pruned tree into lines. Inline text and controls share a line until a block ends it. */
export function layout(nodes: PageNode[]): Line[] {
  const lines: Line[] = [];
  let parts: Part[] = [];

  const add = (part: Part): void => {
    const last = parts.at(-1);
    if (isText(last) && isText(part)) parts[parts.length - 1] = last + part;
    else parts.push(part);
  };
  const addStruck = (text: string): void => {
    if (/^\s/.test(text)) add(' ');
    if (parts.at(-1) === END_STRIKE) parts.pop();
    else add(STRIKE);
    [text.trim(), END_STRIKE].forEach(add);
    if (/\s$/.test(text)) add(' ');
  };
  const endLine = (following: Line[] = []): void => {
    const shown = parts.filter((part) => !isText(part) || collapse(part));
    if (shown.length > 0) lines.push(line('text', shown));
    parts = [];
    for (const each of following) lines.push(each);
  };

  for (const node of nodes) {
    if (node.kind === 'text') (node.isStruck && collapse(node.text) ? addStruck : add)(node.text);
    if (node.kind === 'block') endLine(layoutBlock(node));
    if (node.kind === 'region') endLine([line('region', [node]), ...indent(layout(node.children))]);
    if (node.kind !== 'control') continue;
    const short = asValue(node);
    if (node.editor && !short) {
      endLine(layoutEditor(node, node.editor));
      continue;
    }

    add(short ?? node);
    const inside = joinLeading(layout(node.children));
    const [only] = inside;
    if (inside.length === 1 && only?.kind === 'text') [...only.parts, ' '].forEach(add);
    else if (only) endLine(indent(inside));
  }
  endLine();
  return lines;
}
