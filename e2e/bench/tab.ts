// What the benchmark does to a tool's tab, with no help from the tool.
import { goTo } from '../support/apps.ts';
import { inTurn } from './pacing.ts';

export const load = ({ chrome }, url) => inTurn(() => goTo(chrome, 'http', url));

export async function expectInPage({ chrome }, expression, wanted) {
  const found = await inTurn(() => chrome.inPage('http', expression));
  if (found !== wanted) throw new Error(`${expression} is ${found}, not ${wanted}.`);
}

/** A heavy page left open would take the processor from the other tools. */
export const clear = (tool, { site }) =>
  tool.reset ? inTurn(tool.reset) : load(tool, site.origin);
