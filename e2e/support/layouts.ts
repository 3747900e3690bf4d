// Long pages with pinned, shifted and hidden parts, each made from a seed.

export const LISTS = {
  blocks: '',
  table: '',
  lines: '',
  stack: 'display: flex; flex-direction: column',
  reversed: 'display: flex; flex-direction: column-reverse',
  wrapped: 'display: flex; flex-wrap: wrap; gap: 20px 300px',
  grid: 'display: grid; grid-template-columns: 1fr 1fr',
  columns: 'columns: 3',
  overturned: 'transform: scaleY(-1)',
  pane: 'height: 90vh; overflow: auto',
};

export const PLACING_CSS = `.by-link { position: fixed; top: 30px; left: 500px }`;

/** It runs in the page, and tells which marks Chrome itself finds on screen, wholly and in part. */
function layOut(seed, kind, listStyle, rowCount) {
  let state = seed;
  const random = (below) => (state = (state * 48_271) % 2_147_483_647) % below;
  const marks = [];
  const make = (tag, parent, style = '') => {
    const element = parent.appendChild(document.createElement(tag));
    if (style) element.style.cssText = style;
    return element;
  };
  const mark = (parent) => {
    const word = make('b', parent);
    word.textContent = `m${marks.push(word)}x `;
  };
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets = [sheet];
  const list = make(kind === 'table' ? 'table' : 'div', document.body, listStyle);
  const rows = Array.from({ length: rowCount }, () => {
    const row = make({ table: 'tr', lines: 'span' }[kind] ?? 'div', list);
    mark(make(kind === 'table' ? 'td' : 'span', row));
    if (kind === 'lines') row.append('and some more words that fill the line '.repeat(3));
    return row;
  });
  const anyRow = () => rows[random(rowCount)];
  const hiddenFrom = random(rowCount);
  for (const row of rows.slice(hiddenFrom, hiddenFrom + random(300))) {
    row.style.display = random(2) || kind === 'table' ? 'none' : 'contents';
  }
  anyRow().style.order = String(random(3) - 1);
  anyRow().style.cssText = 'position: sticky; top: 0';

  const part = (tag = 'div', style = '') => make(tag, anyRow().firstChild, style);
  const spot = () => `top: ${random(500)}px; left: ${300 + random(600)}px`;
  const pinned = () => `position: fixed; pointer-events: none; ${spot()}`;
  const byRule = (rule) => {
    const element = part();
    element.className = `p${marks.length}`;
    sheet.insertRule(rule(`.${element.className}`));
    mark(element);
  };
  mark(part('div', pinned()));
  byRule((name) => `${name} { ${pinned()} }`);
  byRule((name) => `@media (min-width: 1px) { body { & ${name} { ${pinned()} } } }`);
  byRule((name) => `${name} { --how: fixed; position: var(--how); ${spot()} }`);
  mark(Object.assign(part(), { className: 'by-link' }));
  mark(make('div', part().attachShadow({ mode: 'open' }), pinned()));
  mark(make('div', part('x-toast').attachShadow({ mode: 'closed' }), pinned()));
  mark(make('div', part('div', `${pinned()}; height: 0`)));
  const popover = Object.assign(part(), { popover: 'manual' });
  mark(popover);
  popover.showPopover();
  const shifted = ['translate', 'relative', 'animated'].map((way) => [way, part()]);
  for (const [, element] of shifted) mark(element);

  const scroller = kind === 'pane' ? list : document.scrollingElement;
  scroller.scrollTop = [0, random(scroller.scrollHeight), random(scroller.scrollHeight), 1e7][
    random(4)
  ];
  for (const [way, element] of shifted) {
    const by = `${100 + random(300) - element.getBoundingClientRect().top}px`;
    if (way === 'translate') element.style.translate = `0 ${by}`;
    if (way === 'relative') element.style.cssText = `position: relative; top: ${by}`;
    if (way === 'animated') element.animate({ translate: `0 ${by}` }, { fill: 'forwards' });
  }
  const observer = new IntersectionObserver((entries) => {
    observer.disconnect();
    const words = (least) =>
      entries
        .filter(({ intersectionRatio }) => intersectionRatio > least)
        .map(({ target }) => target.textContent.trim());
    window.tell(JSON.stringify({ whole: words(0.99), touched: words(0) }));
  });
  for (const word of marks) observer.observe(word);
}

/** `sheet` is the address of `PLACING_CSS`. */
export function layoutPage(seed, kind, rowCount, sheet) {
  const args = JSON.stringify([seed, kind, LISTS[kind], rowCount]);
  return `<style>@import "${sheet}"; [popover] { background: none }</style><body>
    <script>onload = () => (${layOut})(...${args})</script>`;
}
