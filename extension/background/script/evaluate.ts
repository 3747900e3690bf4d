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
  call: ScriptablePage,
): Promise<ScriptOutcome> {
  const { frame } = await chosenPart(call, args);
  const { json, startedAt } = await runScript(call, frame, args);
  const page = { ...call, timeoutMs: undefined };
  const busy = !(await settle(page, startedAt, frame.frameId));
  const reserved = Math.min(RESULT_CHARS, json?.length ?? 0);
  return {
    tab: call.tab.name,
    url: printUrl(frame.url),
    json,
    observation: await observe(page, { busy, acted: true, reserved }),
  };
}
