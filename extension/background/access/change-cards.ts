// What a card shows of a change: the fields that matter first, each by the label that the page gave it.
import { stricterMode } from '../../../bridge/protocol/access.ts';
import { wordBytes } from '../../../bridge/protocol/bytes.ts';
import { isSecretLabel, isSecretName, maskUrl } from '../../../bridge/protocol/secrets.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import type { CardField, Choice, ConfirmCard } from '../../messages/cards.ts';
import { type PageField, SECRET_VALUE, type Surroundings } from '../../messages/content.ts';
import { type Field, isTechnical, queryOf, shortNameOf } from '../../risk/change.ts';
import type { Entry } from '../../risk/circumstances.ts';
import type { SessionScope } from './call.ts';
import { isAlwaysAsked, type Judged, modeFor } from './verdicts.ts';

/** Of each sort that the agent has not changed, this many show without a click. */
const MAX_UNCHANGED = 8;
/** Chrome keeps 10 MB for all cards. */
const MAX_CARD_CHARS = 200_000;
const CHARS_PER_FIELD = 40;
const MIN_TELLING_CHARS = 3;

type Shown = Pick<ConfirmCard, 'fields' | 'pageFields' | 'change'>;

interface Row extends CardField {
  /** It is empty, or a token. */
  isMinor: boolean;
}

const isEntered = ({ label, name, id }: PageField, entries: Entry[]): boolean =>
  entries.some((entry) =>
    entry.name === '' ? entry.label !== '' && entry.label === label : entry.name === (name || id),
  );

function rowOfPageField(field: PageField, entries: Entry[]): Row {
  const { label, value, type, name } = field;
  const isHidden = type === 'hidden';
  const isChanged = !isHidden && (field.isChanged || isEntered(field, entries));
  const isToken = isHidden && isTechnical({ name, value });
  return {
    name: label,
    value: isToken ? SECRET_VALUE : value,
    isChanged,
    isHidden,
    isMinor: isToken || (value === '' && !isChanged),
  };
}

/** A request knows a field by its name, or else holds the same text. */
function rowOfSent(field: Field, onPage: PageField[], entries: Entry[], secrets: string[]): Row {
  const { name, value } = field;
  const names = [name, shortNameOf(field)];
  const isIt = (each: Entry): boolean =>
    each.value.length >= MIN_TELLING_CHARS && each.value === value;
  const named = onPage.filter((each) => name !== '' && names.includes(each.name || each.id));
  const masked = secrets.includes(value)
    ? onPage.filter((each) => each.value === SECRET_VALUE)
    : [];
  const match =
    named.find(({ sent }) => sent.includes(value)) ??
    named[0] ??
    onPage.find(isIt) ??
    (masked.length === 1 ? masked[0] : undefined);
  const entry = entries.findLast(
    (each) => isIt(each) || (each.name !== '' && names.includes(each.name)),
  );
  const isSecret =
    match?.value === SECRET_VALUE ||
    isSecretName(shortNameOf(field)) ||
    isSecretLabel(shortNameOf(field));
  // "2" says less than the option that it stands for. What is sent is never replaced by anything else.
  const shown = match?.sent.length === 1 && match.sent[0] === value ? match.value : value;
  const isChanged = entry !== undefined || match?.isChanged === true;
  const isVisible = match !== undefined && match.type !== 'hidden';
  return {
    name: (isVisible ? match.label : entry?.label) || name,
    value:
      isSecret && value !== ''
        ? SECRET_VALUE
        : secrets.reduce((text, secret) => text.replaceAll(secret, SECRET_VALUE), shown),
    isChanged,
    isHidden: match?.type === 'hidden',
    isMinor: !isChanged && (isTechnical(field) || /^(null|\[\]|\{\}|)$/.test(value)),
  };
}

/** What the page does not show comes before what it does, since only the card can tell of it. */
function arranged(rows: Row[]): { first: CardField[]; others: CardField[]; isCut: boolean } {
  const unchanged = rows.filter(({ isChanged, isMinor }) => !isChanged && !isMinor);
  const leading = new Set([
    ...rows.filter(({ isChanged }) => isChanged),
    ...unchanged.filter(({ isHidden }) => isHidden).slice(0, MAX_UNCHANGED * 2),
    ...unchanged.filter(({ isHidden }) => !isHidden).slice(0, MAX_UNCHANGED),
  ]);
  let [room, isCut] = [MAX_CARD_CHARS, false];
  const fit = ({ name, value, isChanged, isHidden }: Row): CardField[] => {
    const kept = shorten(value, Math.max(MAX_CARD_CHARS / 1000, Math.floor(room / 2)));
    room -= name.length + kept.length + CHARS_PER_FIELD;
    isCut ||= room < 0 || kept !== value;
    return room < 0 ? [] : [{ name, value: kept, isChanged, isHidden }];
  };
  const first = [...leading].flatMap(fit);
  return { first, others: rows.filter((row) => !leading.has(row)).flatMap(fit), isCut };
}

const amountsIn = ({ amounts }: Surroundings): CardField[] =>
  amounts.map((value) => ({ name: '', value }));

/** For a script's control, of which nobody knows yet what it sends. */
export function showSurroundings(surroundings: Surroundings, entries: Entry[]): CardField[] {
  const { first } = arranged(surroundings.fields.map((field) => rowOfPageField(field, entries)));
  return [...amountsIn(surroundings), ...first];
}

function offersFor(scope: SessionScope, judged: Judged): Choice[] {
  if (
    judged.grade !== 'ordinary' ||
    isAlwaysAsked(scope, judged) ||
    modeFor(scope, judged) !== 'standard'
  ) {
    return [];
  }
  // The agent's config can keep a site from being relaxed.
  const mayRelax = stricterMode('relaxed', scope.session.requestedMode) === 'relaxed';
  return mayRelax ? ['session', 'always', 'relax'] : ['session', 'always'];
}

/** `form` is given before the input, and holds just what the form would send. */
export function showChange(
  scope: SessionScope,
  judged: Judged,
  around: Surroundings,
  form?: PageField[],
): Shown {
  const { change, kind, page, cause } = judged;
  const { method, url, body } = change;
  const secrets = [...scope.session.fieldSecrets];
  const sent = [...change.fields, ...(change.transport === 'socket' ? [] : queryOf(url))];
  const rows = form
    ? [
        ...form.map((field) => rowOfPageField(field, page.entries)),
        ...(change.method === 'GET' ? [] : queryOf(url)).map((field) => ({
          ...rowOfSent(field, [], [], secrets),
          isHidden: true,
        })),
      ]
    : sent.map((field) => rowOfSent(field, around.fields, page.entries, secrets));
  if (body && 'bytes' in body) {
    rows.push({
      name: '',
      value: body.bytes === undefined ? '…' : `[${wordBytes(body.bytes)}]`,
      isMinor: false,
    });
  }
  const { first, others, isCut } = arranged(rows);
  // A socket sends a text key by key, and a binary body shows none of it.
  const isUnseen =
    !form &&
    change.transport !== 'page' &&
    !rows.some(({ isChanged }) => isChanged) &&
    cause?.deed.verb === 'fill';
  const typed = page.entries
    .slice(-1)
    .map(({ label, value }) => ({ name: label, value: value || SECRET_VALUE, isChanged: true }));
  return {
    fields: first,
    pageFields: [...(judged.grade === 'pay' ? amountsIn(around) : []), ...(isUnseen ? typed : [])],
    change: {
      method,
      url: maskUrl(url, (text) => secrets.includes(text)),
      kind,
      isHeld: false,
      otherFields: others,
      isCut: isCut || change.isCut,
      offers: offersFor(scope, judged),
    },
  };
}
