import browser from 'webextension-polyfill';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { Session } from '../sessions/session.ts';

const UNLOAD_WAIT_MS = 1500;

/** The event at which a script's own timers and requests end. Pages cannot guess it. */
export const stopEventOf = (tab: AgentTab): string => `${tab.probeEvent}:stop`;

/** Ways to go on after returning, other than the timers that `cutTimers` ends. */
const LINGERS =
  /\.(setTimeout|setInterval|requestAnimationFrame|then)\b|\.on[a-z]+\s*=|\basync\b|Observer|addEventListener|requestIdle|Worker|Channel|scheduler/;

/** Returns the function to call when the script has returned. */
export function noteScript({ record }: AgentTab, source: string): () => void {
  const earlier = record.script;
  record.script = 'waiting';
  return () => {
    if (!record.script || earlier === 'waiting') return;
    record.script = earlier === 'lingering' || LINGERS.test(source) ? 'lingering' : 'returned';
  };
}

export async function cutTimers(tab: AgentTab): Promise<void> {
  const cutting = browser.scripting.executeScript({
    target: { tabId: tab.id, allFrames: true },
    injectImmediately: true,
    func: (name: string) => void dispatchEvent(new Event(name)),
    args: [stopEventOf(tab)],
  });
  await Promise.race([cutting.catch(() => undefined), sleep(UNLOAD_WAIT_MS / 3)]);
}

async function unload(tab: AgentTab): Promise<void> {
  const driver = debuggerOf(tab);
  await driver.attach();
  // Or the page could ask "Leave site?", and go on meanwhile.
  const disabling = driver.send('Emulation.setScriptExecutionDisabled', { value: true });
  if (tab.activity.dialog) await driver.send('Page.handleJavaScriptDialog', { accept: false });
  await disabling;
  await driver.send('Page.navigate', { url: 'about:blank' });
  await driver.send('Emulation.setScriptExecutionDisabled', { value: false });
  // Going back could bring the page out of Chrome's cache, with the script in it.
  await driver.send('Page.resetNavigationHistory');
}

/**
 * Ends what an agent's scripts still do in a tab, and returns whether its page had to go. A script that
 * waits or lingers may be waiting for anything. A page that the person owns, or has taken over, stays all the same.
 */
export async function endScripts(session: Session, tab: AgentTab): Promise<boolean> {
  const { record } = tab;
  if (!record.script) return false;
  await cutTimers(tab);
  if (record.script === 'returned' || record.isShared || session.control === 'takenOver') {
    return false;
  }
  record.script = undefined;
  const isUnloaded = await Promise.race([
    unload(tab).then(
      () => true,
      () => false,
    ),
    sleep(UNLOAD_WAIT_MS),
  ]);
  if (!isUnloaded) browser.tabs.remove(tab.id).catch(() => undefined);
  return true;
}
