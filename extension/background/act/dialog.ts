import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import { requireConfirmation } from '../access/confirmations.ts';
import { drivableSite, requireSite } from '../access/grants.ts';
import { consequenceOfWords } from '../access/risk.ts';
import type { OpenDialog } from '../debugger/page-activity.ts';
import { currentUrl } from '../page/admission.ts';
import type { StepCall, StepOutcome } from './step.ts';

async function requireAccepting(
  call: StepCall,
  { type, message, url }: OpenDialog,
  text?: string,
): Promise<void> {
  const { tab } = call;
  const source = url.startsWith('about:') ? await currentUrl(call) : url;
  await requireSite(call, source, 'act', tab.name);
  const consequence = type === 'alert' ? undefined : (consequenceOfWords([message]) ?? 'change');
  if (!consequence || consequence === tab.justConfirmed) return;
  await requireConfirmation(call, {
    origin: drivableSite(source),
    consequence,
    verb: 'click',
    element: { role: 'dialog', name: 'OK', row: shorten(message, 300) },
    fields: text ? [{ name: type, value: shorten(text, 500) }] : [],
    binding: `${tab.name} ${JSON.stringify([url, message, text])}`,
  });
}

export async function dialog(
  call: StepCall,
  { accept, text }: StepOf<'dialog'>,
): Promise<StepOutcome> {
  const { activity } = call.tab;
  const open = activity.dialog;
  if (open && accept) await requireAccepting(call, open, text);
  if (!open || activity.dialog !== open) {
    throw new BrowserError('NOT_FOUND', 'No alert, confirm or prompt dialog is open.', {
      hint: 'A dialog that is part of the page is answered by clicking its buttons.',
    });
  }
  call.tab.justConfirmed = undefined;
  if (accept && open.type === 'beforeunload') activity.expectNavigation();
  await call.tab.debugger.send('Page.handleJavaScriptDialog', {
    accept,
    promptText: text ?? open.defaultPrompt,
  });
  await activity.changes.until(() => activity.dialog !== open, call.timeoutMs, call.signal);
  return { report: { type: 'dialog', detail: accept ? 'accepted' : 'dismissed' } };
}
