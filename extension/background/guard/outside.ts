// Decides whose doing it is when a page prints, copies or asks for a permission, and notes the agent's.
import { z } from 'zod';
import { PERMISSIONS } from '../../../bridge/protocol/outside.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { MAX_PDF_BYTES } from '../../messages/outside.ts';
import { type TabScope, trafficOf } from '../access/call.ts';
import { isGranted } from '../access/grants.ts';
import { keepPdf } from '../page/pdfs.ts';
import { updateNetworkRules } from '../tabs/network-rules.ts';
import { openerOf } from '../tabs/openers.ts';
import { followsAgentsInput } from '../tabs/sharing.ts';

/** A server may take this long to make what a click has asked for. */
const LATE_MS = 60_000;

/** The page can send anything in the wrappers' name. */
const requestSchema = z.union([
  z.object({ kind: z.literal('newTab'), url: z.string() }),
  z.object({
    kind: z.literal('pdfFile'),
    url: z.string(),
    data: z.string().max(MAX_PDF_BYTES * 2),
  }),
  z.object({ kind: z.enum(['print', 'paste']) }),
  z.object({ kind: z.enum(['printFrame', 'printPopup', 'copy', 'download']), detail: z.string() }),
  z.object({
    kind: z.enum(['permission', 'blockedPermission']),
    detail: z.enum(Object.keys(PERMISSIONS)),
  }),
]);

/** Whether the agent has given the tab's last input, and not long ago. */
function followsLateOnInput(scope: TabScope): boolean {
  const { cause, isTouched } = trafficOf(scope);
  return cause !== undefined && !isTouched && Date.now() - cause.at < LATE_MS;
}

export function isAgentsDoing(scope: TabScope): boolean {
  const { session, tab } = scope;
  if (session.control === 'takenOver') return false;
  if (tab.record.isShared) {
    return followsAgentsInput(scope) || (followsLateOnInput(scope) && session.mayActIn(tab));
  }
  const { isTouched, state } = trafficOf(scope);
  const isTouchedNow = isTouched && Date.now() - state.touchedAt < LATE_MS;
  if (tab.use?.navigation || followsLateOnInput(scope)) return true;
  if (isTouchedNow) return false;
  // A popup in a window of its own is in front there, and has had no input itself.
  const opener = openerOf(scope);
  return (
    tab.use !== undefined ||
    !tab.isInFront ||
    (opener !== undefined && followsLateOnInput({ ...scope, tab: opener }))
  );
}

/** Returns whether it is the agent's doing. Then the page does not print, copy or paste. */
export async function onOutsideRequest(
  scope: TabScope,
  origin: string,
  given: unknown,
): Promise<boolean> {
  const { stores, session, tab } = scope;
  if (!isAgentsDoing(scope)) return false;
  const request = requestSchema.safeParse(given).data;
  if (!request || session.isHiddenFromAgent) return true;
  if (request.kind === 'newTab') {
    if (tab.lastInput && siteOf(request.url)) {
      tab.lastInput.detachedPopup = new URL(request.url).href;
    }
    await updateNetworkRules(stores);
  } else if (request.kind === 'pdfFile') {
    const isOwn = request.url.startsWith(`blob:${origin}/`);
    if (isOwn && isGranted(scope, { origin, level: 'read', tab: tab.name })) {
      keepPdf(scope, request.url, request.data);
    }
  } else session.outside.add({ ...request, tab: tab.name, origin });
  return true;
}
