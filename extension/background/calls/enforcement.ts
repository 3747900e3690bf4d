import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { allTabs } from '../access/call.ts';
import { isGranted, refusalOf } from '../access/grants.ts';
import { isSettled } from '../access/settled-cards.ts';
import type { Stores } from '../stores/stores.ts';

/**
 * A call that only waits would not meet the gate again for a long time. So call this before a change
 * of rules or modes, and what it returns afterwards, which ends the calls that have lost their grant.
 */
export function watchAdmitted(stores: Stores): () => void {
  const admitted = allTabs(stores).flatMap((scope) => {
    const need = scope.tab.use?.need;
    return need && isGranted(scope, need) ? [{ scope, need }] : [];
  });
  return () => {
    stores.cards.remove((card) => isSettled(stores, card));
    for (const { scope, need } of admitted) {
      if (!scope.tab.use || isGranted(scope, need)) continue;
      const revoked = new BrowserError('POLICY_DENIED', `The user has taken ${need.origin} away.`);
      scope.session.interrupt(refusalOf(scope, need) ?? revoked);
    }
  };
}
