// A table of 1,000 rows, run from the real side panel of a headed Chromium, which stays open.
import { MEBIBYTE } from '../../bridge/protocol/bytes.ts';
import { PANEL_URL } from '../support/chrome.ts';
import { startDisplay } from '../support/display.ts';
import { pairedHome } from '../support/home.ts';
import { RecipePanel } from '../support/recipe-panel.ts';
import { serveShop } from '../support/shop.ts';
import { median } from './figures.ts';

const ROWS = 1000;
const PART = 100;

export async function rows(_tool, { scope }) {
  const [home, display, shop] = await Promise.all([
    pairedHome(scope),
    startDisplay(scope),
    serveShop(scope),
  ]);
  const own = await RecipePanel.start(scope, home, { display });
  await own.add(shop.noteRecipe('Notes'), { title: 'Trial' });
  const titles = Array.from({ length: ROWS }, (_each, at) => `Note ${at + 1}`);
  const [times, heaps] = [[], []];
  shop.onNote = async () => {
    if (times.push(performance.now()) % PART === 0) {
      heaps.push(await own.chrome.heapSizes(PANEL_URL));
    }
  };
  await own.chooseTable('notes.csv', ['title', ...titles].join('\n'));
  await own.press(`Run rows (${ROWS})`);
  await own.view.getByText(`Done · ${ROWS} of ${ROWS} rows`).waitFor({ timeout: 3_600_000 });
  if (String(shop.notes) !== String(titles)) throw new Error('The site has not had each row once.');
  return heaps
    .map(([worker, panel], part) => {
      const sent = times.slice(part * PART, (part + 1) * PART);
      const perRow = Math.round(median(sent.slice(1).map((time, at) => time - sent[at])));
      const megabytes = [worker, panel].map((bytes) => (bytes / MEBIBYTE).toFixed(1)).join(' + ');
      return `Up to row ${(part + 1) * PART}: ${perRow} ms a row, heaps of the worker + the panel ${megabytes} MB`;
    })
    .join('\n');
}
