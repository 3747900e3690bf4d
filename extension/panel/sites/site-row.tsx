import { Ellipsis, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  type Rule,
  type RuleLevel,
  ruleLevelSchema,
  SITE_MODES,
} from '../../../bridge/protocol/access.ts';
import { Picker } from '../parts/choices.tsx';
import { IconButton } from '../parts/icon-button.tsx';
import { Option } from '../parts/option.tsx';
import { type StandingAnswer, StandingAnswers } from './standing-answers.tsx';
import { MODE_NAMES, t } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';

export function levelOptions(): [RuleLevel, string][] {
  return ruleLevelSchema.options.map((level) => [level, t(`level_${level}`)]);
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

interface SiteRowProps {
  rule: Rule;
  answers: StandingAnswer[];
  onRemove: () => void;
}

export function SiteRow({ rule, answers, onRemove }: SiteRowProps): JSX.Element {
  const { site, level, mode, sensitive = false } = rule;
  const [isOpen, setOpen] = useState(false);
  const change = (part: Partial<Rule>): void =>
    send({ type: 'setRules', rules: [{ ...rule, ...part }] });
  const marks = [sensitive && t('sensitive'), mode && t(MODE_NAMES[mode])].filter(Boolean);
  return (
    <li class="row site">
      <span class="grow">{site}</span>
      <Picker
        label={t('levelOf', site)}
        value={level}
        options={levelOptions()}
        onPick={(picked) => change({ level: picked })}
      />
      <IconButton
        icon={Ellipsis}
        label={t('edit', site)}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      />
      <IconButton icon={X} label={t('remove', site)} onClick={onRemove} />
      {!isOpen && marks.length > 0 && <small class="below">{marks.join(' · ')}</small>}
      {isOpen && (
        <div class="below">
          <Option
            title={t('sensitive')}
            meaning={t('explainSensitive')}
            checked={sensitive}
            onPick={(isOn) => change({ sensitive: isOn })}
          />
          <div class="row">
            <span class="grow">{t('siteMode')}</span>
            <Picker<string>
              label={t('siteMode')}
              value={mode ?? ''}
              options={[
                ['', t('modeUsual')],
                ...SITE_MODES.map((each): [string, string] => [each, t(MODE_NAMES[each])]),
              ]}
              onPick={(picked) => change({ mode: SITE_MODES.find((each) => each === picked) })}
            />
          </div>
        </div>
      )}
      <StandingAnswers answers={answers} />
    </li>
  );
}
