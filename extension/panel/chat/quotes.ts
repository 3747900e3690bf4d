// How a citation is written, and how a page is opened at its words.

const QUOTED = /^\s*["“„«「『‘](.+)["”“»」』’][.,;。，]?\s*$/su;
const MAX_PASSAGES = 10;
const SPACE_IN_CHINESE = /(?<=[\p{sc=Han}，。、；：]) (?=[\p{sc=Han}，。、；：])/gu;

/** A link is a citation if its text is in quotation marks, which may stand just outside it. */
export function quoteIn(text: string, before = '', after = ''): string | undefined {
  const [, quote] =
    QUOTED.exec(text) ?? QUOTED.exec(before.slice(-1) + text + after.slice(0, 1)) ?? [];
  return quote?.trim() || undefined;
}

export function withoutHighlight(url: string): string {
  return url.replace(/(#.*?):~:.*/s, '$1').replace(/#$/, '');
}

/** Chrome highlights each text that it finds. A view sets a link apart by spaces that the page may not have. */
export function withHighlight(url: string, lines: string[]): string {
  const texts = lines
    .slice(0, MAX_PASSAGES)
    .flatMap((line) => [
      line,
      line.replace(/ (?=[,.;:!?)])|(?<=\() /g, '').replace(SPACE_IN_CHINESE, ''),
    ]);
  const directives = [...new Set(texts)].map(
    (text) => `text=${encodeURIComponent(text.toWellFormed()).replaceAll('-', '%2D')}`,
  );
  const page = withoutHighlight(url);
  return `${page}${page.includes('#') ? '' : '#'}:~:${directives.join('&')}`;
}
