import type { Section } from '../../bridge/protocol/operations.ts';
import { maskUrl } from '../../bridge/protocol/secrets.ts';
import { collapse, escapeText, note, shorten } from '../../bridge/protocol/text.ts';
import { isControl, type Line, type Part, wordsOf } from './layout.ts';
import type { BlockNode, ControlNode } from './nodes.ts';
import { printControl, printLine, type RefOf } from './print.ts';

const MAX_MATCH_CHARS = 500;

type Reading = (lines: Line[], refOf: RefOf) => string[];

function controlsOf({ parts }: Line): ControlNode[] {
  return parts.filter(isControl);
}

function withRefs(line: Line, refOf: RefOf, whole = false): string {
  return printLine(line, (node) => printControl(node, refOf, whole));
}

const page: Reading = (lines, refOf) => lines.map((line) => withRefs(line, refOf, true));

const content: Reading = (lines, refOf) =>
  lines.flatMap((line) => {
    if (line.kind !== 'region') {
      return line.kind === 'code' || printLine(line).trim() ? [printLine(line)] : [];
    }
    const [region] = line.parts;
    const isFrame =
      typeof region === 'object' && region.kind === 'region' && region.role === 'frame';
    return isFrame ? [withRefs(line, refOf)] : [];
  });

const outline: Reading = (lines) =>
  lines.filter(({ kind }) => kind === 'heading').map((line) => printLine({ ...line, depth: 0 }));

const controls: Reading = (lines, refOf) =>
  lines.flatMap(controlsOf).flatMap((node) => {
    if (node.role === 'img') return [];
    const locator = node.locator ? ` locator=${escapeText(JSON.stringify(node.locator))}` : '';
    return [printControl(node, refOf) + locator];
  });

const links: Reading = (lines, refOf) =>
  lines
    .flatMap(controlsOf)
    .flatMap((node) =>
      node.href ? [`${printControl(node, refOf)} ${escapeText(maskUrl(node.href))}`] : [],
    );

function extentOf({ rowCount = 0, columnCount = 0, missing }: BlockNode, lines: Line[]): string {
  const headers = lines.filter(({ kind }) => kind === 'rule').length;
  const present = lines.filter(({ lineInRow }) => !lineInRow).length - 2 * headers;
  const stated = rowCount - headers;
  const width = lines.reduce((most, { cells = [] }) => Math.max(most, cells.length), 0);
  const columns = columnCount > width ? `, ${width} of ${columnCount} columns` : '';
  const rows = `${present}${stated > present ? ` of ${stated}` : ''} rows${columns}`;
  if (missing === 'paged') return `${rows}; more rows are on other pages of its pager`;
  const isPartial = missing === 'undrawn' || stated > present || rowCount < 0 || columns;
  return isPartial ? `${rows}; the rest are not drawn, and observe.collect reads them` : rows;
}

const tables: Reading = (lines) => {
  const byTable = new Map<BlockNode, Line[]>();
  for (const line of lines) {
    if (line.table && !byTable.get(line.table)?.push(line)) byTable.set(line.table, [line]);
  }
  return [...byTable].flatMap(([table, rows], index) => [
    note(`table ${index + 1}: ${extentOf(table, rows)}`),
    ...rows.map((row) => printLine({ ...row, depth: 0 })),
  ]);
};

const READINGS: Record<Section, Reading> = { page, content, outline, controls, links, tables };

export function printSections(lines: Line[], sections: Section[], refOf: RefOf): string[] {
  return [...new Set(sections)].flatMap((section, _index, all) => {
    const printed = READINGS[section](lines, refOf);
    if (printed.length === 0) return [note(`${section}: none`)];
    return all.length > 1 ? [note(section), ...printed] : printed;
  });
}

/** A long line is cut down to the parts around the one that matched. */
function aroundMatch(line: Line, sought: string): Line {
  const lengths = line.parts.map((part) => wordsOf(part).length);
  if (lengths.reduce((sum, length) => sum + length, 0) <= MAX_MATCH_CHARS) return line;
  const text = line.parts.map(wordsOf).join('').toLowerCase();
  const found = text.includes(sought)
    ? text.indexOf(sought)
    : text.indexOf(sought.split(' ')[0] ?? '');
  const [from, to] = [found - MAX_MATCH_CHARS / 2, found + MAX_MATCH_CHARS / 2];
  let end = 0;
  const parts = line.parts.flatMap((part, index): Part[] => {
    const start = end;
    end += lengths[index] ?? 0;
    if (end <= from || start >= to) return [];
    const cut = (text: string, at: number): string => {
      const kept = text.slice(Math.max(0, from - at), Math.max(0, to - at)).toWellFormed();
      return `${at < from ? '…' : ''}${kept}${end > to ? '…' : ''}`;
    };
    if (typeof part === 'string') return [cut(part, start)];
    return isControl(part) && part.value
      ? [{ ...part, options: undefined, value: cut(part.value, end - part.value.length) }]
      : [part];
  });
  return { ...line, parts };
}

/** Where one element ends and the next begins, the space is a matter of layout. */
export function matcherOf(query: string): (line: Line) => boolean {
  const squeeze = (text: string): string => collapse(text).replaceAll(' ', '').toLowerCase();
  const sought = squeeze(query);
  return ({ parts }) => {
    const words = parts.map((part) =>
      typeof part === 'object' && part.kind === 'mark' ? '' : wordsOf(part),
    );
    return squeeze(words.join('')).includes(sought);
  };
}

/** The lines that hold the text, each under its section's heading and its table's header. */
export function printMatches(lines: Line[], query: string, refOf: RefOf): string[] {
  const sought = collapse(query).toLowerCase();
  const isMatch = matcherOf(query);
  const printed: string[] = [];
  let count = 0;
  let heading: Line | undefined;
  let header: Line | undefined;
  let editor: ControlNode | undefined;

  lines.forEach((line, index) => {
    if (line.kind === 'heading') heading = line;
    if (lines[index + 1]?.kind === 'rule') header = line;
    if (!isMatch(line)) return;

    count += 1;
    for (const context of [heading, header?.table === line.table ? header : undefined]) {
      if (context && context !== line) {
        printed.push(shorten(printLine({ ...context, depth: 0 }), 200));
      }
    }
    heading = undefined;
    if (header?.table === line.table) header = undefined;
    const { place } = line;
    if (place && place.editor !== editor) printed.push(printControl(place.editor, refOf));
    editor = place?.editor;
    const match = {
      ...aroundMatch(line, sought),
      depth: 0,
      prefix: place ? `${place.number}: ` : line.prefix,
    };
    printed.push(
      printLine(match, (node) => printControl(node, refOf, !('options' in node && node.options))),
    );
  });
  const unsearched = lines.flatMap(controlsOf).filter((node) => node.editor?.isDrawnOnly);
  return [
    note(`${count} matching ${count === 1 ? 'line' : 'lines'}`),
    ...printed,
    ...unsearched.map((node) => note(`searched only in part: ${printControl(node, refOf)}`)),
  ];
}
