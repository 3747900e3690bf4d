import type { JSX } from 'preact';
import { type Mode, MODES, type SiteMode } from '../../bridge/protocol/access.ts';
import { Option } from './option.tsx';
import { t, type Word } from './words.ts';
import { send } from './worker-port.ts';

export const MODE_NAMES: Record<Mode | SiteMode, Word> = {
  'read-only': 'modeReadOnly',
  'confirm-all': 'modeConfirmAll',
  standard: 'modeStandard',
  relaxed: 'modeRelaxed',
  autonomous: 'modeAutonomous',
  'never-confirm': 'modeNeverConfirm',
  unrestricted: 'modeUnrestricted',
};

const MEANINGS: Record<Mode, Word> = {
  'read-only': 'explainReadOnly',
  standard: 'explainStandard',
  relaxed: 'explainRelaxed',
  autonomous: 'explainAutonomous',
  unrestricted: 'explainUnrestricted',
};

export function ModePicker({ mode, launched }: { mode: Mode; launched: boolean }): JSX.Element {
  const offered = MODES.filter((each) => launched || each !== 'unrestricted');
  return (
    <section>
      <h2 id="mode">{t('mode')}</h2>
      <fieldset aria-labelledby="mode">
        {offered.map((each) => (
          <Option
            key={each}
            group="mode"
            title={t(MODE_NAMES[each])}
            meaning={t(MEANINGS[each])}
            checked={mode === each}
            onPick={() => send({ type: 'setMode', mode: each })}
          />
        ))}
      </fieldset>
    </section>
  );
}
