import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { TabScope } from '../access/call.ts';
import { pageCrashed } from '../debugger/page-activity.ts';
import { handBack } from './tabs.ts';

/** Gives up a tab whose page has crashed or been discarded, and returns the error that says so. */
export async function releaseIfCrashed(scope: TabScope): Promise<BrowserError | undefined> {
  const { tab } = scope;
  const { discarded, status } = await browser.tabs
    .get(tab.id)
    .catch(() => ({}) as browser.Tabs.Tab);
  if (!discarded && status !== 'unloaded' && !tab.activity.hasCrashed) return undefined;
  await handBack(scope, 'close');
  if (!discarded) return pageCrashed();
  return new BrowserError(
    'TARGET_CLOSED',
    `Chrome has discarded the page of ${tab.name} to save memory.`,
    {
      hint: 'Open its URL again.',
    },
  );
}
