// Every input passes `requestInput`: a handler has no other way to get the object that sends it.
import browser from 'webextension-polyfill';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { sleep } from '../../../bridge/protocol/waiting.ts';
import { readQuestion } from '../../risk/controls.ts';
import { gravest } from '../../risk/words.ts';
import { trafficOf } from '../access/call.ts';
import { isUnattended, requireConfirmation } from '../access/confirmations.ts';
import { drivableSite, requireSite } from '../access/grants.ts';
import { consentFor, prolong } from '../access/verdicts.ts';
import { callContent } from '../page/frame.ts';
import { originsOf } from '../page/frames.ts';
import type { ReadablePage, ScriptablePage } from '../page/page.ts';
import type { Cause } from '../stores/causes.ts';
import { startHolding } from '../tabs/holding.ts';
import { recordInput } from '../tabs/network-rules.ts';
import { assertNoRepeat, beginCause, causeOf, entryOf, newCause } from './causes.ts';
import { confirmInput, requireLink } from './confirming.ts';
import { Input } from './input.ts';
import {
  assertAcceptable,
  confirmationOf,
  deedOf,
  type ElementIntent,
  type Intent,
  linkFollowedBy,
  type PageIntent,
} from './intent.ts';
import type { InputPage, ResolvedTarget } from './target.ts';
import { allowToolCall } from './tool-calls.ts';

/** Long enough for the eye to follow, and for the person to step in. */
const SHOW_TARGET_MS = 200;

async function showTarget(page: InputPage, { frame, handle }: ResolvedTarget): Promise<void> {
  const { tab, signal } = page;
  if (!tab.record.isShared || !(await browser.tabs.get(tab.id)).active) return;
  // The messenger is what notices the person.
  await tab.activity.whilePageResponds(startHolding(page, frame.documentId), signal);
  await callContent(frame, 'act', 'markTarget', { handle });
  await sleep(SHOW_TARGET_MS, signal);
}

async function allowOnElement(page: InputPage, intent: ElementIntent): Promise<Input> {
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
  const deed = deedOf(intent);
  // What a field sends as it is left belongs to the input that filled it.
  const earlier = intent.kind === 'leaveField' ? trafficOf(page).page.cause : undefined;
  const cause = earlier ?? causeOf(page, intent, deed);
  if (intent.kind !== 'leaveField') assertNoRepeat(page, cause);
  const confirmed =
    deed.verb === 'hover' ? undefined : await confirmInput(page, intent, deed, cause);
  const link = linkFollowedBy(intent);
  await requireLink(page, link);

  if (intent.kind !== 'leaveField') await showTarget(page, target);

  const origins = originsOf(frames.flatMap((frame) => [frame, ...frame.ancestors]));
  const popupUrl = link?.opensTab && !link.method && siteOf(link.url) ? link.url : undefined;
  const [, record] = await Promise.all([
    beginCause(page, cause, [entryOf(intent) ?? []].flat()),
    recordInput(page, origins, popupUrl),
  ]);
  return new Input(page, Object.assign(record, { confirmed }), cause);
}

/** The page's question belongs to the input that raised it, and so does a yes to that input. */
function causeOnPage(page: ReadablePage, intent: PageIntent, origin: string): Cause {
  if (intent.kind === 'restore') {
    return newCause(page, origin, { verb: 'fill', element: { role: 'site', name: intent.url } });
  }
  if (intent.kind === 'print') {
    return newCause(page, origin, {
      verb: 'download',
      element: { role: 'file', name: intent.name },
    });
  }
  if (intent.kind === 'script') {
    const target = { documentId: intent.frame.documentId, handle: '' };
    // Whoever allows a script allows all that it sends.
    const consent = isUnattended(page, origin)
      ? undefined
      : ({ grade: 'pay', until: Number.MAX_SAFE_INTEGER } as const);
    return newCause(
      page,
      origin,
      { verb: 'run', element: { role: 'JavaScript', name: intent.name ?? '' } },
      { target, consent },
    );
  }
  const cause =
    trafficOf(page).page.cause ??
    newCause(page, origin, { verb: 'click', element: { role: 'dialog', name: 'OK' } });
  const risk =
    intent.accept && intent.dialog.type !== 'alert'
      ? readQuestion(intent.dialog.message).risk
      : undefined;
  if (cause.consent) prolong(cause.consent);
  return { ...cause, reading: { ...cause.reading, risk: gravest(risk, cause.reading.risk) } };
}

async function allowOnPage(page: ReadablePage, intent: PageIntent): Promise<Input> {
  // Dismissing a dialog gives its site nothing, so that needs no grant beyond the page's own.
  const isDismissal = intent.kind === 'dialog' && !intent.accept;
  const address = intent.kind === 'script' ? (intent.frame.origin ?? intent.frame.url) : intent.url;
  const origin = isDismissal ? (siteOf(address) ?? '') : drivableSite(address);
  const confirmation = isDismissal ? undefined : confirmationOf(intent, origin, page.tab);
  if (!isDismissal) {
    await requireSite(page, origin, intent.kind === 'script' ? 'script' : 'act', page.tab.name);
  }
  const wasAsked = confirmation && (await requireConfirmation(page, confirmation));
  const cause = causeOnPage(page, intent, origin);
  if (wasAsked) {
    const by = page.session.record.answeredIn;
    cause.consent =
      intent.kind === 'script'
        ? cause.consent && { ...cause.consent, by }
        : consentFor(cause.reading.risk ?? 'ordinary', by);
  }
  const [, record] = await Promise.all([
    beginCause(page, cause),
    recordInput(page, isDismissal ? [] : [origin]),
  ]);
  return new Input(page, record, cause);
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
  if (given.kind === 'tool') return allowToolCall(page as InputPage, given);
  return 'target' in given ? allowOnElement(page as InputPage, given) : allowOnPage(page, given);
}
