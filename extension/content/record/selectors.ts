// Selectors that are likely to mean the same element on a later visit.
import { maskUrl } from '../../../bridge/protocol/secrets.ts';
import { GENERATED_ID } from '../locate/unique-locators.ts';

const NAMING_ATTRIBUTES = ['name', 'aria-label', 'placeholder', 'title', 'itemprop', 'rel'];
const MAX_VALUE_CHARS = 80;
/** What a page adds and takes away as it is used. */
const STATE =
  /(^|[-_])(active|selected|current|open(ed)?|closed|focus(ed)?|hover(ed)?|checked|disabled|enabled|visible|hidden|show(n|ing)?|expanded|collapsed|loading|dirty|pristine|touched|(in)?valid|error|odd|even|first|last|unread|read|empty|filled|highlight(ed)?|is|has|mod)($|[-_])/i;
/** What a build makes anew, or what says only how a thing looks. */
const MADE_UP =
  /\d|[:[/]|^(css|sc|jss|svelte|ng|tw|_)[-_]|__\w{5}$|^(flex|grid|block|row|col|[mp][trblxy]?|[wh]|text|bg|font|gap|items|justify)(-|$)/;

export const quoted = (value: string): string =>
  `"${value.replace(/["\\]/g, '\\$&').replace(/\n/g, '\\a ')}"`;

export const tagOf = ({ localName }: Element): string => CSS.escape(localName);

export function classesOf({ classList }: Element): string[] {
  return [...classList]
    .filter((name) => !STATE.test(name) && !MADE_UP.test(name))
    .map((name) => `.${CSS.escape(name)}`);
}

function byAttributes(element: Element): string[] {
  const data = element
    .getAttributeNames()
    .filter((name) => name.startsWith('data-') && !/state|value|status/.test(name));
  return [...NAMING_ATTRIBUTES, ...data].flatMap((name) => {
    const value = element.getAttribute(name) ?? '';
    const isLasting =
      value !== '' && value.length < MAX_VALUE_CHARS && !/\d{2}|^(true|false)$/.test(value);
    return isLasting && maskUrl(value) === value
      ? `${tagOf(element)}[${CSS.escape(name)}=${quoted(value)}]`
      : [];
  });
}

/** The likeliest to last come first. None is made of the element's text or its place. */
export function selectorsOf(element: Element): string[] {
  const [tag, classes, { id }] = [tagOf(element), classesOf(element), element];
  const { type, name, value } = element as Partial<HTMLInputElement>;
  const isOneOfMany =
    /^(radio|checkbox)$/.test(type ?? '') && name && value && element.hasAttribute('value');
  return [
    ...(id && !GENERATED_ID.test(id) && !/\d/.test(id) ? [`#${CSS.escape(id)}`] : []),
    ...byAttributes(element),
    ...(isOneOfMany ? [`${tag}[name=${quoted(name)}][value=${quoted(value)}]`] : []),
    ...classes.map((each) => tag + each),
    ...(classes.length > 1 ? [tag + classes.join('')] : []),
    ...(element.hasAttribute('type')
      ? [`${tag}[type=${quoted(element.getAttribute('type') ?? '')}]`]
      : []),
  ];
}

function stepTo(element: Element): string {
  const alike = [...(element.parentNode?.children ?? [])].filter(
    ({ localName }) => localName === element.localName,
  );
  return alike.length > 1
    ? `${tagOf(element)}:nth-of-type(${alike.indexOf(element) + 1})`
    : tagOf(element);
}

/** From an ancestor, by each child's place. */
export function pathFrom(ancestor: Element, element: Element): string {
  const parent = element.parentElement;
  return parent && parent !== ancestor
    ? `${pathFrom(ancestor, parent)} > ${stepTo(element)}`
    : stepTo(element);
}

/** One that matches it alone in its own tree. It falls back on places only as far up as it must. */
export function uniqueSelectorOf(element: Element): string {
  const root = element.getRootNode() as ParentNode;
  const isUnique = (css: string): boolean => root.querySelectorAll(css).length === 1;
  const own = [...selectorsOf(element), tagOf(element)];
  const parent = element.parentElement;
  const simple = own.find(isUnique);
  if (simple ?? !parent) return simple ?? stepTo(element);
  const above = uniqueSelectorOf(parent);
  return own.map((css) => `${above} > ${css}`).find(isUnique) ?? `${above} > ${stepTo(element)}`;
}
