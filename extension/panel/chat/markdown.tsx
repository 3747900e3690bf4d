// The model's text may come from a hostile page. It gets text, lists, tables and links, and nothing that
// loads, takes a click of its own or could look like a card.
import purify from 'dompurify';
import { Download } from 'lucide-preact';
import { Marked, type Token, Tokenizer, type Tokens } from 'marked';
import markedCjkFriendly from 'marked-cjk-friendly';
import { type ComponentChild, h, type JSX } from 'preact';
import { useErrorBoundary, useMemo } from 'preact/hooks';
import { printCsvLines } from '../../../bridge/protocol/csv.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { saveFile } from '../parts/save-file.ts';
import { t } from '../parts/words.ts';
import { Citation, Link } from './links.tsx';
import { quoteIn } from './quotes.ts';

const ALLOWED_TAGS =
  'p br hr strong em del code pre blockquote ul ol li a table thead tbody tr th td'.split(' ');
/** They would turn a link's host around. */
const DIRECTION_MARKS = /[\u202a-\u202e\u2066-\u2069]/g;

const asText = (text: string): string =>
  Object.assign(document.createElement('p'), { textContent: text }).innerHTML;

/** Chinese has no space after an address. */
const ADDRESS_END = /[，。、；：！？（）【】《》「」“”]/;
const LINE_BREAK = /^<br ?\/?>/i;

const marked = new Marked(markedCjkFriendly(), {
  breaks: true,
  tokenizer: {
    // Its own would leave the text after a tag such as <script> unescaped.
    html: () => undefined,
    // A table's cell has no other way to break a line.
    tag(source) {
      const [raw] = LINE_BREAK.exec(source) ?? [];
      return raw ? ({ type: 'br', raw } as unknown as Tokens.Tag) : undefined;
    },
    // One tilde means "about" or "to", as in "3~5 days, ~$20".
    del: (source) => (source.startsWith('~~') ? false : undefined),
    url(source) {
      if (!/^(https?:|www\.)/i.test(source)) return undefined;
      return Tokenizer.prototype.url.call(this, source.split(ADDRESS_END, 1).join(''));
    },
  },
  renderer: {
    image: ({ text }) => asText(text),
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
    heading({ tokens }) {
      return `<p><strong>${this.parser.parseInline(tokens)}</strong></p>`;
    },
  },
});

/** A link keeps its address, and a citation is only its words. */
function cellText(node: Node): string {
  if (node instanceof HTMLBRElement) return '\n';
  const text = node.nodeValue ?? Array.from(node.childNodes, cellText).join('');
  const href = (node instanceof HTMLAnchorElement && node.getAttribute('href')) || '';
  if (!siteOf(href) || href === text) return text;
  return quoteIn(text) ?? `${text} (${href})`;
}

function Table({ table }: { table: HTMLTableElement }): JSX.Element {
  const save = (): void => {
    const lines = Array.from(table.rows, ({ cells }) =>
      Array.from(cells, (cell) => cellText(cell).trim()),
    );
    saveFile('table', 'csv', printCsvLines(lines));
  };
  return (
    <>
      <div class="table" tabIndex={0}>
        <table>{drawChildren(table)}</table>
      </div>
      <button class="link" onClick={save}>
        <Download /> {t('saveCsv')}
      </button>
    </>
  );
}

function drawLink(link: HTMLAnchorElement): ComponentChild {
  const href = link.getAttribute('href') ?? '';
  const children = drawChildren(link);
  if (!siteOf(href)) return children;
  const url = new URL(href);
  const quote = quoteIn(
    link.textContent,
    link.previousSibling?.nodeValue ?? '',
    link.nextSibling?.nodeValue ?? '',
  );
  return quote ? (
    // Struck-out words would change what a checked quote seems to say.
    <Citation url={url} quote={quote}>
      {link.textContent.replace(DIRECTION_MARKS, '')}
    </Citation>
  ) : (
    <Link url={url}>{children}</Link>
  );
}

function drawChildren({ childNodes }: Node): ComponentChild[] {
  return Array.from(childNodes, (node) => {
    if (node instanceof HTMLTableElement) return <Table table={node} />;
    if (node instanceof HTMLAnchorElement) return drawLink(node);
    if (!(node instanceof Element)) return node.textContent?.replace(DIRECTION_MARKS, '');
    const attributes = Object.fromEntries(
      Array.from(node.attributes, ({ name, value }) => [name, value]),
    );
    return h(node.localName, attributes, drawChildren(node));
  });
}

/** A growing answer is drawn again only from its last block. */
function Block({ token }: { token: Token }): JSX.Element {
  return useMemo(() => {
    const allowed = { ALLOWED_TAGS, ALLOWED_ATTR: ['href', 'start', 'align'] };
    const clean = purify.sanitize(marked.parser([token]), {
      ...allowed,
      RETURN_DOM_FRAGMENT: true,
    });
    return <>{clean && drawChildren(clean)}</>;
  }, [token.raw]);
}

export function Markdown({
  text,
  isPartial = false,
}: {
  text: string;
  isPartial?: boolean;
}): JSX.Element {
  // Thousands of nested quotes overflow the parser's stack.
  const [failure] = useErrorBoundary() as [unknown, unknown];
  if (failure) return <p>{text}</p>;
  return <Blocks text={text} isPartial={isPartial} />;
}

function Blocks({ text, isPartial }: { text: string; isPartial: boolean }): JSX.Element {
  const tokens = marked.lexer(text);
  // A link may be defined below the block that uses it.
  const edition = !isPartial && Object.keys(tokens.links).length;
  return (
    <>
      {tokens.map((token, index) => (
        <Block key={`${index} ${edition || 0}`} token={token} />
      ))}
    </>
  );
}
