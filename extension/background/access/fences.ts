// While the debugger is off, nothing can hold a navigation for a card. So network rules keep such a
// tab to the granted sites that its session has been to.
import { sessions } from '../sessions/sessions.ts';
import type { AgentTab } from '../sessions/agent-tab.ts';
import { isGranted } from './gate.ts';
import { uncrossedTo } from './sensitive.ts';

type NetworkRule = Omit<chrome.declarativeNetRequest.Rule, 'id'>;

/** Chrome takes 5,000 rules in all. */
const MAX_OPENINGS = 20;

let applied: string | undefined;
let updating: Promise<void> = Promise.resolve();

/** A tab that the person has in front of them goes where they like. */
function needsFence({ session, record, debugger: driver, isInFront }: AgentTab): boolean {
  return driver.isOff && !isInFront && !record.isShared && session.control !== 'takenOver';
}

function fenceOf({ id, name, session }: AgentTab): NetworkRule[] {
  const inTab = { tabIds: [id], resourceTypes: ['main_frame' as const] };
  const openings = session.record.sitesRead
    .filter((origin) => isGranted(session, { origin, level: 'read', tab: name }))
    .filter((origin) => uncrossedTo(session, origin).length === 0)
    .slice(-MAX_OPENINGS);
  return [
    { priority: 1, action: { type: 'block' }, condition: { ...inTab, urlFilter: '|http' } },
    ...openings.map((origin): NetworkRule => ({
      priority: 2,
      action: { type: 'allow' },
      condition: { ...inTab, urlFilter: `|${origin}/` },
    })),
  ];
}

async function update(): Promise<void> {
  const tabs = sessions.live().flatMap((session) => session.tabs.filter(needsFence));
  const addRules = tabs.flatMap(fenceOf).map((rule, index) => ({ ...rule, id: index + 1 }));
  const wanted = JSON.stringify(addRules);
  if (wanted === applied) return;
  const removeRuleIds = (await chrome.declarativeNetRequest.getSessionRules()).map(({ id }) => id);
  await chrome.declarativeNetRequest.updateSessionRules({ removeRuleIds, addRules });
  applied = wanted;
}

export function updateFences(): Promise<void> {
  updating = updating.then(update, update);
  return updating;
}
