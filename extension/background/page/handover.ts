import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import { collapse } from '../../../bridge/protocol/text.ts';
import type { Card } from '../../messages/cards.ts';
import type { Call } from '../access/call.ts';
import { askCard, cardBase } from '../access/cards.ts';
import { drivableSite } from '../access/grants.ts';
import { awaitTurn } from '../access/turn.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { setControl } from '../tabs/control.ts';
import { currentUrl } from './admission.ts';
import { uncheckedPage } from './hand-out.ts';

/** Returns the tab once the person has pressed Done. */
export async function handOver(args: OperationArgs<'tab.handover'>, call: Call): Promise<AgentTab> {
  const { stores, session } = call;
  const tab = session.tab(args.tab);
  const card: Card = {
    ...cardBase(call),
    kind: 'handover',
    origin: drivableSite(await currentUrl(uncheckedPage(call, tab))),
    tab: tab.name,
    reason: collapse(args.reason),
  };
  if (!stores.cards.isKnown(card, call.receivedAt) && !stores.settings.launch?.headless) {
    // Or Done would also end a pause that the person had chosen.
    await awaitTurn(call);
    tab.wasShown = tab.isInFront;
    await setControl(call, 'takenOver', { isAsked: true });
  }
  if ((await askCard(call, card, 'a handover')) === false) {
    throw new BrowserError('USER_DENIED', 'The user declined to take over.');
  }
  await awaitTurn(call);
  return tab;
}
