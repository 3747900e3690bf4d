import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Rule, type RuleLevel, ruleLevelSchema } from '../../bridge/protocol/access.ts';
import { BrowserError } from '../../bridge/protocol/errors.ts';
import { parseSite } from '../../bridge/protocol/sites.ts';
import { t } from './words.ts';
import { send } from './worker-port.ts';

interface LevelPickerProps {
  label: string;
  level: RuleLevel;
  onPick: (level: RuleLevel) => void;
}

function LevelPicker({ label, level, onPick }: LevelPickerProps): JSX.Element {
  return (
    <select
      aria-label={label}
      value={level}
      onChange={(event) => onPick(event.currentTarget.value as RuleLevel)}
    >
      {ruleLevelSchema.options.map((each) => (
        <option key={each} value={each}>
          {t(`level_${each}`)}
        </option>
      ))}
    </select>
  );
}

function AddSite(): JSX.Element {
  const [text, setText] = useState('');
  const [level, setLevel] = useState<RuleLevel>('read');
  const [problem, setProblem] = useState('');
  const add = (event: Event): void => {
    event.preventDefault();
    try {
      send({ type: 'setRule', site: parseSite(text), level });
      setText('');
      setProblem('');
    } catch (error) {
      const { message, details } = BrowserError.from(error);
      setProblem(`${message} ${details.hint ?? ''}`);
    }
  };
  return (
    <form onSubmit={add}>
      <div class="row">
        <input
          class="grow"
          required
          aria-label={t('site')}
          placeholder="*.example.com"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <LevelPicker label={t('level')} level={level} onPick={setLevel} />
        <button>{t('add')}</button>
      </div>
      {problem && (
        <p role="alert" class="warning">
          {problem}
        </p>
      )}
    </form>
  );
}

export function Sites({ rules }: { rules: Rule[] }): JSX.Element {
  const sorted = rules.toSorted((a, b) => a.site.localeCompare(b.site));
  return (
    <section>
      <h2>{t('sites')}</h2>
      {rules.length === 0 && <p class="quiet">{t('noSites')}</p>}
      <ul>
        {sorted.map(({ site, level }) => (
          <li key={site} class="row">
            <span class="grow">{site}</span>
            <LevelPicker
              label={t('levelOf', site)}
              level={level}
              onPick={(picked) => send({ type: 'setRule', site, level: picked })}
            />
            <button
              class="plain"
              aria-label={t('remove', site)}
              onClick={() => send({ type: 'removeRule', site })}
            >
              ✕
            </button>
          </li>
        ))}
      </ul>
      <AddSite />
    </section>
  );
}
