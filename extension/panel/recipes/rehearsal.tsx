import type { JSX } from 'preact';
import type { Rehearsal } from '../../../bridge/protocol/recipes/schema.ts';
import { revealInvisible } from '../../../bridge/protocol/text.ts';
import { Fields } from '../parts/fields.tsx';
import { plainAddress, t } from '../parts/words.ts';

export function Rehearsed({ step, unsent }: Rehearsal): JSX.Element {
  if (step === undefined) return <p class="good">{t('rehearsedWhole')}</p>;
  const { control = '', method, url = '', fields = [] } = unsent ?? {};
  return (
    <div class="rehearsal">
      <p class="good">{t('rehearsedUpTo', String(step))}</p>
      {unsent && (
        <p>
          {t(method ? 'wouldSend' : 'wouldPress')}{' '}
          <bdi>{revealInvisible(method ? `${method} ${plainAddress(url)}` : `“${control}”`)}</bdi>
        </p>
      )}
      <Fields fields={fields} />
      {unsent?.isCut && <p class="warning">{t('sendsMore')}</p>}
    </div>
  );
}
