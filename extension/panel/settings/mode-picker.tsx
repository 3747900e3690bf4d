import type { JSX } from 'preact';
import { type Mode, MODES } from '../../../bridge/protocol/access.ts';
import { useChoosing } from '../parts/choices.tsx';
import { Option } from '../parts/option.tsx';
import { MODE_NAMES, t, type Word } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';

const MEANINGS: Record<Mode, Word> = {
  'read-only': 'explainReadOnly',
  standard: 'explainStandard',
  relaxed: 'explainRelaxed',
  autonomous: 'explainAutonomous',
  unrestricted: 'explainUnrestricted',
};

export function ModePicker({ mode, launched }: { mode: Mode; launched: boolean }): JSX.Element {
  const offered = MODES.filter((each) => launched || each !== 'unrestricted');
  const { shown, choose, listeners, applyButton } = useChoosing(mode, (picked) =>
    send({ type: 'setMode', mode: picked }),
  );
  return (
    <section>
      <h2 id="mode">{t('mode')}</h2>
      <fieldset aria-labelledby="mode" {...listeners}>
        {offered.map((each) => (
          <Option
            key={each}
            group="mode"
            title={t(MODE_NAMES[each])}
            meaning={t(MEANINGS[each])}
            checked={shown === each}
            onPick={() => choose(each)}
          />
        ))}
      </fieldset>
      {applyButton}
    </section>
  );
}
