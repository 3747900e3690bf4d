import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { type Inspected, isObstacle } from '../../messages/content.ts';
import type { Consequence } from '../../messages/panel.ts';
import { requireConfirmation, requireSite } from '../access/gate.ts';
import type { StepCall, Subject } from './step.ts';

const contentOf = ({ handle, form, link }: Inspected): string =>
  JSON.stringify([handle, form, link?.url]);

/** Asks the person where the mode says so. A yes holds only for what the card showed. */
export async function confirm(
  call: StepCall,
  subject: Subject,
  consequence: Consequence | undefined,
  { key, choice }: { key?: string; choice?: string } = {},
): Promise<void> {
  const { frame, handle, seen } = subject;
  call.tab.justConfirmed = undefined;
  if (!consequence) return;
  const wasAsked = await requireConfirmation(call, {
    origin: frame.origin ?? frame.url,
    consequence,
    key,
    element: { role: seen.role, name: seen.name, row: seen.row },
    fields: choice === undefined ? (seen.form?.fields ?? []) : [{ name: seen.name, value: choice }],
    binding: `${call.tab.name} ${JSON.stringify([frame.documentId, key, choice, contentOf(seen)])}`,
  });
  if (!wasAsked) return;

  const now = await frame.ask('inspect', { handle });
  if (isObstacle(now) || contentOf(now) !== contentOf(seen)) {
    throw new BrowserError(
      'NOT_ACTIONABLE',
      `${subject.label} or its form changed while the user was being asked. Nothing was done.`,
      {
        hint: 'Look at the page again before repeating the step.',
      },
    );
  }
  call.tab.justConfirmed = consequence;
}

/** A new tab has no guard until it exists, so its site is asked for before it is opened. */
export async function requireNewTab(
  call: StepCall,
  { link, form, entry }: Inspected,
  by: 'click' | 'Enter',
): Promise<void> {
  const submits = form?.opensTab && (entry === 'none' || by === 'Enter');
  const url = submits ? form.action : link?.opensTab && link.url;
  if (url && siteOf(url)) await requireSite(call, url, 'read', call.session.nextTabName);
}
