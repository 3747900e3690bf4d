import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import type { Card } from '../../messages/cards.ts';
import { type Call, onTab } from '../access/call.ts';
import { cardBase, cards } from '../access/cards.ts';
import { drivableSite } from '../access/grants.ts';
import { awaitTurn } from '../access/turn.ts';
import type { AgentTab } from '../sessions/session.ts';
import { accessSettings } from '../stores/access-settings.ts';
import { setControl } from '../tabs/control.ts';
import { currentUrl } from './admission.ts';

/** Returns the tab once the person has pressed Done. */
export async function handOver(args: OperationArgs<'tab.handover'>, call: Call): Promise<AgentTab> {
  const { session } = call;
  const tab = session.tab(args.tab);
  const card: Card = {
    ...cardBase(call),
    kind: 'handover',
    origin: drivableSite(await currentUrl(onTab(call, tab))),
    tab: tab.name,
    reason: collapse(args.reason),
  };
  if (!cards.isKnown(card, call) && !accessSettings.launch?.headless) {
    // Or Done would also end a pause that the person had chosen.
    await awaitTurn(call);
    tab.wasShown = tab.isInFront;
    await setControl(session, 'takenOver', { isAsked: true });
  }
  if ((await cards.ask(card, call, 'a handover')) === false) {
    throw new BrowserError('USER_DENIED', 'The user declined to take over.');
  }
  await awaitTurn(call);
  return tab;
}
