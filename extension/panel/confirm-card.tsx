import type { JSX } from 'preact';
import { stripInvisible } from '../../bridge/protocol/text.ts';
import type { ConfirmCard, PermitCard } from '../messages/cards.ts';
import { AnswerButton, CardFrame, SensitiveWarning } from './card-parts.tsx';
import { t } from './words.ts';

export function ConfirmQuestion({ card }: { card: ConfirmCard }): JSX.Element {
  const { element, fields, key, picture, consequence } = card;
  return (
    <CardFrame card={card} title={t(`confirm_${consequence}`)} origin={card.origin}>
      <SensitiveWarning sites={card.afterSensitive} />
      <p class="deed" tabIndex={0}>
        {t(`verb_${card.verb}`, key ?? '')} <q>{element.name || element.role}</q>
      </p>
      {element.row && (
        <p class="url" tabIndex={0}>
          {element.row}
        </p>
      )}
      {picture && <img src={picture} alt={t('pictureOf')} />}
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
        <AnswerButton card={card} word="allow" choice="once" tone="primary" />
        <AnswerButton card={card} word="deny" choice="deny" />
      </div>
      {consequence !== 'crossing' && (
        <div class="buttons">
          <AnswerButton card={card} word="allowKind" choice="session" />
        </div>
      )}
    </CardFrame>
  );
}

export function PermitQuestion({ card }: { card: PermitCard }): JSX.Element {
  return (
    <CardFrame card={card} title={t(`permit_${card.permit}`)}>
      <p class="url" tabIndex={0}>
        {stripInvisible(card.details)}
      </p>
      <div class="buttons">
        <AnswerButton card={card} word="allow" choice="once" tone="primary" />
        <AnswerButton card={card} word="deny" choice="deny" />
      </div>
    </CardFrame>
  );
}
