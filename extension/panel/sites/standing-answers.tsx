// The answers that the person has given about a site, each of which they can change or take back.
import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import { printEndpoint } from '../../../bridge/protocol/changes.ts';
import { revealInvisible } from '../../../bridge/protocol/text.ts';
import type { Verb } from '../../messages/cards.ts';
import { type ChangeKind, keyOfKind, KIND_ANSWERS, type KindRule } from '../../messages/kinds.ts';
import type { SessionSummary } from '../../messages/panel.ts';
import { Picker } from '../parts/choices.tsx';
import { IconButton } from '../parts/icon-button.tsx';
import { lookUp, t, wordRole } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';

export type StandingAnswer = { site: string; session?: SessionSummary } & (
  { kind: ChangeKind; answer?: KindRule['answer'] } | { consequence: string }
);

export function standingAnswers(rules: KindRule[], sessions: SessionSummary[]): StandingAnswer[] {
  return [
    ...rules.map(({ answer, ...kind }) => ({ site: kind.site, kind, answer })),
    ...sessions.flatMap((session) => [
      ...session.kinds.map((kind) => ({ site: kind.site, session, kind })),
      ...session.waivers.map(({ origin: site, consequence }) => ({ site, session, consequence })),
    ]),
  ];
}

function nameOf({ control }: ChangeKind): string {
  if (!control) return t('kindWithNoControl');
  const { verb, key = '', role, name } = control;
  return revealInvisible(`${t(`verb_${verb as Verb}`, key)} “${name || wordRole(role)}”`);
}

function Kind({
  kind,
  answer,
  session,
}: Extract<StandingAnswer, { kind: ChangeKind }>): JSX.Element {
  const name = `${nameOf(kind)}, ${printEndpoint(kind)}`;
  const pick = (value: string): void =>
    send({ type: 'setKind', kind, answer: KIND_ANSWERS.find((each) => each === value) });
  const options = KIND_ANSWERS.map((each): [string, string] => [each, t(`kind_${each}`)]);
  if (session) options.unshift(['', t('thisSession')]);
  return (
    <li class="row">
      <span class="grow">
        <bdi>{nameOf(kind)}</bdi>
        <small>
          <bdi>{revealInvisible(printEndpoint(kind))}</bdi> {session && `· ${session.label}`}
        </small>
      </span>
      <Picker label={t('answerTo', name)} value={answer ?? ''} options={options} onPick={pick} />
      <IconButton icon={X} label={t('takeBack', name)} onClick={() => pick('')} />
    </li>
  );
}

function Waiver({
  site,
  session,
  consequence,
}: Extract<StandingAnswer, { consequence: string }>): JSX.Element {
  const name = lookUp(`waiver_${consequence}`);
  const revoke = (): void =>
    send({ type: 'revokeWaiver', session: session?.name ?? '', origin: site, consequence });
  return (
    <li class="row">
      <span class="grow">
        {name}
        <small>
          {t('thisSession')} · {session?.label}
        </small>
      </span>
      <IconButton icon={X} label={t('takeBack', name)} onClick={revoke} />
    </li>
  );
}

export function StandingAnswers({ answers }: { answers: StandingAnswer[] }): JSX.Element | null {
  if (answers.length === 0) return null;
  return (
    <details class="below answers">
      <summary>{t('standingAnswers', String(answers.length))}</summary>
      <ul>
        {answers.map((each) =>
          'kind' in each ? (
            <Kind key={`${each.session?.name} ${keyOfKind(each.kind)}`} {...each} />
          ) : (
            <Waiver key={`${each.session?.name} ${each.consequence}`} {...each} />
          ),
        )}
      </ul>
    </details>
  );
}
