// Takes apart what a page sends, so that it can be judged, shown and known again.
import { parseJson } from '../../bridge/protocol/json.ts';
import type { Endpoint } from '../../bridge/protocol/changes.ts';
import { isSecretName, maskUrl } from '../../bridge/protocol/secrets.ts';
import { withoutQuery } from '../../bridge/protocol/sites.ts';
import { sha256, shorten } from '../../bridge/protocol/text.ts';
import { type Body, type Outgoing, SOCKET_METHOD } from '../messages/changes.ts';
import { COMMAND_PARAMETER, segmentsOf } from './addresses.ts';
import { graphqlOf, type GraphqlOperation } from './graphql.ts';
import { riskIn, wordsIn } from './words.ts';

/** One value of a body. In JSON its name is its path, such as `items.0.price`. */
export interface Field {
  name: string;
  value: string;
}

export interface Change extends Outgoing {
  fields: Field[];
  /** The body was too large to take apart whole. */
  isCut: boolean;
  /** What it asks the server to do, where it says. A batch has several. */
  operations: string[];
  graphql?: GraphqlOperation[];
  /** The same for a retry, whose tokens and times may differ. */
  digest: string;
  /** Its address, less the tokens in it. */
  place: string;
}

const MAX_FIELDS = 20_000;
const MAX_DEPTH = 40;
const MAX_PATH_CHARS = 200;
const OPERATION_NAME = /^[a-z$_][\w.:/$-]{0,59}$/i;
/** Where a socket's message, or a call in a batch, says what it is. */
const MESSAGE_TYPE = /^(\d+\.)?((header\.)?msg_?type|type|event|msg)$/i;
const PASSING_NAME =
  /(^| )(nonce|timestamp|ts|seq|sequence|ack|rand|random|captcha|(request|req|msg|message|trace|correlation|mutation|idempotency) (id|key))$/;
const FORM_ENCODED = /^[^\s=&{"<]+=[^\s&]*(&[^\s&]*)*$/;
const ID_SEGMENT =
  /^[\d.,_-]+$|^(?=.*\d)[\da-f-]{7,}$|^(?=.*\d.*\d)(?=.*[a-z])[\w=~+-]{12,}$|^[a-z]+[-_:]\d\w*$|@|\.(?!(php|aspx?|ashx|jsp|cgi|do|action|json|xml|html?)$)[a-z\d]{1,5}$/i;

export function isId(segment: string): boolean {
  return ID_SEGMENT.test(segment);
}

/** A field that holds JSON as text is taken apart too. */
function* leavesOf(value: unknown, name: string, depth = 0): Generator<Field> {
  const inner = typeof value === 'string' && /^\s*[[{]/.test(value) ? parseJson(value) : undefined;
  const whole = inner ?? value;
  const entries = typeof whole === 'object' && whole ? Object.entries(whole) : [];
  if (entries.length === 0 || depth === MAX_DEPTH) {
    yield { name, value: typeof value === 'string' ? value : JSON.stringify(value) };
    return;
  }
  for (const [key, each] of entries) {
    yield* leavesOf(each, name ? `${name}.${key}` : key, depth + 1);
  }
}

/** A binary format often frames JSON documents, one right after another, or holds plain texts. */
function textsIn(binary: string): string[] {
  const runs = binary.match(/[^\p{Cc}\ufffd]{4,}/gu) ?? [];
  return runs.flatMap((run) => run.split(/(?<=^\w{1,20}|\})(?=\{["}])/u));
}

function entriesOf(body: Body | undefined): [string, unknown][] {
  if (!body) return [];
  if ('bytes' in body) {
    return textsIn(body.asText ?? '').map((text, index) => [String(index), text]);
  }
  if ('fields' in body) return body.fields;
  if (FORM_ENCODED.test(body.text)) return [...new URLSearchParams(body.text)];
  // Socket.IO and SignalR put a mark before or after their JSON.
  // eslint-disable-next-line no-control-regex -- The record separator is SignalR's.
  const json = parseJson(body.text.replace(/^\d+(\/[^,]*,\d*)?(?=[[{])|\x1e$/g, ''));
  return body.text === '' ? [] : [['', typeof json === 'object' && json ? json : body.text]];
}

function operationsOf({ transport, body }: Outgoing, fields: Field[], query: Field[]): string[] {
  // A list names its event first, as in Socket.IO, or after two counters and a topic, as in Phoenix.
  const isList = body && 'text' in body && /^[^{]*\[/.test(body.text.slice(0, 100));
  const event = isList && (/^(null|\d+)$/.test(fields[0]?.value ?? '') ? '3' : '0');
  // A "mode" more often says how than what.
  const namesIt = ({ name, value }: Field): boolean =>
    (COMMAND_PARAMETER.test(name.replace(/^\d+\./, '')) &&
      (name !== 'mode' || riskIn([value], 'commands') !== undefined)) ||
    (transport === 'socket' && (name === event || MESSAGE_TYPE.test(name)));
  return [...query, ...fields]
    .filter(namesIt)
    .flatMap(({ value }) => (OPERATION_NAME.test(value) ? value : []));
}

/** Tokens, counters and the time of sending, which differ between two tries at the same change. */
export function isPassing({ name, value }: Field): boolean {
  const isNow = /^\d{13}$/.test(value) && Math.abs(Number(value) - Date.now()) < 600_000;
  return (
    isNow ||
    name === '_' ||
    /csrf|xsrf|_token$/i.test(name) ||
    PASSING_NAME.test(wordsIn(name).join(' '))
  );
}

export function queryOf(url: string): Field[] {
  return [...new URL(url).searchParams].map(([name, value]) => ({ name, value }));
}

export async function readChange(outgoing: Outgoing): Promise<Change> {
  const { method, url, body } = outgoing;
  const leaves = entriesOf(body)
    .values()
    .flatMap(([name, value]) => leavesOf(value, name))
    .take(MAX_FIELDS + 1)
    .toArray();
  const isCut = leaves.length > MAX_FIELDS || (body && 'isCut' in body && body.isCut) === true;
  // JSON-RPC numbers its calls.
  const isRpc = leaves.some(({ name }) => /^(\d+\.)?jsonrpc$/.test(name));
  const fields = leaves
    .slice(0, MAX_FIELDS)
    .filter(({ name }) => !isRpc || !/^(\d+\.)?id$/.test(name));
  const query = queryOf(url);
  const graphql = ['POST', SOCKET_METHOD].includes(method) ? graphqlOf(fields) : undefined;
  const operations = graphql?.map(({ name }) => name) ?? operationsOf(outgoing, fields, query);
  const lasting = [...query, ...fields].filter((field) => !isPassing(field));
  const opaque = isCut || (body && 'bytes' in body) ? body : undefined;
  return {
    ...outgoing,
    fields,
    isCut,
    operations: [...new Set(operations)].filter(Boolean),
    graphql,
    place: JSON.stringify([withoutQuery(url), query.filter((field) => !isPassing(field))]),
    digest: await sha256(JSON.stringify([method, withoutQuery(url), lasting, opaque])),
  };
}

export function endpointOf(change: Change, site?: string): Endpoint {
  const url = new URL(maskUrl(change.url.replace(/^ws/, 'http')));
  const segments = segmentsOf(url).map((segment) =>
    isId(segment) || segment === '***' ? '*' : segment,
  );
  return {
    method: change.method,
    path: shorten(`${url.origin === site ? '' : url.host}/${segments.join('/')}`, MAX_PATH_CHARS),
    operation: change.operations.join(' ') || undefined,
  };
}

/** The last part of a field's path that is no index, which is what a form would call it. */
export function shortNameOf({ name }: Field): string {
  return name.split(/[.[\]]+/).findLast((part) => /\D/.test(part)) ?? name;
}

export function isTechnical(field: Field): boolean {
  return (
    isPassing(field) || (isSecretName(field.name) && !/pass|pwd|card|cv[vc]|pin/i.test(field.name))
  );
}
