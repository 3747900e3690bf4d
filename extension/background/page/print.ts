import { debuggerOf } from '../debugger/tab-debugger.ts';
import { attachDebugger } from './attach.ts';
import { masked } from './mask.ts';
import type { ActablePage } from './page.ts';

const PRINT_LIMIT_MS = 60_000;

/** The page as a PDF in base64, with no secret field and no ungranted frame in it. */
export async function printToPdf(page: ActablePage): Promise<string> {
  const { tab, signal } = page;
  await attachDebugger(page);
  // Tags would describe what is masked.
  const options = { printBackground: true, preferCSSPageSize: true, generateTaggedPDF: false };
  const { data } = await masked(page, () =>
    tab.activity.whilePageResponds(
      debuggerOf(tab).send('Page.printToPDF', options),
      signal,
      PRINT_LIMIT_MS,
    ),
  );
  return data;
}
