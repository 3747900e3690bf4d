import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { PageArgs } from '../../../bridge/protocol/operation.ts';
import { type OperationName, OPERATIONS } from '../../../bridge/protocol/operations.ts';
import { levelOfSteps, type Step } from '../../../bridge/protocol/steps.ts';
import type { Call } from '../access/call.ts';
import { observe } from '../observe/observe.ts';
import { admit } from '../page/admission.ts';

/** Besides those that are given a page, these change the current tab. */
const ON_CURRENT_TAB: OperationName[] = ['tab.history', 'tab.reload', 'tab.close', 'tab.handover'];

type Args = PageArgs & { tabs?: string[]; steps?: Step[] };

function changesCurrentTab(name: OperationName, { tab, tabs, steps }: Args): boolean {
  if (tab ?? tabs) return false;
  if (!steps) {
    return (
      ON_CURRENT_TAB.includes(name) || Boolean(OPERATIONS[name].page && OPERATIONS[name].changing)
    );
  }
  return levelOfSteps(steps) !== 'read' && steps[0]?.type !== 'goto';
}

/** What was meant for a popup must not be done to its opener, so the agent is shown the opener first. */
export async function assertKnowsCurrentTab(
  call: Call,
  name: OperationName,
  args: Args,
): Promise<void> {
  const popup = call.session.currentTab?.record.closedPopup;
  if (!popup || !changesCurrentTab(name, args)) return;
  throw new BrowserError('TARGET_CLOSED', `${popup} closed before this call.`, {
    hadNoEffect: true,
    hint: 'Go on from this view.',
    observation: await observe(await admit(call, 'read', {})),
  });
}
