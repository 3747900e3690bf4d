// A change is harmless only on evidence. Each function here is one kind of it.
import { SOCKET_METHOD } from '../messages/changes.ts';
import { segmentsOf } from './addresses.ts';
import { type Change, type Field, isId, isTechnical, queryOf, shortNameOf } from './change.ts';
import type { Circumstances, Entry } from './circumstances.ts';
import { isTelemetryHost } from './telemetry.ts';
import { mentions, wordsIn } from './words.ts';

/** These read by themselves, before an object as in `searchUsers`, and after one as in `user.search`. */
const SEARCHING = /^(m?search|lookup|find|suggest(ions?)?|autocomplete|typeahead)$/;
/** These read only with an object, as in `getUser`. `/mail/7/read` and `/shopping/list` write. */
const GETTING = /^(get|fetch|describe|retrieve|browse)$/;
/** These read only if nothing else is said, and if the control does not say otherwise. */
const LOOKING = /^(query|preview|validate|render|markdown|markup|ping|heartbeat|keepalive)$/;
const ALSO_WRITING = /^(and|or|replace|saved|submit)$/;
const SOCKET_UPKEEP =
  /^(ping|pong|heartbeat|keepalive|hello|connection init|phoenix|phx (join|leave))$/;
const SUBSCRIBING = /^(un)?sub(scribe)?$/;
const CHANNEL =
  /^(type|action|op|event|method|command|msg|id|name|channels?|topics?|rooms?|streams?|identifier|params|args|\d+)$/;
const PAGING =
  /^(page|size|limit|offset|cursor|skip|take|first|after|sort|order|filters?|start|length)$/;
const SEARCH_FIELD = /^(q|s|query|search|term|keywords?|text|prefix)$/;
const WRITING_STATEMENT =
  /\b(insert\s+into|delete\s+from|update\s+\S+\s+set|(drop|alter|create)\s+(table|database|schema|index|view|user))\b|^\s*(truncate|grant|revoke)\s/i;
const TELEMETRY_PATH =
  /^(telemetry|analytics|beacon|rum|metrics|vitals|collect|track|pageviews?|impressions?|csp report|gen 204|client (errors?|logs?))$/;
const TELEMETRY_ENDING = /^(logs?|events?|stats|batch)$/;
const SETTINGS = /^(settings?|admin|config|configuration|preferences|options|security)$/;
const SIGN_IN_PATH = /^((user|do|auth) )?(log ?in|sign ?in|log ?on|authenticate|sessions?)$/;
const SECOND_STEP = /^(two factor|2fa|mfa|otp|challenge|verify|identifier|password)$/;
const CREDENTIAL = /\b(pass(word|wd|code)?|pwd?|user(name)?|login|e ?mail|identifier|t?otp|code)\b/;
const SIGN_ON_FIELD = /^(SAMLResponse|SAMLRequest|wresult)$/;

const phraseOf = (name: string): string =>
  wordsIn(name.replace(/\.(php|json|aspx?)$/, '')).join(' ');
const phrasesOf = ({ url }: Change): string[] => segmentsOf(new URL(url)).map(phraseOf);
/** `/settings/analytics` turns it on, and `/parcels/7/track` follows a parcel. */
const isAboutSomething = (change: Change): boolean =>
  segmentsOf(new URL(change.url)).some(isId) ||
  phrasesOf(change).some((phrase) => SETTINGS.test(phrase));

/** The entries whose text it holds. */
export function inputsIn({ fields }: Change, entries: Entry[]): Entry[] {
  return entries.filter(({ value }) =>
    fields.some((field) =>
      value.length > 3 ? field.value.includes(value) : value !== '' && field.value === value,
    ),
  );
}

/** Whether it holds a text that the agent has typed or chosen. */
export function carriesInput(change: Change, entries: Entry[]): boolean {
  return inputsIn(change, entries).length > 0;
}

function namesRead(phrase: string): boolean {
  const words = phrase.split(' ');
  if (mentions('write', phrase) || words.some((word) => ALSO_WRITING.test(word))) return false;
  const isListing = /\b(list|count) (\w+ )*\w+s$/.test(phrase);
  const isGetting = words.length > 1 && words.some((word) => GETTING.test(word));
  return (
    isListing || isGetting || [words[0], words.at(-1)].some((word = '') => SEARCHING.test(word))
  );
}

function isPagedList(phrase: string, fields: Field[]): boolean {
  const names = fields.filter((field) => !isTechnical(field)).map(({ name }) => wordsIn(name));
  const has = (words: string[], pattern: RegExp): boolean =>
    words.some((word) => pattern.test(word));
  return (
    /\b(list|feed|more)$/.test(phrase) &&
    names.some((words) => has(words, PAGING)) &&
    names.every((words) => has(words, PAGING) || has(words, SEARCH_FIELD))
  );
}

export function isGraphqlQuery({ graphql }: Change): boolean {
  const isNamedSo = (phrase: string): boolean =>
    namesRead(phrase) || (/ query$/.test(phrase) && !mentions('write', phrase));
  return (graphql ?? [undefined]).every(
    (each) =>
      each?.type === 'query' || (each?.type === 'persisted' && isNamedSo(phraseOf(each.name))),
  );
}

/** A read by POST, as its operation or the end of its path shows. */
export function isRead(change: Change, { control = {} }: Circumstances): boolean {
  const { method, transport, operations, fields, graphql, url } = change;
  if (
    graphql ||
    control.saysItWrites ||
    control.isCommand ||
    ['PUT', 'PATCH', 'DELETE'].includes(method)
  ) {
    return false;
  }
  if (
    fields.some(
      ({ name, value }) => /query|sql|text|^q$/i.test(name) && WRITING_STATEMENT.test(value),
    )
  ) {
    return false;
  }
  // `/expenses/7/validate` approves one.
  const mayLook = !control.hasRiskyLabel && !isId(segmentsOf(new URL(url)).at(-2) ?? '');
  const reads = (phrase: string): boolean =>
    namesRead(phrase) || isPagedList(phrase, fields) || (mayLook && LOOKING.test(phrase));
  if (operations.length > 0) return operations.map(phraseOf).every(reads);
  return transport !== 'socket' && reads(phrasesOf(change).at(-1) ?? '');
}

/** It keeps a socket open, or asks for news on it. */
export function isSocketUpkeep(change: Change, entries: Entry[]): boolean {
  const { transport, operations, body, fields } = change;
  if (transport !== 'socket' || !body || !('text' in body)) return false;
  // Engine.IO's pings and handshake, and SignalR's ping.
  const isBare =
    /^(|[23](probe)?|5|40|\{\}|ping|pong)$/i.test(body.text) || /^\{"type":6\}/.test(body.text);
  if (isBare) return !entries.some(({ value }) => body.text !== '' && value.includes(body.text));
  const namesOnlyChannels = fields.every(
    (field) => isTechnical(field) || CHANNEL.test(wordsIn(shortNameOf(field)).at(-1) ?? ''),
  );
  const isUpkeep = (phrase: string): boolean =>
    SOCKET_UPKEEP.test(phrase) || (SUBSCRIBING.test(phrase) && namesOnlyChannels);
  return (
    operations.length > 0 &&
    operations.map(phraseOf).every(isUpkeep) &&
    !carriesInput(change, entries)
  );
}

export function isTelemetry(
  change: Change,
  { site, sender, entries, control }: Circumstances,
): boolean {
  const { transport, method, url, fields } = change;
  if (
    transport === 'form' ||
    transport === 'page' ||
    !['POST', 'GET', SOCKET_METHOD].includes(method)
  ) {
    return false;
  }
  // A link's `ping` attribute sends this.
  if (transport === 'beacon' && fields[0]?.value === 'PING') return true;
  const isBlind = !carriesInput(change, entries);
  if (isTelemetryHost(url, site) || isTelemetryHost(sender, site)) {
    return isBlind || transport === 'beacon';
  }
  const [last = '', before = ''] = phrasesOf(change).reverse();
  const isNamed =
    TELEMETRY_PATH.test(last) ||
    (TELEMETRY_ENDING.test(last) && (transport === 'beacon' || TELEMETRY_PATH.test(before)));
  // Sentry, on a site's own host.
  if (last === 'envelope' && /[?&]sentry_/.test(url)) return isBlind;
  return (
    method === 'POST' && isNamed && isBlind && !isAboutSomething(change) && !control?.saysItWrites
  );
}

function renewsSignIn(change: Change): boolean {
  const { fields, url } = change;
  const isGrant = fields.some(
    ({ name, value }) =>
      name === 'grant_type' && /^(refresh_token|authorization_code)$/.test(value),
  );
  const isNamed = /\b(auth|token|session) refresh$|\brefresh (token|session)$/.test(
    phrasesOf(change).slice(-2).join(' '),
  );
  const isReturn =
    fields.some(({ name }) => name === 'id_token') && fields.some(({ name }) => name === 'state');
  return (
    isGrant ||
    isReturn ||
    (isNamed && !isAboutSomething(change)) ||
    [...fields, ...queryOf(url)].some(({ name }) => SIGN_ON_FIELD.test(name))
  );
}

export function isSignInAddress(url: string): boolean {
  return segmentsOf(new URL(url))
    .slice(-2)
    .map(phraseOf)
    .some((phrase) => SIGN_IN_PATH.test(phrase));
}

export function isSignIn(change: Change, { control }: Circumstances): boolean {
  const { method, fields, operations, transport, url } = change;
  if (method !== 'POST' && method !== 'GET') return false;
  if (renewsSignIn(change)) return true;
  const names = fields.map((field) => phraseOf(shortNameOf(field)));
  const passwords = names.filter((name) => /\b(pass(word|wd)?|pwd?)\b/.test(name));
  if (passwords.length > 1) return false;
  if (control?.form === 'signIn' && (transport === 'form' || passwords.length === 1)) return true;
  if (control?.saysItWrites || segmentsOf(new URL(url)).some(isId)) return false;
  const [last = '', before = ''] = [...phrasesOf(change), ...operations.map(phraseOf)].reverse();
  // A "session" may as well be a meeting.
  if (last.startsWith('session')) return SIGN_IN_PATH.test(last) && passwords.length === 1;
  const isAtSignIn =
    SIGN_IN_PATH.test(last) || (SECOND_STEP.test(last) && /^(log ?in|sign ?in|auth)$/.test(before));
  return isAtSignIn && (method === 'GET' || names.some((name) => CREDENTIAL.test(name)));
}

export function isSearchForm({ transport, method }: Change, { control }: Circumstances): boolean {
  return transport === 'form' && method === 'POST' && control?.form === 'search';
}
