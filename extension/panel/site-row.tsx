import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  type Rule,
  type RuleLevel,
  ruleLevelSchema,
  SITE_MODES,
} from '../../bridge/protocol/access.ts';
import { MODE_NAMES } from './mode-picker.tsx';
import { Option } from './option.tsx';
import { type StandingAnswer, StandingAnswers } from './standing-answers.tsx';
import { t } from './words.ts';
import { send } from './worker-port.ts';

interface LevelPickerProps {
  label: string;
  level: RuleLevel;
  onPick: (level: RuleLevel) => void;
}

export function LevelPicker({ label, level, onPick }: LevelPickerProps): JSX.Element {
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

/** For a site that has no rule of its own. */
export function AnsweredSiteRow({
  site,
  answers,
}: {
  site: string;
  answers: StandingAnswer[];
}): JSX.Element {
  return (
    <li class="row site">
      <span class="grow">{site}</span>
      <StandingAnswers answers={answers} />
    </li>
  );
}

export function SiteRow({ rule, answers }: { rule: Rule; answers: StandingAnswer[] }): JSX.Element {
  const { site, level, mode, sensitive = false } = rule;
  const [isOpen, setOpen] = useState(false);
  const change = (part: Partial<Rule>): void =>
    send({ type: 'setRules', rules: [{ ...rule, ...part }] });
  const marks = [sensitive && t('sensitive'), mode && t(MODE_NAMES[mode])].filter(Boolean);
  return (
    <li class="row site">
      <span class="grow">{site}</span>
      <LevelPicker
        label={t('levelOf', site)}
        level={level}
        onPick={(picked) => change({ level: picked })}
      />
      <button
        class="plain"
        aria-label={t('edit', site)}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        ⋯
      </button>
      <button
        class="plain"
        aria-label={t('remove', site)}
        onClick={() => send({ type: 'removeRule', site })}
      >
        ✕
      </button>
      {!isOpen && marks.length > 0 && <small class="below">{marks.join(' · ')}</small>}
      {isOpen && (
        <div class="below">
          <Option
            title={t('sensitive')}
            meaning={t('explainSensitive')}
            checked={sensitive}
            onPick={(isOn) => change({ sensitive: isOn })}
          />
          <label class="row">
            <span class="grow">{t('siteMode')}</span>
            <select
              value={mode ?? ''}
              onChange={(event) =>
                change({ mode: SITE_MODES.find((each) => each === event.currentTarget.value) })
              }
            >
              <option value="">{t('modeUsual')}</option>
              {SITE_MODES.map((each) => (
                <option key={each} value={each}>
                  {t(MODE_NAMES[each])}
                </option>
              ))}
            </select>
          </label>
        </div>
      )}
      <StandingAnswers answers={answers} />
    </li>
  );
}
