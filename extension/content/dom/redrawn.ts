// A framework often throws a part of the page away, and draws it again just as it was.
import { sliceOf } from './bisect.ts';
import { fromMarkup, selectByMarkup } from './markup-cache.ts';
import { MAIN_HEADINGS } from './selectors.ts';

const MAX_REMEMBERED = 3000;
const MAX_HEADINGS = 30;
const PASSING = /^(class|style|disabled|tabindex|aria-.*)$/;
/** A flag names no record, and React numbers its ids anew. */
const SAYS_NOTHING = /^([:«_]r|(true|false)$)/;

/** The elements of the latest view and their ancestors, each with the parent that it had. It keeps what has been removed since. */
let places = new Map<Element, { parent: Element; siblings: number; words?: string }>();
let address = '';
let replacements = new Map<Element, Element | undefined>();

/** An application may show another record under the same address, and say so in a heading. */
function addressNow(): string {
  const headings = sliceOf(selectByMarkup(document, MAIN_HEADINGS), 0, MAX_HEADINGS);
  return [location.href, ...headings.map(({ textContent }) => textContent)].join();
}

export function forgetPlaces(): void {
  places = new Map();
  replacements = new Map();
  address = addressNow();
}

export function notePlace(element: Element): void {
  for (
    let each = element;
    each.parentElement && !places.has(each) && places.size < MAX_REMEMBERED;
    each = each.parentElement
  ) {
    const parent = each.parentElement;
    places.set(each, {
      parent,
      siblings: fromMarkup(parent, 'child count', () => parent.childElementCount),
      words: each.localName === 'button' ? each.textContent : undefined,
    });
  }
}

export function removedElements(): Element[] {
  return [...places.keys()].filter(({ isConnected }) => !isConnected);
}

/** A button may have said something else just before it went, so what was seen counts. */
const wordsOf = (part: Element): string => places.get(part)?.words ?? part.textContent;

/** Its words, its fields' values, and each attribute that could say which record it is for. */
function contentOf(part: Element): string {
  const held = [part, ...part.querySelectorAll('*')].map((each) => [
    Reflect.get(each, 'value') as unknown,
    [...each.attributes].flatMap(({ name, value }) =>
      PASSING.test(name) || SAYS_NOTHING.test(value) ? [] : value,
    ),
  ]);
  return JSON.stringify([part.localName, wordsOf(part), held]);
}

/** The one new child of its parent that has the same content. */
function replacementOf(removed: Element, parent: Element): Element | undefined {
  const content = contentOf(removed);
  const alike = [...parent.children].filter(
    (child) =>
      !places.has(child) &&
      child.localName === removed.localName &&
      wordsOf(child) === wordsOf(removed),
  );
  const [only, ...others] = alike;
  return only && others.length === 0 && contentOf(only) === content ? only : undefined;
}

/** The element that stands in its place, if all that was removed with it has come back the same. */
export function successorOf(element: Element): Element | undefined {
  const path: number[] = [];
  let top = element;
  for (; top.parentElement; top = top.parentElement) {
    path.unshift([...top.parentElement.children].indexOf(top));
  }
  const { parent, siblings } = places.get(top) ?? {};
  // With one of two equal rows gone, the other must not pass for it.
  if (!parent?.isConnected || parent.childElementCount !== siblings || address !== addressNow()) {
    return undefined;
  }
  if (!replacements.get(top)?.isConnected) replacements.set(top, replacementOf(top, parent));
  return path.reduce<Element | undefined>((each, at) => each?.children[at], replacements.get(top));
}
