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
import type { InputPage, ResolvedTarget } from './target.ts';

const contentOf = ({ handle, form, link }: Inspected): string =>
  JSON.stringify([handle, form, link?.url]);

/** Returns what the person confirmed, if they had to. A yes holds only for what the card showed. */
async function confirmOnElement(
  page: InputPage,
  target: ResolvedTarget,
  risk: ElementRisk,
): Promise<Consequence | undefined> {
  const { frame, handle, info } = target;
  const { consequence = 'change', verb, key, fields, bound } = risk;
  const wasAsked = await requireConfirmation(
    page,
    {
      origin: frame.origin ?? frame.url,
      consequence,
      verb,
      key,
      element: { role: info.role, name: info.name, row: info.row },
      fields: fields ?? info.form?.fields ?? [],
      binding: `${page.tab.name} ${JSON.stringify([frame.documentId, verb, key, fields, bound, contentOf(info)])}`,
    },
    () => thumbnailOf(page, target),
  );
  if (!wasAsked) return undefined;
  const now = await frame.ask('inspect', { handle, skipsForm: page.skipsForm });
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
async function requireLink(page: InputPage, { url, method, opensTab }: Link): Promise<void> {
  if (!siteOf(url) || !(opensTab || method === 'post' || page.isSynthetic)) return;
  await requireVisit(page, url, 'read', opensTab ? page.session.nextTabName : page.tab.name);
}

async function allowOnElement(page: InputPage, intent: ElementIntent): Promise<InputRecord> {
  const { target } = intent;
  assertAcceptable(intent);
  if (intent.kind === 'fill' && target.info.isSecret) page.session.noteSecret(intent.text);
  const frames = [target, ...(intent.kind === 'drop' ? [intent.source] : [])].map(
    ({ frame }) => frame,
  );
  for (const { origin, url } of frames) {
    await requireSite(page, origin ?? url, 'act', page.tab.name);
  }

  delete page.tab.lastInput?.confirmed;
  const risk = riskOf(intent);
  const confirmed = risk && (await confirmOnElement(page, target, risk));
  const link = linkFollowedBy(intent);
  if (link) await requireLink(page, link);

  const origins = originsOf(frames.flatMap((frame) => [frame, ...frame.ancestors]));
  const popupUrl = link?.opensTab && !link.method && siteOf(link.url) ? link.url : undefined;
  return Object.assign(await recordInput(page, origins, popupUrl), { confirmed });
}

async function allowOnPage(page: ReadablePage, intent: PageIntent): Promise<InputRecord> {
  // Dismissing a dialog gives its site nothing, so that needs no grant beyond the page's own.
  if (intent.kind === 'dialog' && !intent.accept) return recordInput(page, []);
  const origin = drivableSite(
    intent.kind === 'script' ? (intent.frame.origin ?? intent.frame.url) : intent.url,
  );
  await requireSite(page, origin, intent.kind === 'script' ? 'script' : 'act', page.tab.name);
  const confirmation = confirmationOf(intent, origin, page.tab);
  if (confirmation) await requireConfirmation(page, confirmation);
  return recordInput(page, [origin]);
}

/** A restore only reads the page that it leaves. It asks for `act` on the one that it fills in. */
type PageFor<Kind> = Kind extends 'script'
  ? ScriptablePage
  : Kind extends 'restore'
    ? ReadablePage
    : InputPage;

/** Checks the grant, judges what the input may bring about, asks the person if need be, and guards popups. */
export async function requestInput<I extends Intent>(
  page: PageFor<I['kind']>,
  intent: I,
): Promise<Input> {
  const given: Intent = intent;
  const record = await ('target' in given
    ? allowOnElement(page as InputPage, given)
    : allowOnPage(page, given));
  return new Input(page, record);
}
