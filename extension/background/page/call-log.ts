import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationName } from '../../../bridge/protocol/operations.ts';
import type { StepReport } from '../../../bridge/protocol/results.ts';
import { withoutRef } from '../../../bridge/protocol/text.ts';
import type { ActivityKind } from '../../messages/activity.ts';
import type { Session } from '../sessions/session.ts';
import { activityLog } from '../stores/activity-log.ts';

/** How the panel words each operation. A batch is told step by step, and chores not at all. */
const ACTIVITY_KINDS: Record<OperationName, ActivityKind | undefined> = {
  'tab.open': 'open',
  'tab.history': 'open',
  'tab.reload': 'open',
  'tab.select': 'read',
  'tab.restore': 'restore',
  'tab.list': undefined,
  'tab.close': 'close',
  'tab.request': 'ask',
  'tab.handover': 'ask',
  'page.read': 'read',
  'page.screenshot': 'screenshot',
  'page.collect': 'read',
  'page.html': 'read',
  'page.query': 'read',
  'page.act': undefined,
  'page.requests': 'inspect',
  'page.console': 'inspect',
  'page.evaluate': 'script',
  'page.extract': 'read',
  'page.tape': 'read',
  'page.pick': 'read',
  'page.survey': 'read',
  'session.visit': 'ask',
  'session.permit': 'ask',
  'recipe.run': undefined,
  'recipe.list': undefined,
  'file.stage': undefined,
  'file.download': 'download',
  'file.list': undefined,
  'session.request': 'ask',
  'session.status': undefined,
  'session.halt': undefined,
  'session.end': undefined,
};

export function logStep(session: Session, { type, target }: StepReport, place?: string): void {
  activityLog.add(session, { deed: type as ActivityKind, subject: withoutRef(target), place });
  session.noteDoing(undefined);
}

/** Shows the work in the panel while it runs, and logs how it ended. */
export async function logged<T>(
  session: Session,
  name: OperationName,
  placeOf: () => string | undefined,
  work: () => Promise<T>,
): Promise<T> {
  const deed = ACTIVITY_KINDS[name];
  if (!deed && name !== 'page.act') return work();
  session.noteDoing(deed && { deed });
  try {
    const result = await work();
    if (deed) activityLog.add(session, { deed, place: placeOf() });
    return result;
  } catch (error) {
    const doing = session.doing ?? { deed: 'read' };
    activityLog.add(session, { ...doing, place: placeOf(), error: BrowserError.from(error).code });
    throw error;
  } finally {
    session.noteDoing(undefined);
  }
}
