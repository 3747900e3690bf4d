import type { JSX } from 'preact';
import { stripInvisible } from '../../bridge/protocol/text.ts';
import { type ConfirmCard, isWaivable, type PermitCard } from '../messages/cards.ts';
import { Fields, Sent } from './card-fields.tsx';
import { AnswerButton, CardFrame, SensitiveWarning } from './card-parts.tsx';
import { t } from './words.ts';

export function ConfirmQuestion({ card }: { card: ConfirmCard }): JSX.Element {
  const { element, fields, pageFields = [], change, key, picture, consequence } = card;
  const offers = change?.offers ?? [];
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
      {change ? <Sent change={change} fields={fields} /> : <Fields fields={fields} />}
      {pageFields.length > 0 && <p class="quiet">{t('onThePage')}</p>}
      <Fields fields={pageFields} />
      <div class="buttons">
        <AnswerButton card={card} word="allow" choice="once" tone="primary" />
        <AnswerButton card={card} word="deny" choice="deny" />
      </div>
      {offers.includes('session') && (
        <div class="buttons wrapping" role="group" aria-label={t('allowKindOfChange')}>
          <small>{t('allowKindOfChange')}</small>
          <AnswerButton card={card} word="thisSession" choice="session" />
          <AnswerButton card={card} word="always" choice="always" />
        </div>
      )}
      {offers.includes('relax') && (
        <AnswerButton card={card} word="relaxSite" choice="relax" tone="link" />
      )}
      {isWaivable(consequence) && (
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
