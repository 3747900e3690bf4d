import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { pageCrashed } from '../debugger/page-activity.ts';
import type { AgentTab } from '../sessions/session.ts';
import { handBack, releaseTab } from './tabs.ts';

/** Gives up a tab whose page has crashed or been discarded, and returns the error that says so. */
export async function releaseIfCrashed(tab: AgentTab): Promise<BrowserError | undefined> {
  const { discarded, status } = await browser.tabs
    .get(tab.id)
    .catch(() => ({}) as browser.Tabs.Tab);
  if (!discarded && status !== 'unloaded' && !tab.activity.hasCrashed) return undefined;
  await releaseTab(tab);
  await handBack(tab, 'close');
  if (!discarded) return pageCrashed();
  return new BrowserError(
    'TARGET_CLOSED',
    `Chrome has discarded the page of ${tab.name} to save memory.`,
    {
      hint: 'Open its URL again.',
    },
  );
}
