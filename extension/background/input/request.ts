import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { holdsMaskedUrl, WITHHELD } from '../../../bridge/protocol/secrets.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import type { ConfirmCard, Consequence } from '../../messages/cards.ts';
import { type Inspected, isObstacle } from '../../messages/content.ts';
import { requireConfirmation } from '../access/confirmations.ts';
import { requireVisit } from '../access/grants.ts';
import type { ResolvedTarget, StepCall } from '../act/step.ts';
import { thumbnailOf } from '../capture/element-thumbnail.ts';
import { guardPopups } from '../tabs/network-rules.ts';

const contentOf = ({ handle, form, link }: Inspected): string =>
  JSON.stringify([handle, form, link?.url]);

/** What is to be done, as the card tells it. */
interface ConfirmationDetails extends Pick<ConfirmCard, 'verb' | 'key'> {
  /** Shown in place of the form's fields. */
  fields?: ConfirmCard['fields'];
  /** What else a yes must be tied to. */
  bound?: unknown;
}

/** Asks the person where the mode says so. A yes holds only for what the card showed. */
export async function confirm(
  call: StepCall,
  target: ResolvedTarget,
  kind: Consequence | undefined,
  { verb, key, fields, bound }: ConfirmationDetails,
): Promise<void> {
  const { frame, handle, info } = target;
  const consequence = kind ?? 'change';
  call.tab.justConfirmed = undefined;

  const wasAsked = await requireConfirmation(
    call,
    {
      origin: frame.origin ?? frame.url,
      consequence,
      verb,
      key,
      element: { role: info.role, name: info.name, row: info.row },
      fields: fields ?? info.form?.fields ?? [],
      binding: `${call.tab.name} ${JSON.stringify([frame.documentId, verb, key, fields, bound, contentOf(info)])}`,
    },
    () => thumbnailOf(call, target),
  );
  if (!wasAsked) return;

  const now = await frame.ask('inspect', { handle, skipsForm: call.skipsForm });
  if (isObstacle(now) || contentOf(now) !== contentOf(info)) {
    throw new BrowserError(
      'NOT_ACTIONABLE',
      `${target.label} or its form changed while the user was being asked. Nothing was done.`,
      {
        hint: 'Look at the page again before repeating the step.',
      },
    );
  }
  call.tab.justConfirmed = consequence;
}

export function confirmText(call: StepCall, target: ResolvedTarget, text: string): Promise<void> {
  const { name, isSecret } = target.info;
  if (holdsMaskedUrl(text)) {
    throw new BrowserError(
      'INVALID_ARGS',
      `The text holds an address whose secret was masked as ${WITHHELD}. Nothing was done.`,
      {
        hint: 'Writing it back would spoil that address. Add to the field with type, or ask the user.',
      },
    );
  }
  if (isSecret) call.session.noteSecret(text);
  const fields = [{ name, value: isSecret ? '••••' : shorten(text, 2000) }];

  return confirm(call, target, 'change', { verb: 'fill', fields, bound: text.length });
}

interface Destination {
  url: string;
  opensTab: boolean;
  /** A form's. */
  method?: string;
}

/** Where activating the element leads, if the page's scripts leave it alone. */
export function destinationOf(
  { link, form, inputKind }: Inspected,
  by: 'click' | 'Enter',
): Destination | undefined {
  const submits = form && (inputKind === 'none' || by === 'Enter');
  return submits ? { url: form.action, opensTab: form.opensTab, method: form.method } : link;
}

/** Its site is asked for beforehand where the guard could not stop the request, or not send it anew. */
export async function requireDestination(
  call: StepCall,
  destination: Destination | undefined,
  inNewTab: boolean,
): Promise<void> {
  const { url = '', method } = destination ?? {};
  if (!siteOf(url) || !(inNewTab || method === 'post' || call.isSynthetic)) return;
  await requireVisit(call, url, 'read', inNewTab ? call.session.nextTabName : call.tab.name);
  if (inNewTab && !method) await guardPopups(call.tab, [], url);
}
