// Finds, from a document's own styles, the elements that may be drawn away from their place in the flow.
import { selectByMarkup } from '../dom/markup-cache.ts';

const PULLS = /(^|; )margin[\w-]*: [^;]*(?<![\w-])-[\d.]/;
const PLACES = new RegExp(
  `(^|; )(${[
    'position: (?!static|relative)',
    '(transform|translate|rotate|scale|float|offset|offset-path): (?!none)',
    '(top|left|right|bottom|inset[\\w-]*): (?!(auto|0px);)',
    'display: table-(header|footer|caption)',
    'order: ',
    'all: (?!unset|initial|revert)',
  ].join('|')})`,
);
const PLACED_BY_BROWSER = [
  'dialog',
  'thead',
  'tfoot',
  'caption',
  '[popover]',
  '[transform]',
  'img[align]',
  'table[align]',
];
/** Reading a rule takes about as long as passing over this many elements whose styles are known. */
const ELEMENTS_PER_RULE = 4;

/** One that `pulls` has a negative margin, and so moves what follows it too. */
export type Placing = 'places' | 'pulls';

function placingOf({ cssText }: CSSStyleDeclaration): Placing | undefined {
  if (PULLS.test(cssText)) return 'pulls';
  return PLACES.test(cssText) ? 'places' : undefined;
}

/** Strings and escapes may hold an `&` too. */
function unnested(selector: string, outer: string): string {
  return selector.replace(/"(?:[^"\\]|\\.)*"|\\.|&/g, (part) =>
    part === '&' ? `:is(${outer})` : part,
  );
}

/** A rule counts whatever its `@media` or `@container` says. Undefined if the rules do not tell all. */
function placingSelectors(maxRules: number): [string, Placing][] | undefined {
  const sheets = [...document.styleSheets, ...document.adoptedStyleSheets];
  const pending: { rules: CSSRuleList; outer?: string }[] = [];
  const found: [string, Placing][] = [];
  let room = maxRules;
  const add = (rules: CSSRuleList, outer?: string): void => {
    room -= rules.length;
    if (rules.length > 0) pending.push({ rules, outer });
  };
  for (const sheet of sheets) add(sheet.cssRules);
  for (let next = pending.pop(); next && room >= 0; next = pending.pop()) {
    const { rules, outer } = next;
    for (const rule of rules) {
      if (rule instanceof CSSScopeRule) return undefined;
      if (rule instanceof CSSImportRule && rule.styleSheet) add(rule.styleSheet.cssRules);
      const own = rule instanceof CSSStyleRule ? rule.selectorText : undefined;
      const selector = own && outer ? unnested(own, outer) : (own ?? outer);
      const { style, cssRules } = rule as Partial<CSSStyleRule>;
      const placing = style && placingOf(style);
      if (selector && placing) found.push([selector, placing]);
      if (cssRules && !(rule instanceof CSSKeyframesRule)) add(cssRules, selector);
    }
  }
  return room >= 0 ? found : undefined;
}

/** Chrome answers for a single selector without visiting most elements, but not for a list. */
function partsOf(selector: string): string[] {
  return /[(["\\]/.test(selector) ? [selector] : selector.split(',');
}

/**
 * It leaves out shadow trees. Undefined where reading each element's style is quicker, or is the
 * only way, as with a style sheet from another site.
 */
export function placedElements(elementCount: number): Map<Element, Placing> | undefined {
  const placed = new Map<Element, Placing>();
  const note = (element: Element, placing: Placing | undefined): void => {
    if (placing && placed.get(element) !== 'pulls') placed.set(element, placing);
  };
  try {
    const selectors = placingSelectors(elementCount / ELEMENTS_PER_RULE);
    if (!selectors) return undefined;
    for (const [selector, placing] of selectors) {
      for (const part of partsOf(selector)) {
        for (const element of document.querySelectorAll(part)) note(element, placing);
      }
    }
  } catch (error) {
    if (error instanceof DOMException) return undefined;
    throw error;
  }
  for (const element of selectByMarkup(document, '[style]')) {
    const { style } = element as Partial<HTMLElement>;
    note(element, style && placingOf(style));
  }
  for (const selector of PLACED_BY_BROWSER) {
    for (const element of selectByMarkup(document, selector)) note(element, 'places');
  }
  return placed;
}
