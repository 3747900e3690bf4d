// Every input passes `requestInput`: a handler has no other way to get the object that sends it.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import type { Consequence } from '../../messages/cards.ts';
import { type Inspected, isObstacle } from '../../messages/content.ts';
import { requireConfirmation } from '../access/confirmations.ts';
import { drivableSite, requireSite, requireVisit } from '../access/grants.ts';
import { thumbnailOf } from '../capture/element-thumbnail.ts';
import { originsOf } from '../page/frames.ts';
import type { ReadablePage, ScriptablePage } from '../page/page.ts';
import type { InputRecord } from '../sessions/tab-use.ts';
import { recordInput } from '../tabs/network-rules.ts';
import { Input } from './input.ts';
import {
  assertAcceptable,
  confirmationOf,
  type ElementIntent,
  type ElementRisk,
  type Intent,
  type Link,
  linkFollowedBy,
  type PageIntent,
  riskOf,
} from './intent.ts';
import type { InputCall, ResolvedTarget } from './target.ts';

const contentOf = ({ handle, form, link }: Inspected): string =>
  JSON.stringify([handle, form, link?.url]);

/** Returns what the person confirmed, if they had to. A yes holds only for what the card showed. */
async function confirmOnElement(
  call: InputCall,
  target: ResolvedTarget,
  risk: ElementRisk,
): Promise<Consequence | undefined> {
  const { frame, handle, info } = target;
  const { consequence = 'change', verb, key, fields, bound } = risk;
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
  if (!wasAsked) return undefined;
  const now = await frame.ask('inspect', { handle, skipsForm: call.skipsForm });
  if (!isObstacle(now) && contentOf(now) === contentOf(info)) return consequence;
  throw new BrowserError(
    'NOT_ACTIONABLE',
    `${target.label} or its form changed while the user was being asked.`,
    {
      hint: 'Look at the page again before repeating the step.',
      hadNoEffect: true,
    },
  );
}

/** A link's site is asked for beforehand where the guard could not stop the request, or not send it anew. */
async function requireLink(call: InputCall, { url, method, opensTab }: Link): Promise<void> {
  if (!siteOf(url) || !(opensTab || method === 'post' || call.isSynthetic)) return;
  await requireVisit(call, url, 'read', opensTab ? call.session.nextTabName : call.tab.name);
}

async function allowOnElement(call: InputCall, intent: ElementIntent): Promise<InputRecord> {
  const { target } = intent;
  assertAcceptable(intent);
  if (intent.kind === 'fill' && target.info.isSecret) call.session.noteSecret(intent.text);
  const frames = [target, ...(intent.kind === 'drop' ? [intent.source] : [])].map(
    ({ frame }) => frame,
  );
  for (const { origin, url } of frames) {
    await requireSite(call, origin ?? url, 'act', call.tab.name);
  }

  delete call.tab.lastInput?.confirmed;
  const risk = riskOf(intent);
  const confirmed = risk && (await confirmOnElement(call, target, risk));
  const link = linkFollowedBy(intent);
  if (link) await requireLink(call, link);

  const origins = originsOf(frames.flatMap((frame) => [frame, ...frame.ancestors]));
  const popupUrl = link?.opensTab && !link.method && siteOf(link.url) ? link.url : undefined;
  return Object.assign(await recordInput(call, origins, popupUrl), { confirmed });
}

async function allowOnPage(call: ReadablePage, intent: PageIntent): Promise<InputRecord> {
  // Dismissing a dialog gives its site nothing, so that needs no grant beyond the page's own.
  if (intent.kind === 'dialog' && !intent.accept) return recordInput(call, []);
  const origin = drivableSite(
    intent.kind === 'script' ? (intent.frame.origin ?? intent.frame.url) : intent.url,
  );
  await requireSite(call, origin, intent.kind === 'script' ? 'script' : 'act', call.tab.name);
  const confirmation = confirmationOf(intent, origin, call.tab);
  if (confirmation) await requireConfirmation(call, confirmation);
  return recordInput(call, [origin]);
}

/** A restore only reads the page that it leaves. It asks for `act` on the one that it fills in. */
type PageFor<Kind> = Kind extends 'script'
  ? ScriptablePage
  : Kind extends 'restore'
    ? ReadablePage
    : InputCall;

/** Checks the grant, judges what the input may bring about, asks the person if need be, and guards popups. */
export async function requestInput<I extends Intent>(
  call: PageFor<I['kind']>,
  intent: I,
): Promise<Input> {
  const given: Intent = intent;
  const record = await ('target' in given
    ? allowOnElement(call as InputCall, given)
    : allowOnPage(call, given));
  return new Input(call, record);
}
