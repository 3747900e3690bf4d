import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import type { ScriptOutcome } from '../../../bridge/protocol/scripts.ts';
import { printUrl } from '../../view/header.ts';
import { runScript } from '../input/run-script.ts';
import { observe } from '../observe/observe.ts';
import type { ScriptablePage } from '../page/page.ts';
import { settle } from '../page/settle.ts';
import { chosenPart } from './extract.ts';

/** What the plugin may print of the result before the page. */
const RESULT_CHARS = 4000;

export async function evaluate(
  args: OperationArgs<'page.evaluate'>,
  page: ScriptablePage,
): Promise<ScriptOutcome> {
  const { frame } = await chosenPart(page, args);
  const { json, startedAt } = await runScript(page, frame, args);
  const afterScript = { ...page, timeoutMs: undefined };
  const busy = !(await settle(afterScript, startedAt, frame.frameId));
  const reserved = Math.min(RESULT_CHARS, json?.length ?? 0);
  return {
    tab: page.tab.name,
    url: printUrl(frame.url),
    json,
    observation: await observe(afterScript, { busy, acted: true, reserved }),
  };
}
