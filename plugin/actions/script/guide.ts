import type { Builtin } from '../../../bridge/protocol/scripts.ts';

export const SCRIPT_GUIDE = `Give an expression, or the body of an async function with a return. It runs in the page, signed in, so fetch works. Elements in the result come back with refs. An element argument may be an element, a ref or a CSS selector.
__data(type?): JSON-LD, microdata and meta tags, or only the items of a type such as "Product"
__records(element?): the repeated items around or in the element as rows, or else the page's main list
__find(regex, tag?, scope?): up to 20 elements whose own text or attributes match
__skeleton(element?, depth = 4): an outline of tags and classes, to write selectors from
__q(ref), __get(ref): the element of a ref
__clickable(element): the controls in it, or nearest to it`;

export const BUILTIN_SUMMARIES: Record<Builtin, string> = {
  'article-clean': "The page's main text as Markdown, without what surrounds it.",
  links: 'Each link, with its text and URL.',
  jsonld: "The page's JSON-LD items.",
  forms: 'Each form with its fields, and none of their values.',
  records: 'The repeated items of a list, as rows. With a ref, the list around or in it.',
  tables: 'Each table as rows, by its headers.',
};
