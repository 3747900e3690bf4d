import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import {
  type AgentQuestion,
  type ChatState,
  MAX_PROMPT_CHARS,
  type PersonsAnswer,
} from '../../../bridge/protocol/chat.ts';
import { Option } from '../parts/option.tsx';
import { t } from '../parts/words.ts';
import { command } from './ask.ts';
import { useChat } from './conversation.ts';

const MAX_BEGUN = 20;
/** What has been picked and typed outlasts a look at another chat. */
const begun = new Map<string, PersonsAnswer[]>();

interface FieldProps extends AgentQuestion {
  group: string;
  answer: PersonsAnswer;
  onAnswer: (answer: PersonsAnswer) => void;
}

function Field({
  question,
  detail,
  options = [],
  multiSelect,
  group,
  answer,
  onAnswer,
}: FieldProps): JSX.Element {
  const { id, selected, custom = '' } = answer;
  const pick = (label: string, isOn: boolean): void => {
    const others = selected.filter((each) => each !== label);
    onAnswer(
      multiSelect
        ? { ...answer, selected: isOn ? [...others, label] : others }
        : { id, selected: [label] },
    );
  };
  const ownAnswer = t(options.length > 0 ? 'otherAnswer' : 'yourAnswer');
  return (
    <fieldset>
      <legend dir="auto">{question}</legend>
      {detail && <p class="quiet">{detail}</p>}
      {options.map(({ label, description }, index) => (
        <Option
          key={index}
          group={multiSelect ? undefined : group}
          title={label}
          meaning={description}
          checked={selected.includes(label)}
          onPick={(isOn) => pick(label, isOn)}
        />
      ))}
      <input
        aria-label={ownAnswer}
        placeholder={ownAnswer}
        maxLength={MAX_PROMPT_CHARS}
        value={custom}
        onInput={(event) =>
          onAnswer({ id, selected: multiSelect ? selected : [], custom: event.currentTarget.value })
        }
      />
    </fieldset>
  );
}

/** All of its words are the model's, so it looks like no card, and its buttons have words of ours. */
export function Question({
  id: question,
  questions,
}: NonNullable<ChatState['asking']>): JSX.Element {
  const { host, chat } = useChat();
  const [given, setGiven] = useState<PersonsAnswer[]>(
    begun.get(question) ?? questions.map(({ id }) => ({ id, selected: [] })),
  );
  keepNewest(begun.set(question, given), MAX_BEGUN);
  const answers = given.map(({ custom, ...rest }) => ({
    ...rest,
    custom: custom?.trim() || undefined,
  }));
  const isAnswered = answers.some(({ selected, custom }) => selected.length > 0 || custom);
  const submit = (event: Event): void => {
    event.preventDefault();
    command(host, 'answer', { chat, question, answers });
  };
  return (
    <form class="question" aria-label={t('agentAsks')} onSubmit={submit}>
      <small>{t('agentAsks')}</small>
      {given.map((answer, index) => (
        <Field
          key={index}
          {...(questions[index] as AgentQuestion)}
          group={`${question}-${index}`}
          answer={answer}
          onAnswer={(changed) => setGiven(given.with(index, changed))}
        />
      ))}
      <div class="row">
        <button disabled={!isAnswered}>{t('sendAnswer')}</button>
        <button
          type="button"
          class="link"
          onClick={() => command(host, 'answer', { chat, question })}
        >
          {t('skip')}
        </button>
      </div>
    </form>
  );
}
