// The model's text may come from a hostile page. It gets text, lists, tables and links, and nothing that
// loads, takes a click of its own or could look like a card.
import purify from 'dompurify';
import { Download } from 'lucide-preact';
import { Marked, type Token } from 'marked';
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

const marked = new Marked({
  breaks: true,
  // Its own would leave the text after a tag such as <script> unescaped.
  tokenizer: { html: () => undefined, tag: () => undefined },
  renderer: {
    image: ({ text }) => asText(text),
    checkbox: ({ checked }) => (checked ? '☑ ' : '☐ '),
    heading({ tokens }) {
      return `<p><strong>${this.parser.parseInline(tokens)}</strong></p>`;
    },
  },
});

function Table({ table }: { table: HTMLTableElement }): JSX.Element {
  const save = (): void => {
    const lines = Array.from(table.rows, ({ cells }) =>
      Array.from(cells, ({ textContent }) => textContent.trim()),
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
    <Citation url={url} quote={quote}>
      {children}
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
