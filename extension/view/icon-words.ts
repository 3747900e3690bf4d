// What the ids, classes and file names of an icon say that it is for.

const ICON_CLASS =
  /(?:^|-)(?:fa[srb]?|bi|mdi|icon|glyphicon|octicon|lucide|ti|ri|ph|codicon|feather)-([a-z][a-z-]*)$/;
const MODIFIER =
  /^(solid|regular|fw|lg|sm|xs|md|xl|button|btn|only|wrapper|container|holder|space|background|small|large|white|spin|pull|flip|rotate|stack)(-|$)/;
const FILLER =
  /^(a|ui|js|el|ng|jp|mat|mui|ant|v|x|btn|button|link|icon|ico|img|image|svg|glyph|item|widget|control|ctrl|tool|wrap(per)?|container|inner|outer|root|base|box|only|small|medium|large|xs|sm|md|lg|xl|default|primary|secondary|light|dark|is|has|mod|state|active|selected|disabled|enabled|hover(ed)?|focus(ed)?|visible|hidden|clickable|pointer|fa[srb]?|fw|png|gif|jpe?g|webp)$/;
/** Classes that say how it looks, and those that a build has made up. */
const STYLING =
  /[:[/]|^(-?[mp][trblxyse]?|[wh]|(min|max)-[wh]|d|z|bg|text|font|flex|grid|gap|col|row|items|justify|self|align|float|pull|border|rounded|shadow|ring|outline|cursor|opacity|overflow|transition|duration|size|shrink|grow|inline|block|absolute|relative|fixed|(top|left|right|bottom|inset)(?=-)|group|peer|select-none|ui-corner|css|sc|jsx|svelte|ng)(-|$)/;

const COMMAND =
  /^(row|col|text)-(add|delete|remove|edit|insert|copy|bold|italic)$|^align-(left|right)$/;

/** The icon that a font's or a library's class stands for. */
export function iconIn(classes: Iterable<string>): string | undefined {
  for (const name of classes) {
    const icon = ICON_CLASS.exec(name)?.[1];
    if (icon && !MODIFIER.test(icon)) return icon;
  }
  return undefined;
}

/** The words of an identifier that tell something. */
export function tellingWords(identifier: string): string[] {
  if (STYLING.test(identifier) && !COMMAND.test(identifier)) return [];
  return identifier
    .split(/[^A-Za-z\d]+/)
    .filter((piece) => !/\d.*[A-Za-z]|[a-z][A-Z]{2,}[a-z]/.test(piece))
    .flatMap((piece) => piece.split(/(?<=[a-z])(?=[A-Z])|\d+/))
    .map((word) => word.toLowerCase())
    .filter(
      (word) => word.length > 1 && /[aeiouy]|^(pdf|csv|xls)/.test(word) && !FILLER.test(word),
    );
}

/** Of an element's classes, the one that tells most. The particular one usually comes last. */
export function mostTelling(identifiers: Iterable<string>): string {
  const all = [...identifiers].map(tellingWords);
  return all.reduce((best, words) => (words.length >= best.length ? words : best), []).join('-');
}
