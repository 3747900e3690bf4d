// The grade of a change. Evidence can make it harmless, and words can only raise it.
import { type Grade, isReading, type Risk } from '../messages/changes.ts';
import { gradeOfAddress, segmentsOf } from './addresses.ts';
import { isBackground } from './background.ts';
import { type Change, type Field, isTechnical, shortNameOf } from './change.ts';
import type { Circumstances } from './circumstances.ts';
import * as evidence from './harmless.ts';
import { countWords, gravest, mentions, riskIn, wordsIn } from './words.ts';

/** In a larger body, a field such as `role` is only there because the whole record is. */
const MAX_TELLING_FIELDS = 4;
const MAX_SEGMENT_WORDS = 4;
/** In a path or an operation these name things, and not what is done to them. */
const NOUNS =
  /\b(post|order|book|trade|comment|release|commit|sign|lock|block|admin|public|drop|empty|forward|subscribe)\b/g;
const AMOUNT = /\b(amount|total|sum|price|betrag|montant|importe|valor)\b|金额/;
const PAYEE = /\b(payee|iban|beneficiary|recipient|to|account|card|payment)\b|收款/;
const ADDRESSEE = /^(to|cc|bcc|recipients?)$/;
const MESSAGE = /^(subject|body|message|text|html|content)$/;
const STATE = /^(status|state)$/;
const STATES: [Risk, RegExp][] = [
  ['delete', /^(deleted|trash(ed)?|cancell?ed)$/i],
  ['publish', /^(publish(ed)?|public|live)$/i],
  ['stop', /^(stopped|terminated)$/i],
];
/** With no input at all, only these are asked about. A page's own `/send` or `/run` is how it works. */
const GRAVE_RISKS: (Risk | undefined)[] = ['pay', 'delete', 'signOut', 'stop'];

const withoutNouns = (text: string): string => wordsIn(text).join(' ').replace(NOUNS, '');

/** `/admin/users/7/comments` is about comments, so only the end of a path can be its topic. */
function riskOfTarget({ url, operations, transport }: Change): Risk | undefined {
  const named = segmentsOf(new URL(url)).filter(
    (segment) => /\p{L}/u.test(segment) && countWords(segment) <= MAX_SEGMENT_WORDS,
  );
  const path = transport === 'socket' ? [] : named;
  const ending = [...path.slice(-1), ...operations];
  const plurals = ending.map((text) => wordsIn(text).join(' ').replace(/s\b/g, ''));
  return gravest(
    riskIn(path.slice(-3).map(withoutNouns), 'commands'),
    riskIn(ending.map(withoutNouns), 'commands', 'words', 'topics'),
    riskIn(plurals.map(withoutNouns), 'topics'),
    plurals.some((text) => /\b(transfer|payout|charge|refund|withdrawal)$/.test(text))
      ? 'pay'
      : undefined,
  );
}

function riskOfState(field: Field): Risk | undefined {
  const name = wordsIn(shortNameOf(field)).at(-1) ?? '';
  const state = field.value === 'true' ? name : STATE.test(name) ? field.value : '';
  return STATES.find(([, pattern]) => pattern.test(state))?.[0];
}

function riskOfBody({ fields }: Change): Risk | undefined {
  const filled = fields.filter((field) => field.value !== '' && !isTechnical(field));
  const names = filled.map((field) => wordsIn(shortNameOf(field)).join(' '));
  const has = (pattern: RegExp): boolean => names.some((name) => pattern.test(name));
  const telling = filled.length <= MAX_TELLING_FIELDS ? filled : [];
  return gravest(
    has(AMOUNT) && has(PAYEE) ? 'pay' : undefined,
    has(ADDRESSEE) && has(MESSAGE) ? 'send' : undefined,
    has(/^(sql|script|shell)$/) ? 'run' : undefined,
    riskIn(telling.map(shortNameOf), 'topics'),
    ...telling.map(riskOfState),
  );
}

/** The agent's entries count where the change holds them. */
function riskOfEntries(
  { fields, transport }: Change,
  { entries }: Circumstances,
): Risk | undefined {
  // A form holds them all, even a box that was unticked and so sends nothing.
  const held = entries.filter(
    ({ name, value }) =>
      transport === 'form' ||
      fields.some(
        (field) =>
          (name !== '' && [field.name, shortNameOf(field)].includes(name)) ||
          (value !== '' && field.value === value),
      ),
  );
  return riskIn(
    held.flatMap(({ label, name, heading = '' }) => [
      label,
      name,
      countWords(heading) <= MAX_SEGMENT_WORDS ? heading : '',
    ]),
    'topics',
  );
}

function ownRiskOf(change: Change): Risk | undefined {
  if (isReading(change.method)) {
    const grade = gradeOfAddress(change.url);
    return grade === 'ordinary' ? undefined : grade;
  }
  return gravest(change.method === 'DELETE' ? 'delete' : undefined, riskOfTarget(change));
}

/** A page that an input has led to may finish that input's work as it loads. */
function gradeOnLoad(change: Change, { followsInput }: Circumstances): Grade {
  const { transport, url, operations } = change;
  const risk = ownRiskOf(change);
  if (transport === 'page' || (transport === 'form' && followsInput)) {
    return gravest(risk, riskOfBody(change)) ?? 'ordinary';
  }
  if (transport === 'socket') return 'harmless';
  if (risk && GRAVE_RISKS.includes(risk)) return risk;
  const ending = [...segmentsOf(new URL(url)).slice(-1), ...operations];
  const saysItActs =
    mentions('write', ...ending) ||
    mentions('agree', ...ending) ||
    riskIn(ending.map(withoutNouns), 'commands', 'words');
  return followsInput && saysItActs
    ? (gravest(risk, riskOfBody(change)) ?? 'ordinary')
    : 'harmless';
}

export function gradeOf(change: Change, circumstances: Circumstances): Grade {
  const { control, background } = circumstances;
  if (evidence.isGraphqlQuery(change) || evidence.isSocketUpkeep(change, circumstances.entries)) {
    return 'harmless';
  }
  const ownRisk = ownRiskOf(change);
  // A sign-in holds a password, and `getPayments` names payments. Only a command raises those.
  const command = riskIn(
    [...segmentsOf(new URL(change.url)).slice(-1), ...change.operations].map(withoutNouns),
    'commands',
  );
  const isFormsOwn =
    evidence.isSignIn(change, circumstances) || evidence.isSearchForm(change, circumstances);
  const isReadOnly = evidence.isRead(change, circumstances) || (isFormsOwn && !control?.isCommand);
  if (
    (isReadOnly && !command) ||
    (command !== 'delete' && evidence.isTelemetry(change, circumstances))
  ) {
    return 'harmless';
  }
  if (!control) return gradeOnLoad(change, circumstances);

  const isPagesOwn =
    change.transport !== 'form' &&
    !GRAVE_RISKS.includes(ownRisk) &&
    !evidence.carriesInput(change, circumstances.entries) &&
    isBackground(background, change);
  if (isPagesOwn) return 'harmless';
  return (
    gravest(ownRisk, riskOfBody(change), riskOfEntries(change, circumstances), control.risk) ??
    'ordinary'
  );
}

const rankOf = (grade: Grade): number =>
  grade === 'pay' ? 3 : ['harmless', 'ordinary'].includes(grade) ? Number(grade === 'ordinary') : 2;

/** Whether a yes to one grade is enough for another. Only a yes to a payment covers a payment. */
export function gradeCovers(allowed: Grade, grade: Grade): boolean {
  return rankOf(allowed) >= rankOf(grade);
}
