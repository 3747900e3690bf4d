// A change is harmless only on evidence. Each function here is one kind of it.
import { segmentsOf } from './addresses.ts';
import { type Change, type Field, isTechnical, shortNameOf } from './change.ts';
import type { Circumstances, Entry } from './circumstances.ts';
import { isTelemetryHost } from './telemetry.ts';
import { mentions, wordsIn } from './words.ts';

/** By itself such a word reads. */
const READ_ALONE =
  /^_?(search|msearch|query|lookup|find|suggest(ions?)?|autocomplete|typeahead|preview|validate|render|markdown|markup|poll|ping|heartbeat|keepalive)$/;
/** These read only before their object, as in `getUser`. `/mail/7/read` and `/shopping/list` write. */
const READ_VERB = /^(get|list|fetch|load|describe|count|retrieve|browse)$/;
const SOCKET_READ =
  /^(ping|pong|heartbeat|keepalive|ack|hello|sub|unsub|subscribe|unsubscribe|connection init|phx (join|leave))$/;
const PAGING =
  /^(page|size|limit|offset|cursor|skip|take|first|after|sort|order|filters?|start|length)$/;
const SEARCH_FIELD = /^(q|s|query|search|term|keywords?|text|prefix)$/;
const WRITING_STATEMENT = /^\s*(insert|update|delete|drop|alter|create|truncate|grant|replace)\s/i;
const TELEMETRY_PATH =
  /^(telemetry|analytics|beacon|rum|metrics|vitals|collect|track|pageviews?|impressions?|envelope|csp report|gen 204|client (errors?|logs?))$/;
const SETTINGS = /^(settings?|admin|config|configuration|preferences|options)$/;
const SIGN_IN_PATH =
  /\b(log ?in|sign ?in|log ?on|authenticate|sso|saml|sessions?|two factor|2fa|mfa|otp)\b/;
const SIGN_IN_FIELD = /^(SAMLResponse|SAMLRequest|id_token|wresult|refresh_?token)$/i;

const phrasesOf = ({ url }: Change): string[] =>
  segmentsOf(new URL(url)).map((segment) =>
    wordsIn(segment.replace(/\.(php|json|aspx?)$/, '')).join(' '),
  );

/** Whether it holds a text that the agent has typed or chosen. */
export function carriesInput({ fields }: Change, { entries }: Circumstances): boolean {
  return entries.some(({ value }) =>
    fields.some((field) =>
      value.length > 3 ? field.value.includes(value) : value !== '' && field.value === value,
    ),
  );
}

function namesRead(phrase: string): boolean {
  const words = phrase.split(' ');
  if (mentions('write', phrase) || words.some((word) => /^(and|or)$/.test(word))) return false;
  const hasVerb =
    words.slice(0, -1).some((word) => READ_VERB.test(word)) ||
    (words.length > 1 && words.at(-1) === 'get');
  return hasVerb || [words[0], words.at(-1)].some((word = '') => READ_ALONE.test(word));
}

function isPagedList(phrase: string, fields: Field[]): boolean {
  const names = fields.filter((field) => !isTechnical(field)).map(({ name }) => wordsIn(name));
  const isPaging = (words: string[]): boolean =>
    words.some((word) => PAGING.test(word) || SEARCH_FIELD.test(word));
  return (
    /\b(list|feed|more)$/.test(phrase) &&
    names.some((words) => words.some((word) => PAGING.test(word))) &&
    names.every(isPaging)
  );
}

export function isGraphqlQuery({ graphql }: Change): boolean {
  return (graphql ?? [undefined]).every(
    (each) =>
      each?.type === 'query' ||
      (each?.type === 'persisted' && namesRead(wordsIn(each.name).join(' '))),
  );
}

/** A read by POST, as its operation or the end of its path shows. */
export function isRead(change: Change, { control }: Circumstances): boolean {
  const { method, transport, operations, fields, graphql } = change;
  if (graphql || control?.saysItWrites || ['PUT', 'PATCH', 'DELETE'].includes(method)) return false;
  if (
    fields.some(
      ({ value }) => WRITING_STATEMENT.test(value) && /\b(from|into|table|set)\b/i.test(value),
    )
  )
    return false;
  const phrases = operations.map((name) => wordsIn(name).join(' '));
  if (phrases.length > 0)
    return phrases.every((phrase) => namesRead(phrase) || isPagedList(phrase, fields));
  const last = phrasesOf(change).at(-1) ?? '';
  return transport !== 'socket' && (namesRead(last) || isPagedList(last, fields));
}

/** It keeps a socket open, or asks for news on it. */
export function isSocketUpkeep(
  { transport, operations, body, fields }: Change,
  entries: Entry[],
): boolean {
  if (transport !== 'socket' || !body || !('text' in body)) return false;
  // Engine.IO's pings and handshake, and SignalR's ping.
  const isBare =
    /^(|[23](probe)?|5|40|\{\}|ping|pong)$/i.test(body.text) || /^\{"type":6\}/.test(body.text);
  if (isBare) return !entries.some(({ value }) => body.text !== '' && value.includes(body.text));
  const phrases = operations.map((name) => wordsIn(name).join(' '));
  const isSubscription = phrases.some((phrase) => phrase.includes('sub'));
  return (
    SOCKET_READ.test(phrases.at(-1) ?? '') &&
    !(isSubscription && fields.some(({ name }) => /mail|plan|price|user/i.test(name)))
  );
}

export function isTelemetry(change: Change, circumstances: Circumstances): boolean {
  const { transport, method, url } = change;
  const { site, sender } = circumstances;
  if (transport === 'form' || transport === 'page') return false;
  // A link's `ping` attribute sends this.
  if (transport === 'beacon' && change.fields[0]?.value === 'PING') return true;
  const isBlind = transport === 'beacon' || !carriesInput(change, circumstances);
  if (isTelemetryHost(url, site) || isTelemetryHost(sender, site)) return isBlind;
  const phrases = phrasesOf(change);
  // `/settings/analytics` turns it on, and `/parcels/7/track` follows a parcel.
  const isAboutSomething = phrases.some((phrase) => SETTINGS.test(phrase) || /^\d+$/.test(phrase));
  const isNamed = phrases.slice(-2).some((phrase) => TELEMETRY_PATH.test(phrase));
  const isLog = transport === 'beacon' && /^(logs?|events?|stats)$/.test(phrases.at(-1) ?? '');
  return (
    method === 'POST' &&
    (isNamed || isLog) &&
    !isAboutSomething &&
    !carriesInput(change, circumstances) &&
    !circumstances.control?.saysItWrites
  );
}

export function isSignIn(change: Change, { control }: Circumstances): boolean {
  const { method, fields, operations } = change;
  if (method !== 'POST' && method !== 'GET') return false;
  if (fields.some(({ name }) => SIGN_IN_FIELD.test(name))) return true;
  const phrases = phrasesOf(change);
  const place = [...phrases.slice(-2), ...operations.flatMap(wordsIn)].join(' ');
  if (/\b(auth|token|session) refresh\b|\brefresh (token|session)\b/.test(place)) return true;
  const names = fields.map((field) => wordsIn(shortNameOf(field)).join(' '));
  const passwords = names.filter((name) => /\b(pass(word|wd)?|pwd?)\b/.test(name));
  if (passwords.length > 1 || phrases.some((phrase) => /^(settings?|security)$/.test(phrase)))
    return false;
  const isAtSignIn = SIGN_IN_PATH.test(place);
  if (control?.form === 'signIn')
    return isAtSignIn || change.transport === 'form' || passwords.length === 1;
  // A step with only a name or a code has no password. A "session" may as well be a meeting.
  return (
    isAtSignIn && !control?.saysItWrites && (passwords.length === 1 || !/\bsessions?\b/.test(place))
  );
}

export function isSearchForm({ transport, method }: Change, { control }: Circumstances): boolean {
  return transport === 'form' && method === 'POST' && control?.form === 'search';
}
