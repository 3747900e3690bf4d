// Asks before an input where that is possible, since a no then leaves no trace in the page.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { sha256 } from '../../../bridge/protocol/text.ts';
import type { Consequence } from '../../messages/cards.ts';
import {
  type Inspected,
  isObstacle,
  NO_SURROUNDINGS,
  type Surroundings,
} from '../../messages/content.ts';
import { readChange } from '../../risk/change.ts';
import { trafficOf } from '../access/call.ts';
import { showChange, showSurroundings } from '../access/change-cards.ts';
import {
  isUnattended,
  isWaived,
  requireChange,
  requireConfirmation,
} from '../access/confirmations.ts';
import { requireVisit } from '../access/grants.ts';
import { consentFor, consentTo, judge, type Judged, notePassed } from '../access/verdicts.ts';
import { thumbnailOf } from '../capture/element-thumbnail.ts';
import type { Cause } from '../stores/causes.ts';
import {
  type ElementDeed,
  type ElementIntent,
  type Link,
  linkFollowedBy,
  outgoingOf,
} from './intent.ts';
import type { InputPage, ResolvedTarget } from './target.ts';

/** What a card shows of a page, and so what a yes holds for. */
class Question {
  around = NO_SURROUNDINGS;
  readonly #page: InputPage;
  readonly #target: ResolvedTarget;
  readonly #deed: ElementDeed;
  readonly #cause: Cause;

  constructor(page: InputPage, target: ResolvedTarget, deed: ElementDeed, cause: Cause) {
    this.#page = page;
    this.#target = target;
    this.#deed = deed;
    this.#cause = cause;
  }

  /** A picture of a tool's form would show it before the call has filled it in. */
  readonly takePicture = async (): Promise<string | undefined> =>
    this.#deed.verb === 'call' ? undefined : thumbnailOf(this.#page, this.#target);

  /** The part of the card that names the input. */
  async read(): Promise<Cause['deed'] & { binding: string }> {
    const { frame, info } = this.#target;
    const { verb, key, fields, bound } = this.#deed;
    this.around = await this.#surroundings();
    const subject = [
      frame.documentId,
      verb,
      key,
      fields,
      bound,
      await sha256(contentOf(info, this.around)),
    ];
    return { ...this.#cause.deed, binding: `${this.#page.tab.name} ${JSON.stringify(subject)}` };
  }

  async assertUnchanged(): Promise<void> {
    const { frame, handle, info, label } = this.#target;
    const now = await frame.ask('inspect', { handle, skipsForm: this.#page.skipsForm });
    if (
      !isObstacle(now) &&
      contentOf(now, await this.#surroundings()) === contentOf(info, this.around)
    ) {
      return;
    }
    throw new BrowserError(
      'NOT_ACTIONABLE',
      `${label} or its form changed while the user was being asked.`,
      {
        hint: 'Look at the page again before repeating the step.',
        hadNoEffect: true,
      },
    );
  }

  async #surroundings(): Promise<Surroundings> {
    const { frame, handle, info } = this.#target;
    if (this.#deed.fields) return NO_SURROUNDINGS;
    const around = await frame.ask('surroundings', { handle });
    // A form and a link say by themselves what they send.
    const isKnown = info.form !== undefined || info.link?.isPlain === true;
    const { risk } = this.#deed.reading;
    return {
      ...(isKnown ? NO_SURROUNDINGS : around),
      amounts: risk === 'pay' || risk === 'send' || isKnown ? around.amounts : [],
    };
  }
}

function contentOf(
  { handle, form, link }: Inspected,
  { fields, amounts, revision }: Surroundings,
): string {
  // The form's revision leaves out the tokens that a page renews by itself.
  const shown = form && [form.method, form.action, form.submitLabel, form.revision];
  return JSON.stringify([handle, shown, link?.url, fields.length, amounts, revision]);
}

async function judgeAhead(
  page: InputPage,
  intent: ElementIntent,
  cause: Cause,
): Promise<Judged | undefined> {
  const outgoing = outgoingOf(intent);
  if (!outgoing) return undefined;
  const tab =
    linkFollowedBy(intent)?.opensTab && outgoing.transport === 'page'
      ? page.session.nextTabName
      : page.tab.name;
  const change = await readChange(outgoing);
  const judged = judge(page, {
    change,
    sender: cause.site,
    tab,
    page: trafficOf(page).page,
    cause,
    recipe: page.recipe,
  });
  if (judged.grade === 'harmless') return undefined;
  if (outgoing.transport === 'page') await requireVisit(page, outgoing.url, 'act', tab);
  return judged;
}

/** A link's site is asked for beforehand where the guard could not stop the request, or not send it anew. */
export async function requireLink(page: InputPage, link: Link | undefined): Promise<void> {
  const { url = '', method, opensTab } = link ?? {};
  if (!siteOf(url) || !(opensTab || method === 'post' || page.isSynthetic)) return;
  await requireVisit(page, url, 'read', opensTab ? page.session.nextTabName : page.tab.name);
}

/** Returns what the person has confirmed, if they had to. Their yes is kept with the cause. */
export async function confirmInput(
  page: InputPage,
  intent: ElementIntent,
  deed: ElementDeed,
  cause: Cause,
): Promise<Consequence | undefined> {
  const { target } = intent;
  const { reading, transfer, fields } = deed;
  const question = new Question(page, target, deed, cause);
  const ahead = await judgeAhead(page, intent, cause);
  const judged = transfer && ahead?.grade === 'ordinary' ? undefined : ahead;
  let confirmed: Consequence | undefined;

  if (judged && judged.grade !== 'harmless') {
    const show = async (): ReturnType<Parameters<typeof requireChange>[2]> => ({
      ...(await question.read()),
      ...showChange(page, judged, question.around, target.info.form?.fields),
    });
    if (await requireChange(page, judged, show, question.takePicture)) {
      cause.consent = consentTo(page, judged);
      confirmed = judged.grade;
    }
    notePassed(page, judged);
  }
  const command = !judged && reading.isCommand ? reading.risk : undefined;
  const consequence = transfer ?? command ?? 'input';
  if ((!confirmed || transfer) && !isWaived(page, cause.site, consequence)) {
    const named = await question.read();
    const around = target.info.form
      ? { ...question.around, fields: target.info.form.fields }
      : question.around;
    const pageFields = fields ? undefined : showSurroundings(around, trafficOf(page).page.entries);
    await requireConfirmation(
      page,
      { ...named, origin: cause.site, consequence, fields: fields ?? [], pageFields },
      question.takePicture,
    );
    cause.consent ??= consentFor(command ?? 'ordinary', page.session.record.answeredIn);
    confirmed = consequence;
  }
  // The request that carries a file is the very thing that was allowed.
  if (transfer && !isUnattended(page, cause.site)) cause.consent ??= consentFor('ordinary');
  if (confirmed) await question.assertUnchanged();
  return confirmed;
}
