import type { JSX } from 'preact';
import { type Mode, MODES } from '../../bridge/protocol/access.ts';
import { t, type Word } from './words.ts';
import { send } from './worker-port.ts';

const WORDS: Record<Mode, [name: Word, meaning: Word]> = {
  'read-only': ['modeReadOnly', 'explainReadOnly'],
  standard: ['modeStandard', 'explainStandard'],
  autonomous: ['modeAutonomous', 'explainAutonomous'],
  unrestricted: ['modeUnrestricted', 'explainUnrestricted'],
};

export function ModePicker({ mode, launched }: { mode: Mode; launched: boolean }): JSX.Element {
  const offered = MODES.filter((each) => launched || each !== 'unrestricted');
  return (
    <section>
      <h2 id="mode">{t('mode')}</h2>
      <fieldset aria-labelledby="mode">
        {offered.map((each) => (
          <label key={each} class="choice">
            <input
              type="radio"
              name="mode"
              checked={mode === each}
              onClick={() => send({ type: 'setMode', mode: each })}
            />
            <span>
              <strong>{t(WORDS[each][0])}</strong> <small>{t(WORDS[each][1])}</small>
            </span>
          </label>
        ))}
      </fieldset>
    </section>
  );
}
