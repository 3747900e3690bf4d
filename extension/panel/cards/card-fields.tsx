import type { JSX } from 'preact';
import { revealInvisible } from '../../../bridge/protocol/text.ts';
import type { CardChange, CardField } from '../../messages/cards.ts';
import { isReading, SOCKET_METHOD } from '../../messages/changes.ts';
import { t } from '../parts/words.ts';

export function Fields({ fields }: { fields: CardField[] }): JSX.Element | null {
  if (fields.length === 0) return null;
  return (
    <dl tabIndex={0}>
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

/** Where it goes, what matters of it, and all the rest behind one click. */
export function Sent({ change, fields }: { change: CardChange; fields: CardField[] }): JSX.Element {
  const { method, url, kind, otherFields, isCut, isHeld } = change;
  const { host, pathname, search } = new URL(url);
  const isAddress = isReading(method);
  const way = isAddress
    ? 'sendsAddress'
    : method === SOCKET_METHOD
      ? 'sendsMessage'
      : 'sendsRequest';
  return (
    <>
      <p class="deed" tabIndex={0}>
        {t(`${way}${isHeld ? 'Held' : ''}`)}{' '}
        <strong>
          <bdi>{host + pathname + (isAddress ? search : '')}</bdi>
        </strong>
        {kind.operation && <bdi> ({kind.operation})</bdi>}
      </p>
      <Fields fields={fields} />
      {isCut && <p class="warning">{t('sendsMore')}</p>}
      <details>
        <summary>
          {otherFields.length > 0
            ? t('otherFields', String(otherFields.length))
            : t('wholeAddress')}
        </summary>
        <p class="url" tabIndex={0}>
          {method} {url}
        </p>
        <Fields fields={otherFields} />
      </details>
    </>
  );
}
