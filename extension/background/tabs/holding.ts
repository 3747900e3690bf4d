// Turns the holding of changes on and off in a tab's frames.
import browser from 'webextension-polyfill';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { type Messenger, MESSENGER_ENTRY, type OnLeaving } from '../../messages/changes.ts';
import { type TabScope, trafficOf } from '../access/call.ts';
import { modeOn } from '../access/grants.ts';
import { passesIn } from '../access/verdicts.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { Stores } from '../stores/stores.ts';
import type { TabTraffic } from '../stores/traffic.ts';

/** A frame that hangs must not hold up input to another. */
const OTHER_FRAMES_WAIT_MS = 300;

/** No terms are equal to these. */
const OUTDATED = 'outdated';

export const STOPPED = 'the agent was stopped';

type Frames = Omit<browser.Scripting.InjectionTarget, 'tabId'>;
type Terms = Pick<Messenger, 'onLeaving' | 'isShared'>;

/** Runs in the messenger's world, so it may use nothing from this module. */
function instruct(name: string, terms: Terms | null): void {
  const messenger = Object.getOwnPropertyDescriptor(globalThis, name)?.value as
    Messenger | undefined;
  if (!terms) messenger?.stop();
  else if (messenger) Object.assign(messenger, terms);
}

async function tell(target: browser.Scripting.InjectionTarget, terms: Terms | null): Promise<void> {
  await browser.scripting
    .executeScript({
      target,
      injectImmediately: true,
      func: instruct,
      args: [MESSENGER_ENTRY, terms],
    })
    .catch(() => undefined);
}

function onLeavingIn(scope: TabScope): OnLeaving {
  const { cause, page } = trafficOf(scope);
  const isAsked = scope.stores.kinds.all.some(
    ({ site, answer }) => site === cause?.site && answer === 'ask',
  );
  if (!cause || cause.recipe?.isRehearsal || isAsked || page.refusals.length > 0) return 'nothing';
  const mode = modeOn(scope, cause.site);
  if (passesIn(mode, 'pay')) return 'all';
  return passesIn(mode, 'ordinary') ? 'ordinary' : 'nothing';
}

/** Resolves once those frames hold their changes. */
export async function holdIn(scope: TabScope, frames: Frames): Promise<void> {
  const { stores, tab } = scope;
  const { messenger, wrappers } = stores.pageScripts.files;
  const injection = { target: { tabId: tab.id, ...frames }, injectImmediately: true };
  await Promise.all([
    browser.scripting.executeScript({ ...injection, files: [messenger] }),
    // The debugger puts them in from each document's start. This is later, and better than never.
    !debuggerOf(tab).isOn &&
      browser.scripting.executeScript({ ...injection, files: [wrappers], world: 'MAIN' }),
  ]);
  void tell(injection.target, {
    onLeaving: onLeavingIn(scope),
    isShared: scope.session.mayActIn(tab),
  });
}

/** Before an input to that document. */
export async function startHolding(scope: TabScope, documentId: string | undefined): Promise<void> {
  const traffic = trafficOf(scope);
  const terms = JSON.stringify([onLeavingIn(scope), debuggerOf(scope.tab).isOn]);
  // In the person's own tab, each touch of theirs has ended it.
  if (traffic.state.holding === terms && !scope.tab.record.isShared) return;
  traffic.state.holding = terms;
  const everywhere = holdIn(scope, { allFrames: true }).then(
    () => true,
    () => false,
  );
  if (await Promise.race([everywhere, sleep(OTHER_FRAMES_WAIT_MS)])) return;
  await holdIn(scope, documentId ? { documentIds: [documentId] } : {}).catch(
    () => (traffic.state.holding = undefined),
  );
}

/** The messengers go on as they are, and new frames still get one. */
export function restartAtNextInput(traffic: TabTraffic): void {
  if (!traffic.state.holding || traffic.state.holding === OUTDATED) return;
  traffic.state.holding = OUTDATED;
  traffic.save();
}

/** What the tab holds now is never sent, and no yes covers what it sends later. */
export function dropChanges(scope: TabScope, problem: string): void {
  const traffic = trafficOf(scope);
  delete traffic.cause?.consent;
  traffic.state.allowedLate = [];
  traffic.dropHeld(problem);
  traffic.save();
}

/** The page is the person's from now on. */
export async function stopHolding(stores: Stores, tabId: number): Promise<void> {
  stores.traffic.remove(tabId);
  await Promise.race([tell({ tabId, allFrames: true }, null), sleep(OTHER_FRAMES_WAIT_MS)]);
}
