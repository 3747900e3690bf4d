import type { JSX } from 'preact';
import { revealInvisible } from '../../../bridge/protocol/text.ts';
import type { CardField } from '../../messages/cards.ts';
import { t } from './words.ts';

export function Fields({ fields }: { fields: CardField[] }): JSX.Element | null {
  if (fields.length === 0) return null;
  return (
    <dl class="fields" tabIndex={0}>
      {fields.map(({ name, value, isChanged, isHidden }, index) => (
        <div key={index}>
          <dt>
            <bdi>{revealInvisible(name)}</bdi>{' '}
            {isChanged && <small class="tag">{t('fieldChanged')}</small>}
            {isHidden && <small class="tag">{t('fieldHidden')}</small>}
          </dt>
          <dd dir="auto">{value === '' ? <i>{t('fieldEmpty')}</i> : revealInvisible(value)}</dd>
        </div>
      ))}
    </dl>
  );
}
