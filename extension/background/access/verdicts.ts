// Whether a change may leave: by its grade, the mode, and what the person has said before.
import { type Mode, type SiteMode, stricterMode } from '../../../bridge/protocol/access.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { isRecipeSite } from '../../../bridge/protocol/hosts.ts';
import { levelByRules, rulesFor, siteOf } from '../../../bridge/protocol/sites.ts';
import type { Grade } from '../../messages/changes.ts';
import { SECRET_VALUE } from '../../messages/content.ts';
import { type ChangeKind, keyOfEndpoint, keyOfKind } from '../../messages/kinds.ts';
import {
  distinctChanges,
  MAX_RECIPE_CHANGES,
  type RecipeChange,
  withoutVariables,
} from '../../messages/recipes.ts';
import type { AllowedBy } from '../../messages/tasks.ts';
import { type Change, endpointOf, type Field, isTechnical } from '../../risk/change.ts';
import type { Entry } from '../../risk/circumstances.ts';
import { gradeCovers, gradeOf } from '../../risk/grades.ts';
import type { RecipeScope } from '../sessions/call-state.ts';
import type { Cause, Consent, PageTraffic } from '../stores/causes.ts';
import type { SessionScope } from './call.ts';
import { isGranted, modeOn, refusalOf } from './grants.ts';
import { allowanceOf, allowKind } from './kinds.ts';
import { RehearsalStop } from './rehearsal.ts';

/** How long after its step's last change a yes still holds. */
const CONSENT_MS = 10_000;
const MAX_SHOWN_FIELDS = 200;
const MAX_SHOWN_CHARS = 200;

/** A change, with all that bears on whether it may leave. */
export interface Judged {
  change: Change;
  grade: Grade;
  kind: ChangeKind;
  /** The site of the frame that sends it. */
  sender: string;
  tab: string;
  page: PageTraffic;
  cause: Cause | undefined;
  recipe: RecipeScope | undefined;
}

export const siteOfChange = ({ url }: Pick<Change, 'url'>): string =>
  siteOf(url.replace(/^ws/, 'http')) ?? '';

export function judge({ stores }: SessionScope, facts: Omit<Judged, 'grade' | 'kind'>): Judged {
  const { change, sender, page, cause } = facts;
  const site = change.transport === 'page' ? siteOfChange(change) : (cause?.site ?? sender);
  const isOwnInput = cause !== undefined && cause !== page.ledHere;
  const { entries, background } = page;
  const control = isOwnInput ? cause.reading : undefined;
  const grade = gradeOf(change, {
    site,
    sender,
    control,
    followsInput: cause !== undefined,
    entries,
    background,
  });
  const kind = { site, ...endpointOf(change, site), control: cause?.control };
  const isMarked = grade === 'ordinary' && stores.kinds.answerTo(kind) === 'harmless';
  return { ...facts, kind, grade: isMarked ? 'harmless' : grade };
}

export function passesIn(mode: Mode | SiteMode, grade: Grade): boolean {
  const least = grade === 'ordinary' ? 'relaxed' : 'autonomous';
  return stricterMode<Mode | SiteMode>(least, mode) === least;
}

/** A frame or a server that has a rule of its own keeps its own mode, inside any page. */
export function modeFor(scope: SessionScope, { kind, sender, change }: Judged): Mode | SiteMode {
  return [sender, siteOfChange(change)]
    .filter((site) => site !== '' && rulesFor(scope.stores.settings.rules, site).length > 0)
    .map((site) => modeOn(scope, site))
    .reduce(stricterMode, modeOn(scope, kind.site));
}

const comparable = ({ name, value }: Field): Field => ({
  name,
  value: value.replace(/\s+/g, ' ').trim().slice(0, MAX_SHOWN_CHARS),
});

export function consentTo(scope: SessionScope, { grade, kind, change }: Judged): Consent {
  const fields = change.fields.slice(0, MAX_SHOWN_FIELDS).map(comparable);
  return {
    ...consentFor(grade, scope.session.record.answeredIn),
    kind: keyOfKind(kind),
    lasts: allowanceOf(scope, kind),
    shown:
      change.transport === 'form' || change.transport === 'page'
        ? { url: change.url, isForm: change.transport === 'form', fields }
        : undefined,
  };
}

export function prolong(consent: Consent): void {
  consent.until = Math.max(consent.until, Date.now() + CONSENT_MS);
}

export function consentFor(grade: Grade, by?: Consent['by']): Consent {
  return { grade, until: Date.now() + CONSENT_MS, by };
}

/** A page's script can change a form as it is sent. What the agent has typed is no surprise there. */
function differsFromCard({ shown }: Consent, change: Change, entries: Entry[]): boolean {
  if (shown?.url !== change.url) {
    // Until the form on the card has gone, another form may be that one, aimed elsewhere.
    return shown?.isForm === true && !shown.isSent && change.transport === 'form';
  }

  const byName = Map.groupBy(shown.fields, ({ name }) => name);
  // An editor wraps its text in markup. A short text could be part of any figure.
  const isTyped = (text: string): boolean =>
    entries.some(({ value }) =>
      /\p{L}{3}/u.test(value) ? text.includes(value) : value !== '' && text === value,
    );
  const isWhole = shown.fields.length < MAX_SHOWN_FIELDS && change.transport === 'form';
  return change.fields.some((field) => {
    const { name, value } = comparable(field);
    const before = byName.get(name)?.map((each) => each.value);
    if ((value === '' && !before) || isTechnical(field) || /^(.+\.)?[xy]$/.test(name)) return false;
    if (
      before?.some(
        (each) => each === value || each === SECRET_VALUE || value.startsWith(`${each} (`),
      )
    ) {
      return false;
    }
    return (before !== undefined || isWhole) && !isTyped(field.value);
  });
}

export function hasConsent({ cause, grade, change, page }: Judged): boolean {
  const consent = cause?.consent;
  return (
    consent !== undefined &&
    Date.now() < consent.until &&
    gradeCovers(consent.grade, grade) &&
    (cause === page.ledHere || !differsFromCard(consent, change, page.entries))
  );
}

export function recipeChangeOf({ kind, grade, recipe }: Judged): RecipeChange {
  const { site, method, path, operation } = kind;
  return withoutVariables({ site, method, path, operation, grade }, recipe?.variables ?? []);
}

function isApprovedForRecipe(judged: Judged): boolean {
  const { recipe, kind } = judged;
  const { sites = [], changes } = recipe?.unattended ?? {};
  if (!recipe || !isRecipeSite(sites, kind.site)) return false;
  const keys = [kind, recipeChangeOf(judged)].map(keyOfEndpoint);
  const isIt = (approved: RecipeChange): boolean =>
    approved.site === kind.site &&
    keys.includes(keyOfEndpoint(approved)) &&
    gradeCovers(approved.grade, judged.grade);
  return changes?.some(isIt) ?? true;
}

export function refusedByUser(what: string): BrowserError {
  return new BrowserError('USER_DENIED', `The user refused ${what}.`);
}

function ruledOut(scope: SessionScope, { kind, change }: Judged): BrowserError | undefined {
  const { settings } = scope.stores;
  const origin = siteOfChange(change);
  const isBarred =
    settings.isProtected(origin) || levelByRules(settings.rules, origin) === 'blocked';
  return refusalOf(scope, { origin: isBarred ? origin : kind.site, level: 'act' });
}

export function wasRefused({ page, change, cause }: Judged): boolean {
  return page.refusals.some(
    (each) => each.digest === change.digest || (cause && each.cause === cause.id),
  );
}

/** Whether a standing answer could ever let it pass. */
export function isAlwaysAsked({ stores }: SessionScope, { kind, page }: Judged): boolean {
  const endpoint = keyOfEndpoint(kind);
  return (
    stores.kinds.answerTo(kind) === 'ask' ||
    page.refusals.some((each) => each.endpoint === endpoint)
  );
}

/** An error says why no card could let it through. */
export function verdictOn(scope: SessionScope, judged: Judged): 'pass' | 'ask' | BrowserError {
  const { grade, kind, tab, cause } = judged;
  if (grade === 'harmless') return 'pass';
  const refusal = ruledOut(scope, judged);
  if (refusal) return refusal;
  if (judged.recipe?.isRehearsal) return new RehearsalStop();
  if (wasRefused(judged)) {
    return new BrowserError(
      'USER_DENIED',
      'The user has refused this change, and that holds until the page is left.',
    );
  }
  const isAsked = isAlwaysAsked(scope, judged);
  // An earlier yes knew nothing of a refused change that may be riding on this one.
  if (hasConsent(judged) && (!isAsked || cause?.consent?.kind === keyOfKind(kind))) return 'pass';
  if (!cause?.outlastsTurn && !isGranted(scope, { origin: kind.site, level: 'act', tab })) {
    return new BrowserError('POLICY_DENIED', `${kind.site} is not granted at the level "act".`);
  }
  const mode = modeFor(scope, judged);
  if (isAsked || mode === 'confirm-all') return 'ask';
  const isAllowed = grade === 'ordinary' && (allowanceOf(scope, kind) ?? judged.recipe?.isRelaxed);
  return isAllowed || passesIn(mode, grade) || isApprovedForRecipe(judged) ? 'pass' : 'ask';
}

/** Why a change passes, for its receipt. */
export function allowedBy(scope: SessionScope, judged: Judged): AllowedBy {
  const { grade, kind, cause, recipe } = judged;
  if (grade === 'harmless') return 'harmless';
  const consent = hasConsent(judged) ? cause?.consent : undefined;
  if (consent?.by) return consent.by;
  const mode = modeFor(scope, judged);
  if (passesIn(mode, grade) && !isAlwaysAsked(scope, judged)) return mode as AllowedBy;
  const lasts = grade === 'ordinary' && allowanceOf(scope, kind);
  if (lasts) return lasts === 'always' ? 'kindAlways' : 'kindForSession';
  if (consent) return 'waiver';
  return recipe ? 'recipe' : (scope.session.record.answeredIn ?? 'card');
}

/** Keeps what follows from a change's passing: for its step's yes, and for a recipe's list. */
export function notePassed(scope: SessionScope, judged: Judged): void {
  const { cause, grade, kind, recipe } = judged;
  if (grade === 'harmless') return;
  const { changeLog } = scope.session;
  const list = recipe ? 'recipeChanges' : 'sentKinds';
  changeLog[list] = distinctChanges([...changeLog[list], recipeChangeOf(judged)]).slice(
    -MAX_RECIPE_CHANGES,
  );
  const consent = hasConsent(judged) ? cause?.consent : undefined;
  if (!consent) return;
  prolong(consent);
  if (consent.lasts && grade === 'ordinary') void allowKind(scope, kind, consent.lasts);
}

/** The same for a change that the page is really sending, and not one that is only foreseen. */
export function noteSent(scope: SessionScope, judged: Judged): void {
  notePassed(scope, judged);
  const shown = judged.cause?.consent?.shown;
  if (shown?.url === judged.change.url) shown.isSent = true;
}
