import {
  collapse,
  escapeLineStart,
  escapeText,
  note,
  quote,
  quoteExactly,
  shorten,
} from '../../bridge/protocol/text.ts';
import { isControl, type Line, type Part, seenWordsOf } from './layout.ts';
import type { Beyond, ControlNode, EditorText, Handle, RegionNode } from './nodes.ts';
import { MAX_NAME_CHARS } from './prune.ts';

export type RefOf = (handle: Handle) => number;

const MAX_VALUE_CHARS = 300;
const MAX_OPTIONS = 8;
const MAX_INDENT = 6;
const LOOKS_LIKE_STATE =
  /^(checked|mixed|selected|pressed|expanded|collapsed|disabled|readonly|required|invalid|current|filled|empty|covered|multiple|draggable|resizes|unread|struck|terminal|modal|value=|placeholder=|options=)/;

function printOptions(options: string[]): string {
  const shown = options.slice(0, MAX_OPTIONS).map((option) => quote(shorten(option, 40)));
  const rest = options.length - shown.length;
  return `options=${shown.join(',')}${rest > 0 ? ` +${rest}` : ''}`;
}

function printExtent({ first, lines, count, isDrawnOnly, isUnread }: EditorText): string {
  if (isUnread) return '(drawn as a picture, needs a screenshot)';
  if (count === undefined) return '';
  const span = `lines ${first}-${first + lines.length - 1}`;
  if (isDrawnOnly) return `${span} of about ${count} (scroll it to read the others)`;
  return lines.length === count ? `${count} lines` : `${span} of ${count}`;
}

export function printControl(node: ControlNode | RegionNode, refOf: RefOf, whole = false): string {
  const words = [`[${refOf(node.handle)}]`, node.role];
  if (node.name) words.push(quote(shorten(node.name, MAX_NAME_CHARS)));
  if (node.kind === 'region') return [...words, ...node.states].join(' ');

  if (node.name && node.nameFrom) words.push(`(${node.nameFrom})`);
  if (node.looks) words.push(`(${node.looks})`);
  words.push(...node.states);
  if (node.editor) words.push(printExtent(node.editor));
  if (node.placeholder) {
    words.push(`placeholder=${quote(shorten(node.placeholder, MAX_NAME_CHARS))}`);
  }
  if (node.value) {
    const { length } = node.value;
    const isCut = !whole && length > MAX_VALUE_CHARS;
    words.push(`value=${quoteExactly(isCut ? shorten(node.value, MAX_VALUE_CHARS) : node.value)}`);
    if (isCut) words.push(`(of ${length} characters)`);
  }
  if (node.problem) words.push(quote(shorten(node.problem, MAX_NAME_CHARS)));
  if (node.options && whole) words.push(`options=${node.options.map(quote).join(',')}`);
  else if (node.options?.length) words.push(printOptions(node.options));
  return words.filter(Boolean).join(' ');
}

type PrintElement = (node: ControlNode | RegionNode) => string;

/** With no refs, a control is only its words. That would lose a value's white space, or how much of an editor follows. */
function exactPrinterFor(part: Part): PrintElement | undefined {
  if (!isControl(part)) return undefined;
  const { name, value = '', editor } = part;
  if (!editor && collapse(value) === value) return undefined;
  const rest = editor ? printExtent(editor) : quoteExactly(value);
  return () => `${escapeText(collapse(name))} ${rest}`.trim();
}

/** Text is escaped a whole run at a time, so that no two harmless pieces add up to a ref. */
function printParts(line: Line, element: PrintElement | undefined): string {
  let printed = '';
  let run = '';
  const endRun = (): void => {
    const text = line.kind === 'code' ? run : run.replace(/\s+/g, ' ');
    const followsElement = printed !== '' && text !== '';
    const gap = LOOKS_LIKE_STATE.test(text.trimStart()) ? ' · ' : ' ';
    printed += followsElement ? gap + escapeText(text.trimStart()) : escapeText(text);
    run = '';
  };

  for (const part of line.parts) {
    const print = element ?? exactPrinterFor(part);
    if (typeof part === 'string' || part.kind === 'mark' || !print) {
      run += plainPart(part, line);
      continue;
    }
    endRun();
    printed += (/\S$/.test(printed) ? ' ' : '') + print(part);
  }
  endRun();
  if (line.place) return printed;
  return line.kind === 'code' ? printed.trimEnd() : printed.trim();
}

function plainPart(part: Part, { kind }: Line): string {
  if (typeof part !== 'string' && part.kind === 'mark') return part.text;
  if (typeof part === 'string' && kind === 'code') return part;
  const isTicked = typeof part !== 'string' && part.states.includes('checked');
  const strike = typeof part !== 'string' && part.states.includes('struck') ? '~~' : '';
  const words = `${isTicked ? '[x] ' : ''}${strike}${seenWordsOf(part)}${strike}`;
  const isInline = typeof part === 'string' || part.role === 'link';
  const [before, after] = isInline ? [/^\s/.test(words), /\s$/.test(words)] : [true, true];
  const text = `${before ? ' ' : ''}${collapse(words)}${after ? ' ' : ''}`;
  return kind === 'row' ? text.replaceAll('|', '\\|') : text;
}

/** Without `element`, controls are printed as their words alone, with no refs. */
export function printLine(line: Line, element?: PrintElement): string {
  const indentation = line.place ? '' : ' '.repeat(Math.min(line.depth, MAX_INDENT));
  return escapeLineStart(indentation + line.prefix + printParts(line, element));
}

export function printBeyond(side: string, beyond: Beyond | undefined, refOf: RefOf): string[] {
  if (!beyond) return [];
  const headings = beyond.headings.map((heading) => `# ${escapeText(shorten(heading, 50))}`);
  if (beyond.moreHeadings > 0) headings.push(`${beyond.moreHeadings} more headings`);
  const items = [...headings, ...beyond.controls.map((node) => printControl(node, refOf))];
  const extent = `${beyond.screens} ${beyond.screens === 1 ? 'screen' : 'screens'} ${side}`;
  return [note(items.length > 0 ? `${extent}: ${items.join(' · ')}` : extent)];
}
