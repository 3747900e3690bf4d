import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import { describe, resolveRoot } from '../dom/handles.ts';
import { nameOf } from '../dom/names.ts';
import { isField, roleOf, TABLES } from '../dom/roles.ts';
import { closest } from '../dom/tree.ts';
import { elementsUnder, isVisible } from '../dom/visibility.ts';
import { jsonLd } from './page-data.ts';
import { recordsOf } from './records.ts';
import { readTable } from './tables.ts';

function shownUnder(root: Element, selector: string): Element[] {
  return [...new Set([root, ...elementsUnder(root)])].filter(
    (element) => element.matches(selector) && isVisible(element),
  );
}

function linksOf(root: Element): unknown[] {
  const links = shownUnder(root, 'a[href]').filter((link) => link instanceof HTMLAnchorElement);
  return links
    .filter(({ href }) => /^(https?|mailto|tel):/.test(href))
    .map((link) => ({ text: nameOf(link, 'link'), url: maskUrl(link.href) }));
}

/** Their shape, and none of their values. */
function formsOf(root: Element): unknown[] {
  const fields = shownUnder(root, 'input, select, textarea').filter(isField);
  const attribute = (form: HTMLFormElement | null, name: string): string =>
    (form && Element.prototype.getAttribute.call(form, name)) ?? '';
  return [...Map.groupBy(fields, ({ form }) => form)].map(([form, own]) => ({
    action: form && maskUrl(URL.parse(attribute(form, 'action'), document.baseURI)?.href ?? ''),
    method: form && (attribute(form, 'method').toLowerCase() || 'get'),
    fields: own.map((field) => ({
      label: nameOf(field, roleOf(field)),
      name: field.name,
      type: field.type,
      required: field.required || undefined,
      options:
        field instanceof HTMLSelectElement
          ? [...field.options].map(({ label }) => label)
          : undefined,
    })),
  }));
}

export function extract({
  scriptId,
  root: handle,
}: ContentArgs<'extract'>): ContentResult<'extract'> {
  const root = resolveRoot(handle);
  if (!root) return { obstacle: 'stale' };
  const readers = {
    links: () => linksOf(root),
    jsonld: jsonLd,
    forms: () => formsOf(root),
    records: () => recordsOf(handle === undefined ? undefined : root),
    tables: () =>
      shownUnder(closest(root, TABLES) ?? root, TABLES).map((table) => readTable(table)),
  };
  return { json: JSON.stringify(readers[scriptId]()) };
}

/** The innermost element that holds most of the page's prose. */
export function articleRoot(): ContentResult<'articleRoot'> {
  const weights = new Map<Element, number>();
  for (const paragraph of shownUnder(document.documentElement, 'p, pre, blockquote, h1')) {
    if (paragraph.closest('nav, footer, aside, [role=navigation], [role=complementary]')) continue;
    for (let holder = paragraph.parentElement; holder; holder = holder.parentElement) {
      weights.set(holder, (weights.get(holder) ?? 0) + paragraph.textContent.length);
    }
  }
  const enough = (weights.get(document.documentElement) ?? 0) * 0.7;
  const [innermost] = [...weights].find(([, weight]) => weight >= enough) ?? [];
  return innermost ? describe(innermost.closest('article') ?? innermost).handle : null;
}
