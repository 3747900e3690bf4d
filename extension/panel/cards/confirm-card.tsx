import type { JSX } from 'preact';
import { stripInvisible } from '../../../bridge/protocol/text.ts';
import { type ConfirmCard, isWaivable, type PermitCard } from '../../messages/cards.ts';
import { TOOL_METHOD } from '../../messages/page-tools.ts';
import { Fields } from '../parts/fields.tsx';
import { Sent } from './card-fields.tsx';
import { AnswerButton, CardFrame, SensitiveWarning } from './card-parts.tsx';
import { t, wordRole } from '../parts/words.ts';

export function ConfirmQuestion({ card }: { card: ConfirmCard }): JSX.Element {
  const { element, fields, pageFields = [], change, key, picture, consequence } = card;
  const offers = change?.offers ?? [];
  // Nothing is known yet of what the tool will send, and "run" only stands for its own warning.
  const isToolCall = change?.method === TOOL_METHOD;
  const title =
    isToolCall && ['ordinary', 'run'].includes(consequence)
      ? 'confirmTool'
      : (`confirm_${consequence}` as const);
  return (
    <CardFrame card={card} title={t(title)} origin={card.origin}>
      <SensitiveWarning sites={card.afterSensitive} />
      <p class="deed" tabIndex={0}>
        {t(`verb_${card.verb}`, key ?? '')} <q>{element.name || wordRole(element.role)}</q>
      </p>
      {element.row && (
        <p class="url" tabIndex={0}>
          {element.row}
        </p>
      )}
      {picture && <img src={picture} alt={t('pictureOf')} />}
      {change && !isToolCall ? (
        <Sent change={change} fields={fields} />
      ) : (
        <Fields fields={[...fields, ...(change?.otherFields ?? [])]} />
      )}
      {isToolCall && change?.isCut && <p class="warning">{t('sendsMore')}</p>}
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
