const COLOURS = ['#2f52d9', '#8a8f98', '#b4b8bf', '#5b6068'];
const [LEFT, WIDTH, BAR, GAP] = [240, 440, 11, 14];
const DECADES = 6;

/** Tokens for each measure that every tool has, on a logarithmic axis. */
export function chartOf(allRows, tools) {
  const rows = allRows.filter(({ cells }) => cells.every(Boolean));
  const x = (tokens) => LEFT + (WIDTH * Math.log10(Math.max(1, tokens))) / DECADES;
  const text = (left, top, words) => `<text x="${left.toFixed(0)}" y="${top}">${words}</text>`;
  const bar = (left, top, width, colour) =>
    `<rect x="${left}" y="${top}" width="${width.toFixed(0)}" height="${BAR - 1}" fill="${colour}"/>`;
  const legend = tools.flatMap((name, at) => [
    bar(10 + at * 180, 32, BAR, COLOURS[at]),
    text(26 + at * 180, 41, name),
  ]);
  const step = tools.length * BAR + GAP;
  const bars = rows.flatMap(({ measure, cells }, row) => [
    text(10, 86 + row * step, measure),
    ...cells.flatMap(({ tokens: count }, at) => {
      const top = 60 + row * step + at * BAR;
      return [
        bar(LEFT, top, x(count) - LEFT, COLOURS[at]),
        text(x(count) + 4, top + 9, count.toLocaleString('en')),
      ];
    }),
  ]);
  const size = `width="740" height="${60 + rows.length * step}"`;
  const parts = [
    `<rect ${size} fill="#fff"/>`,
    text(10, 18, 'Tokens for one step (logarithmic; shorter is better)'),
    ...legend,
    ...bars,
  ];
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="11">\n${parts.join('\n')}\n</svg>\n`;
}
