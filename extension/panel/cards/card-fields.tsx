import type { JSX } from 'preact';
import type { CardChange, CardField } from '../../messages/cards.ts';
import { isReading, SOCKET_METHOD } from '../../messages/changes.ts';
import { Fields } from '../parts/fields.tsx';
import { t } from '../parts/words.ts';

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
