// A change that has been allowed is still seen by the debugger, which must know it again.
import type { Protocol } from 'devtools-protocol';
import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import { withoutFragment } from '../../../bridge/protocol/sites.ts';
import type { Outgoing } from '../../messages/changes.ts';
import { type TabScope, trafficOf } from '../access/call.ts';
import { debuggerOf } from '../debugger/tab-debugger.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import type { LoggedChange } from '../sessions/change-log.ts';
import type { Pass, TabTraffic } from '../stores/traffic.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { agentTabOf, type TrafficScope } from './scope.ts';

const PASS_MS = 10_000;
/** "Leave site?" or a site's card can come between a form's yes and its leaving. */
const PAGE_PASS_MS = 120_000;
const START_MS = 1500;
const MAX_PASSED = 200;

/** What can be said of a change that the debugger has not seen leave. The wrappers report on a request. */
function unseenState(
  { transport, mayOpenTab }: Outgoing,
  isWatched: boolean,
  hasNewTab: boolean,
): Partial<LoggedChange> {
  if (transport === 'request') return {};
  if (transport === 'form' && mayOpenTab && !hasNewTab && isWatched) {
    return { state: 'unknown', problem: 'Chrome may have blocked its new tab' };
  }
  if (!isWatched || mayOpenTab || transport === 'beacon') return { state: 'sent' };
  return { state: 'withheld', problem: 'the page did not go on to send it' };
}

/** Resolves once it may leave. */
export async function issuePass(
  scope: TrafficScope,
  id: string,
  outgoing: Outgoing,
  entry: LoggedChange | undefined,
): Promise<void> {
  const { stores, session, traffic } = scope;
  const { transport, method, url, body } = outgoing;
  const { changeLog } = session;
  if (transport === 'socket') return void (entry && changeLog.update(entry, { state: 'sent' }));
  const tab = agentTabOf(scope);
  const isWatched = tab !== undefined && debuggerOf(tab).isOn;
  const isForPage = transport === 'form' || transport === 'page';
  const until = Date.now() + (isForPage && !outgoing.mayOpenTab ? PAGE_PASS_MS : PASS_MS);
  traffic.passes = [
    ...traffic.passes.filter((pass) => pass.until > Date.now()),
    {
      id,
      method,
      url: withoutFragment(url),
      text: body && 'text' in body ? body.text : undefined,
      until,
      isForPage,
      isForNewTab: outgoing.mayOpenTab === true,
      entry,
    },
  ];
  if (entry) {
    changeLog.update(entry, { state: 'pending', isStarting: true });
    const { lastTab } = session.record;
    const giveUp = (): unknown =>
      entry.isStarting &&
      changeLog.update(entry, {
        isStarting: undefined,
        ...unseenState(outgoing, isWatched, session.record.lastTab > lastTab),
      });
    setTimeout(giveUp, isWatched ? START_MS : START_MS / 10);
  }
  // Even with the debugger on: the rule that stood in for it may still be in place.
  await updateNetworkRules(stores);
}

export function takePass(
  traffic: TabTraffic,
  { method, url, postData }: Protocol.Network.Request,
): Pass | undefined {
  const alike = traffic.passes.filter(
    (each) =>
      each.method === method && each.url === withoutFragment(url) && each.until > Date.now(),
  );
  const pass = alike.find(({ text }) => text === postData) ?? alike[0];
  traffic.passes = traffic.passes.filter((each) => each !== pass);
  return pass;
}

/** A request was stopped on its way to a new tab, and is sent from there instead. */
export function handOnPass(opener: TabScope, popup: AgentTab, url: string): void {
  const traffic = trafficOf(opener);
  const pass = traffic.passes.findLast(
    (each) => each.isForNewTab && each.url === withoutFragment(url),
  );
  if (!pass) return;
  traffic.passes = traffic.passes.filter((each) => each !== pass);
  const until = Date.now() + PASS_MS;
  trafficOf({ ...opener, tab: popup }).passes.push({ ...pass, until, isForNewTab: false });
}

/** The page had given up on the request by the time that its yes came. */
export function dropPass({ session, traffic }: TrafficScope, id: string): void {
  traffic.passes = traffic.passes.filter((pass) => pass.id !== id);
  const entry = session.changeLog.entries.find((each) => each.id === id && !each.networkId);
  if (entry) {
    session.changeLog.update(entry, {
      state: 'withheld',
      problem: 'the page broke it off',
      isStarting: undefined,
      isExcused: true,
    });
  }
}

/** From now on the debugger's events tell how it goes. */
export function noteLeaving(
  { session, traffic }: TrafficScope,
  networkId: string,
  entry: LoggedChange | undefined,
): void {
  keepNewest(traffic.passed.add(networkId), MAX_PASSED);
  if (entry) {
    session.changeLog.update(entry, {
      state: 'pending',
      problem: undefined,
      isStarting: undefined,
      networkId,
    });
  }
}
