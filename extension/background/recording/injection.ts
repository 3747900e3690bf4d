// Puts the recorder into a tab's frames, and talks to it.
import browser from 'webextension-polyfill';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import script from '../../content/record/index.ts?iife';
import {
  PAGE_EVENT,
  type Pointing,
  type Recorder,
  RECORDER_ENTRY,
} from '../../messages/recording.ts';
import { hookPage } from './page-hooks.ts';

/** A frame that hangs, or shows a dialog, must not hold up the others. */
const ANSWER_WITHIN_MS = 1500;

type Target = browser.Scripting.InjectionTarget;

/** Runs in the recorder's world, so it may use nothing from this module. */
function invoke(name: string, method: keyof Recorder, argument: never): unknown {
  return (Object.getOwnPropertyDescriptor(globalThis, name)?.value as Recorder | undefined)?.[
    method
  ](argument);
}

async function run(
  target: Target,
  injection: Omit<browser.Scripting.ScriptInjection, 'target'>,
): Promise<unknown> {
  const running = browser.scripting
    .executeScript({ target, injectImmediately: true, ...injection })
    .catch(() => undefined);
  return (await Promise.race([running, sleep(ANSWER_WITHIN_MS)]))?.[0]?.result;
}

const ask = (target: Target, method: keyof Recorder, argument: unknown = null): Promise<unknown> =>
  run(target, { func: invoke, args: [RECORDER_ENTRY, method, argument] });

const hook = (target: Target, isOn: boolean): Promise<unknown> =>
  run(target, { func: hookPage, args: [PAGE_EVENT, isOn], world: 'MAIN' });

/** The panel may be shut, and a recording must never go on unseen. */
const setBadge = ({ tabId }: Target, text: string | null): Promise<void> =>
  browser.action.setBadgeText({ tabId, text }).catch(() => undefined);

/** `pointing` is read at the last moment, since it may have ended meanwhile. */
export async function startIn(target: Target, pointing: () => Pointing | undefined): Promise<void> {
  await Promise.all([run(target, { files: [script] }), hook(target, true), setBadge(target, '●')]);
  await ask(target, 'start', pointing());
}

export async function stopIn(target: Target): Promise<void> {
  await Promise.all([ask(target, 'stop'), hook(target, false), setBadge(target, null)]);
}

/** Undefined unless each frame on the way has a selector that will last. */
export async function framePathOf(
  tabId: number,
  frameId: number,
  place: number | undefined,
): Promise<string[] | undefined> {
  const { parentFrameId = -1 } = (await browser.webNavigation.getFrame({ tabId, frameId })) ?? {};
  // A frame tells its own place only, so a deeper one is looked for in every frame.
  if (parentFrameId !== 0 || place === undefined) return undefined;
  const css = await ask({ tabId, frameIds: [0] }, 'frameSelector', place);
  return typeof css === 'string' ? [css] : undefined;
}
