import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { covers, type Level } from '../../bridge/protocol/access.ts';
import type { Card, Choice, ConfirmCard, SiteCard } from '../messages/panel.ts';
import { t } from './words.ts';
import { send } from './worker-port.ts';

/** A card that has just appeared or moved takes no yes, so a click meant for another cannot approve it. */
const ARMING_MS = 500;

function useArmed(place: string): boolean {
  const [armedAt, setArmedAt] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedAt(place), ARMING_MS);
    return () => clearTimeout(timer);
  }, [place]);
  return armedAt === place;
}

function CardFrame({
  card,
  title,
  children,
}: {
  card: Card;
  title: string;
  children: ComponentChildren;
}): JSX.Element {
  return (
    <article class={`card ${card.kind}`} aria-labelledby={`${card.id}-title ${card.id}-site`}>
      <p class="asker">{card.sessionLabel}</p>
      <h3 id={`${card.id}-title`}>{title}</h3>
      <p id={`${card.id}-site`} class="origin">
        {card.origin}
      </p>
      {children}
    </article>
  );
}

function SiteQuestion({ card, armed }: { card: SiteCard; armed: boolean }): JSX.Element {
  const usual = card.needs === 'read' ? 'act' : card.needs;
  const [level, setLevel] = useState<Level>(usual);
  const offered = [...new Set<Level>(['read', usual])].filter((each) => covers(each, card.needs));
  const answer = (choice: Choice) => (): void =>
    send({ type: 'answer', card: card.id, choice, level });
  return (
    <CardFrame card={card} title={t(card.needs === 'read' ? 'askOpen' : 'askAct')}>
      {card.url !== `${card.origin}/` && card.url !== card.origin && (
        <p class="url" tabIndex={0}>
          {card.url}
        </p>
      )}
      <fieldset>
        <legend class="unseen">{t('level')}</legend>
        {offered.map((each) => (
          <label key={each} class="choice">
            <input
              type="radio"
              name={card.id}
              checked={level === each}
              onChange={() => setLevel(each)}
            />
            <span>
              <strong>{t(`level_${each}`)}</strong> <small>{t(`explain_${each}`)}</small>
            </span>
          </label>
        ))}
      </fieldset>
      <div class="buttons">
        <button disabled={!armed} onClick={answer('once')}>
          {t('once')}
        </button>
        <button disabled={!armed} class="primary" onClick={answer('session')}>
          {t('thisSession')}
        </button>
        <button disabled={!armed} onClick={answer('always')}>
          {t('always')}
        </button>
      </div>
      <div class="buttons">
        <button onClick={answer('deny')}>{t('deny')}</button>
        <button class="danger" onClick={answer('block')}>
          {t('block')}
        </button>
      </div>
    </CardFrame>
  );
}

function ConfirmQuestion({ card, armed }: { card: ConfirmCard; armed: boolean }): JSX.Element {
  const { element, fields, key } = card;
  const answer = (choice: Choice) => (): void => send({ type: 'answer', card: card.id, choice });
  return (
    <CardFrame card={card} title={t(`confirm_${card.consequence}`)}>
      <p>
        {t(`verb_${card.verb}`, key ?? '')} <q>{element.name || element.role}</q>
      </p>
      {element.row && (
        <p class="url" tabIndex={0}>
          {element.row}
        </p>
      )}
      {fields.length > 0 && (
        <dl tabIndex={0}>
          {fields.map(({ name, value }, index) => (
            <div key={index}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ))}
        </dl>
      )}
      <div class="buttons">
        <button disabled={!armed} class="primary" onClick={answer('once')}>
          {t('allow')}
        </button>
        <button onClick={answer('deny')}>{t('deny')}</button>
      </div>
      <div class="buttons">
        <button disabled={!armed} onClick={answer('session')}>
          {t('allowKind')}
        </button>
      </div>
    </CardFrame>
  );
}

function Question({ card, place }: { card: Card; place: string }): JSX.Element {
  const armed = useArmed(place);
  return card.kind === 'site' ? (
    <SiteQuestion card={card} armed={armed} />
  ) : (
    <ConfirmQuestion card={card} armed={armed} />
  );
}

export function Cards({ cards }: { cards: Card[] }): JSX.Element {
  const ids = cards.map(({ id }) => id);
  return (
    <section aria-live="polite">
      {cards.length > 0 && <h2>{t('waiting')}</h2>}
      {cards.map((card, index) => (
        <Question key={card.id} card={card} place={ids.slice(0, index).join()} />
      ))}
    </section>
  );
}
