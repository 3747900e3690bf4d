// A page in one answer, for a crawl and for other plugins.
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import type { SearchSpec, Survey } from '../../../bridge/protocol/unattended-operations.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { cleanCopy } from './html.ts';

const MIN_CONTENT_CHARS = 40;
const MAX_HTML_CHARS = 2_000_000;
const MAX_LINKS = 2000;
const MAX_ITEMS = 50;
const SIGNS = ['emptySelector', 'loginSelector', 'captchaSelector'] as const;

const textOf = (element: Element | null): string =>
  element instanceof HTMLElement ? element.innerText.trim() : '';

function contentIn(selectors: string[]): Element | undefined {
  return selectors
    .flatMap((selector) => document.querySelector(selector) ?? [])
    .find((element) => textOf(element).length > MIN_CONTENT_CHARS);
}

/** The page is left as it is, so their text is taken out of the whole's. */
function textWithout(root: Element, selectors: string[]): string {
  const whole = textOf(root);
  let [text, at] = ['', 0];
  const unwanted = selectors.join();
  for (const part of unwanted ? root.querySelectorAll(unwanted) : []) {
    const own =
      part.checkVisibility() && !part.parentElement?.closest(unwanted) ? textOf(part) : '';
    const start = own ? whole.indexOf(own, at) : -1;
    if (start >= 0) [text, at] = [text + whole.slice(at, start), start + own.length];
  }
  return (text + whole.slice(at)).trim();
}

function linksOf(): Survey['links'] {
  const anchors = [...document.links].filter(
    (link) => /^https?:/.test(link.href) && !link.hasAttribute('download'),
  );
  return anchors.slice(0, MAX_LINKS).map((link) => ({
    url: maskUrl(link.href),
    label: shorten(
      collapse(link.textContent) ||
        (link.ariaLabel ?? link.querySelector('img')?.alt ?? link.title),
      150,
    ),
    // Frameworks turn such a link into a request that changes something.
    isConsequential: link.matches('[data-method], [data-turbo-method], [data-confirm]'),
  }));
}

function itemsOf({ item, title, link, text }: SearchSpec): Survey['items'] {
  return [...document.querySelectorAll(item)].slice(0, MAX_ITEMS).flatMap((row) => {
    const part = (selector: string): Element | null =>
      row.querySelector(selector) ?? (row.matches(selector) ? row : null);
    const url =
      URL.parse(part(link)?.getAttribute('href') ?? 'about:', document.baseURI)?.href ?? '';
    const name = collapse(textOf(part(title)));
    const snippet = text && shorten(collapse(textOf(part(text))), 300);
    return name && /^https?:/.test(url)
      ? [{ url: maskUrl(url), title: name, snippet: snippet || undefined }]
      : [];
  });
}

export function survey(request: ContentArgs<'survey'>): ContentResult<'survey'> {
  const {
    maxChars,
    contentSelectors = [],
    removeSelectors = [],
    withHtml,
    withLinks,
    search,
  } = request;
  const byRule = contentIn(contentSelectors);
  const root =
    byRule ?? contentIn(['article', 'main']) ?? document.body ?? document.documentElement;
  return {
    url: maskUrl(location.href),
    title: collapse(document.title),
    text: textWithout(root, removeSelectors).slice(0, maxChars).toWellFormed(),
    isByRule: byRule !== undefined,
    html: withHtml
      ? cleanCopy(document.documentElement).outerHTML.slice(0, MAX_HTML_CHARS)
      : undefined,
    links: withLinks ? linksOf() : undefined,
    items: search && itemsOf(search),
    signs:
      search &&
      SIGNS.filter(
        (sign) => search[sign] && document.querySelector(search[sign])?.checkVisibility(),
      ),
  };
}
