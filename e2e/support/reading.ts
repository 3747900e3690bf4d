/** The page's lines in a result. */
export function linesOf(text) {
  return /<untrusted-page>\n([^]*)\n<\/untrusted-page>/.exec(text)?.[1].split('\n') ?? [];
}

/** Every result of a reading, following its cursor to the end. */
export async function readPages(agent, args) {
  const pages = [await agent.observe(args)];
  for (;;) {
    const [, cursor] = /cursor "(.+)"\.$/.exec(pages.at(-1)) ?? [];
    if (!cursor) return pages;
    pages.push(await agent.observe({ cursor, maxChars: args.maxChars }));
  }
}

export async function readAll(agent, args) {
  return (await readPages(agent, args)).flatMap(linesOf);
}
