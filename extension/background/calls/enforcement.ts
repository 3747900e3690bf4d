import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { cards } from '../access/cards.ts';
import { isGranted, refusalOf } from '../access/grants.ts';
import { isSettled } from '../access/settled-cards.ts';
import type { AgentTab } from '../sessions/session.ts';
import { sessions } from '../sessions/sessions.ts';

function isAdmitted({ session, activeCall, admittedFor }: AgentTab): boolean {
  return activeCall !== undefined && admittedFor !== undefined && isGranted(session, admittedFor);
}

/**
 * A call that only waits would not meet the gate again for a long time. So call this before a change
 * of rules or modes, and what it returns afterwards, which ends the calls that have lost their grant.
 */
export function watchAdmitted(): () => void {
  const admitted = sessions.live().flatMap(({ tabs }) => tabs.filter(isAdmitted));
  const needs = admitted.map(({ admittedFor }) => admittedFor);
  return () => {
    cards.remove(isSettled);
    for (const [index, { session, activeCall }] of admitted.entries()) {
      const need = needs[index];
      if (!need || !activeCall || isGranted(session, need)) continue;
      const revoked = new BrowserError('POLICY_DENIED', `The user has taken ${need.origin} away.`);
      session.interrupt(refusalOf(session, need) ?? revoked);
    }
  };
}
