import { ShieldQuestion } from 'lucide-preact';
import { type ComponentChildren, createContext, type JSX } from 'preact';
import { useContext } from 'preact/hooks';
import type { Level } from '../../../bridge/protocol/access.ts';
import type { Card, CardAnswer } from '../../messages/cards.ts';
import { Option } from '../parts/option.tsx';
import { t, type Word } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';

/** Whether the card has stood still for long enough to take a yes. */
export const ArmedContext = createContext(false);

interface FrameProps {
  card: Card;
  title: string;
  origin?: string;
  children: ComponentChildren;
}

export function CardFrame({ card, title, origin, children }: FrameProps): JSX.Element {
  return (
    <article class={`card ${card.kind}`} aria-labelledby={`${card.id}-title`}>
      <p class="asker">
        <ShieldQuestion />
        <bdi>{card.sessionLabel}</bdi>
      </p>
      <h3 id={`${card.id}-title`}>
        {title} {origin && <span class="origin">{origin}</span>}
      </h3>
      {children}
    </article>
  );
}

interface AnswerProps extends Omit<CardAnswer, 'card'> {
  card: Card;
  word: Word;
  tone?: 'primary' | 'danger' | 'link';
  isUnready?: boolean;
}

export function AnswerButton({ card, word, tone, isUnready, ...answer }: AnswerProps): JSX.Element {
  const isArmed = useContext(ArmedContext);
  const isYes = answer.choice !== 'deny' && answer.choice !== 'block';
  return (
    <button
      class={tone}
      disabled={isUnready || (isYes && !isArmed)}
      onClick={() => send({ type: 'answer', card: card.id, ...answer })}
    >
      {t(word)}
    </button>
  );
}

interface LevelChoiceProps {
  card: Card;
  offered: Level[];
  level: Level;
  onPick: (level: Level) => void;
}

export function LevelChoice({ card, offered, level, onPick }: LevelChoiceProps): JSX.Element {
  return (
    <fieldset>
      <legend class="unseen">{t('level')}</legend>
      {offered.map((each) => (
        <Option
          key={each}
          group={card.id}
          title={t(`level_${each}`)}
          meaning={t(`explain_${each}`)}
          checked={level === each}
          onPick={() => onPick(each)}
        />
      ))}
    </fieldset>
  );
}

/** Set apart, so that it cannot pass for the extension's own words. */
export function Reason({ text }: { text: string }): JSX.Element {
  return (
    <figure>
      <figcaption>{t('agentSays')}</figcaption>
      <blockquote>{text}</blockquote>
    </figure>
  );
}

export function SensitiveWarning({ sites = [] }: { sites?: string[] }): JSX.Element | null {
  return sites.length > 0 ? <p class="warning">{t('afterSensitive', sites.join(', '))}</p> : null;
}
