// What a page says about itself to machines.
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import { isField } from '../dom/roles.ts';

const DESCRIPTIVE_META =
  /^(description|keywords|author|(og|twitter|article|product|book|dc|citation)[:._])/i;
const MAX_ITEM_DEPTH = 20;

type Item = Record<string, unknown>;

export function jsonLd(): unknown[] {
  return [...document.querySelectorAll('script[type="application/ld+json" i]')].flatMap(
    (script) => {
      try {
        const parsed = [JSON.parse(script.textContent) as Item | Item[] | null].flat();
        return parsed.flatMap((item) => item?.['@graph'] ?? item);
      } catch (error) {
        return [{ error: `This block is not valid JSON: ${String(error)}` }];
      }
    },
  );
}

function itemOf(scope: Element, depth = 0): Item {
  const properties = [...scope.querySelectorAll('[itemprop]')].filter(
    (element) => element.parentElement?.closest('[itemscope]') === scope && !isField(element),
  );
  const valueOf = (element: Element): unknown => {
    if (element.hasAttribute('itemscope') && depth < MAX_ITEM_DEPTH) {
      return itemOf(element, depth + 1);
    }
    const { href, src } = element as Partial<HTMLAnchorElement & HTMLImageElement>;
    const address = [href, src].find((each) => typeof each === 'string' && each !== '');
    return (
      element.getAttribute('content') ??
      element.getAttribute('datetime') ??
      (address ? maskUrl(address) : collapse(element.textContent))
    );
  };
  const entries = [
    ...Map.groupBy(properties, (element) => element.getAttribute('itemprop') ?? ''),
  ].map(([name, all]): [string, unknown] => [
    name,
    all.length === 1 ? all.map(valueOf)[0] : all.map(valueOf),
  ]);
  return {
    '@type': scope.getAttribute('itemtype')?.split('/').at(-1),
    ...Object.fromEntries(entries),
  };
}

/** With a type, such as "Product", only the items of that type. */
export function pageData(type?: string): unknown {
  const microdata = [...document.querySelectorAll('[itemscope]:not([itemprop])')].map((scope) =>
    itemOf(scope),
  );
  const tags = [...document.querySelectorAll('meta')].map((tag): [string, string] => [
    tag.name || (tag.getAttribute('property') ?? ''),
    tag.content,
  ]);
  const all = {
    jsonld: jsonLd(),
    microdata,
    meta: Object.fromEntries(tags.filter(([name]) => DESCRIPTIVE_META.test(name))),
  };
  if (type === undefined) return all;
  const wanted = type.toLowerCase().replace('-', '');
  if (Object.hasOwn(all, wanted)) return all[wanted as keyof typeof all];
  return [...all.jsonld, ...microdata].filter((item) =>
    [(item as Item | null)?.['@type']].flat().some((each) => String(each).toLowerCase() === wanted),
  );
}
