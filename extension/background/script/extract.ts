import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import { MAX_SCRIPT_RESULT_CHARS, type ScriptOutcome } from '../../../bridge/protocol/scripts.ts';
import { isObstacle } from '../../messages/content.ts';
import { printUrl } from '../../view/header.ts';
import { layout } from '../../view/layout.ts';
import { printSections } from '../../view/readings.ts';
import { stitch } from '../observe/stitch.ts';
import type { ReadablePage } from '../page/page.ts';
import { frameAt, insideOf, type PagePart, staleRef } from '../page/targets.ts';

type Args = OperationArgs<'page.extract'>;

export async function chosenPart(
  page: ReadablePage,
  { ref, framePath }: Pick<Args, 'ref' | 'framePath'>,
): Promise<PagePart> {
  if (ref !== undefined || !framePath) return insideOf(page, { ref });
  const frame = await frameAt(page, framePath);
  if (frame) return { frame };
  throw new BrowserError(
    'LOCATOR_NOT_FOUND',
    `No granted frame is at ${JSON.stringify(framePath)}.`,
  );
}

async function article(
  page: ReadablePage,
  { frame, handle }: PagePart,
): Promise<{ json: string } | undefined> {
  const root = handle ?? (await frame.ask('articleRoot', {})) ?? undefined;
  const stitched = await stitch(page, frame, { scope: 'page', root });
  if (!stitched) return undefined;
  const text = printSections(layout(stitched.nodes), ['content'], page.tab.refs.refOf).join('\n');
  return { json: JSON.stringify({ title: stitched.title, text }) };
}

/** Our own code in our own world, so reading is all that it needs. */
export async function extract(
  { scriptId, ...where }: Args,
  page: ReadablePage,
): Promise<ScriptOutcome> {
  const part = await chosenPart(page, where);
  const found = await (scriptId === 'article-clean'
    ? article(page, part)
    : part.frame.ask('extract', { scriptId, root: part.handle }));
  if (!found || isObstacle(found)) throw staleRef(where.ref ?? 0);
  if (found.json.length > MAX_SCRIPT_RESULT_CHARS) {
    throw new BrowserError(
      'LIMIT_EXCEEDED',
      `That is over ${MAX_SCRIPT_RESULT_CHARS} characters.`,
      { hint: 'Give the ref of one part of the page.' },
    );
  }
  return { tab: page.tab.name, url: printUrl(part.frame.url), json: found.json };
}
