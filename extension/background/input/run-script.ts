import type { z } from 'zod';
import { BrowserError, hasCode, messageOf } from '../../../bridge/protocol/errors.ts';
import {
  asExpression,
  evaluateArgs,
  MAX_SCRIPT_RESULT_CHARS,
} from '../../../bridge/protocol/scripts.ts';
import { quote, sha256, shorten } from '../../../bridge/protocol/text.ts';
import { assertRunsOn } from '../../../bridge/protocol/userscripts.ts';
import { CONTENT_ENTRY, instanceOf } from '../../messages/content.ts';
import { printUrl } from '../../view/header.ts';
import { DEFAULT_TIMEOUT_MS } from '../access/call.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { World } from '../debugger/worlds.ts';
import { attachDebugger } from '../page/attach.ts';
import { callContent, type Frame } from '../page/frame.ts';
import { pageIsGone } from '../page/obstacles.ts';
import type { ReadablePage, ScriptablePage } from '../page/page.ts';
import { cutTimers, endScripts, noteScript, stopEventOf } from '../tabs/stop-scripts.ts';
import { requestInput } from './request.ts';
import { HELPER_NAMES, type InPageOutcome, runInPage } from './script-in-page.ts';
import { ScriptTerminator } from './script-terminator.ts';

export type Script = z.infer<typeof evaluateArgs>;

/** Frames and contexts have different ids. The content script's own context knows both. */
async function worldOf({ tab, signal }: ReadablePage, frame: Frame): Promise<World> {
  const instance = instanceOf((await frame.ask('focused', {})).handle);
  const { all } = tab.recorder.worlds;
  const probes = all
    .filter(({ origin }) => origin === location.origin)
    .map(async ({ uniqueId, sessionId, frameId }) => {
      const probe = {
        expression: `${CONTENT_ENTRY}('layout', {})`,
        uniqueContextId: uniqueId,
        awaitPromise: true,
      };
      const { result } = await debuggerOf(tab).send('Runtime.evaluate', probe, sessionId);
      const world = all.findLast(
        (each) => each.isDefault && each.frameId === frameId && each.sessionId === sessionId,
      );
      if (!world || !String(result.value).includes(`"${instance}"`)) throw pageIsGone();
      return world;
    });
  const finding = Promise.any(probes).catch(() => Promise.reject(pageIsGone()));
  const world = await tab.activity.whilePageResponds(finding, signal);
  // Only the document that was asked about can answer, so the context is not a later page's.
  await frame.ask('layout', {});
  return world;
}

async function stopScript(
  { session, tab }: ReadablePage,
  terminator: ScriptTerminator,
  reason: BrowserError,
): Promise<BrowserError> {
  if (tab.closed.aborted) return reason.with({ outcomeUnknown: true });
  await Promise.all([cutTimers(tab), terminator.stopIfRunning()]);
  const fate = (await endScripts(session, tab))
    ? `The page in ${tab.name} was unloaded to end the script.`
    : "The page is kept, and the script's own timers and fetch calls were ended. Whatever else it waits for may still come.";
  return new BrowserError(reason.code, `${reason.message} ${fate}`, { outcomeUnknown: true });
}

async function run(
  page: ReadablePage,
  world: World,
  terminator: ScriptTerminator,
  { source, expression }: { source: string; expression: string },
): Promise<InPageOutcome> {
  const { tab, timeoutMs = DEFAULT_TIMEOUT_MS } = page;

  const command = {
    expression,
    uniqueContextId: world.uniqueId,
    awaitPromise: true,
    returnByValue: true,
  };
  const overdue = AbortSignal.timeout(timeoutMs);
  try {
    const noteEnd = noteScript(tab, source);
    const running = debuggerOf(tab).send('Runtime.evaluate', command, world.sessionId);

    running.then(noteEnd, () => undefined);
    const { result, exceptionDetails } = await tab.activity.whilePageResponds(
      running,
      AbortSignal.any([page.signal, overdue]),
      timeoutMs * 2,
    );
    return exceptionDetails
      ? { thrown: result.description ?? exceptionDetails.text }
      : (result.value as InPageOutcome);
  } catch (error) {
    if (hasCode(error, 'DIALOG_OPEN')) throw error;
    if (page.signal.aborted) throw await stopScript(page, terminator, BrowserError.from(error));
    if (!overdue.aborted) {
      const hasLeft = /context|navigated/i.test(messageOf(error));
      throw BrowserError.from(
        hasLeft ? 'The page navigated before the script had finished.' : error,
      ).with({ outcomeUnknown: true });
    }
    const wasRunning = await terminator.stopIfRunning();
    await cutTimers(tab);
    const fate = wasRunning
      ? 'and was stopped. The page is kept'
      : 'while it waited for something. Its timers and requests were ended, and the page is kept';
    throw new BrowserError('DEADLINE', `The script ran out of its ${timeoutMs} ms ${fate}.`, {
      outcomeUnknown: true,
    });
  }
}

function withRefs({ tab }: ReadablePage, json: string): string {
  return json.replace(
    /\{"\$handle":"(\w+:\d+)"/g,
    (_whole, handle: string) => `{"ref":${tab.refs.refOf(handle)}`,
  );
}

/** Returns the script's result as JSON, and the time at which it began. */
export async function runScript(
  page: ScriptablePage,
  frame: Frame,
  script: Script,
): Promise<{ json?: string; startedAt: number }> {
  const { source, form, inputs = {}, isUserscript } = script;
  const name = isUserscript ? assertRunsOn(source, frame.url, printUrl(frame.url)).name : undefined;
  const hash = await sha256(source);
  const input = await requestInput(page, {
    kind: 'script',
    frame,
    source,
    hash,
    name,
    inputs: script.inputs,
  });
  await attachDebugger(page);
  const world = await worldOf(page, frame);
  const channel = crypto.randomUUID();
  await callContent(frame, 'script', 'serveHelpers', {
    channel,
    handles: source.includes('__') ? page.tab.refs.handles() : undefined,
  });

  frame.assertGranted('script');

  const startedAt = Date.now();
  const body = form === 'expression' ? `return (${asExpression(source)}\n);` : `{${source}\n}`;
  const rest = [channel, inputs, MAX_SCRIPT_RESULT_CHARS, stopEventOf(page.tab)].map((each) =>
    JSON.stringify(each),
  );
  const expression = `(${runInPage.toString()})(async function (${HELPER_NAMES.join()}) {${body}}, ${rest.join()})`;
  const terminator = new ScriptTerminator(debuggerOf(page.tab), world.sessionId);
  const armed = page.tab.activity.whilePageResponds(terminator.arm(), page.signal);
  const { json, thrown, isTooLarge } = await armed
    .then(() => run(page, world, terminator, { source, expression }))
    .finally(() => {
      terminator.remove();
      input.endScript();
      callContent(frame, 'read', 'stopHelpers', {}).catch(() => undefined);
    });
  frame.assertGranted('script');
  if (thrown !== undefined) {
    throw new BrowserError('ACTION_FAILED', `The script threw ${quote(shorten(thrown, 2000))}.`, {
      hint: 'Correct it. What it did before it threw is not undone.',
    });
  }
  if (isTooLarge) {
    throw new BrowserError(
      'LIMIT_EXCEEDED',
      `The script ran, and its result is over ${MAX_SCRIPT_RESULT_CHARS} characters.`,
      { hint: 'Return less at a time.' },
    );
  }
  return { json: json && withRefs(page, json), startedAt };
}
