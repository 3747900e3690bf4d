import { BadgeCheck, ChevronsRight, type LucideIcon, Table2, TextSelect } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import type { Pointing, RecordingState } from '../../messages/recording.ts';
import { useKnownTabs } from '../parts/browser-tabs.ts';
import { ConfirmButton } from '../parts/confirm-button.tsx';
import { t } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';
import { RecordedStep } from './entry-text.tsx';
import { PageHead } from './page-head.tsx';

const ICONS: Record<Pointing, LucideIcon> = {
  value: TextSelect,
  list: Table2,
  success: BadgeCheck,
  next: ChevronsRight,
};

export function Recording({
  tabIds,
  entries,
  pointing,
  hasMissed,
  needsCheck,
}: RecordingState): JSX.Element {
  const { front } = useKnownTabs();
  const list = useRef<HTMLOListElement>(null);
  useLayoutEffect(
    () => void list.current?.lastElementChild?.scrollIntoView({ block: 'nearest' }),
    [entries.length],
  );
  const point = (at?: Pointing): void => send({ type: 'point', at });
  const hasList = entries.some(({ step, row }) => step?.type === 'each' || row);
  const offered = (Object.keys(ICONS) as Pointing[]).filter((each) => each !== 'next' || hasList);
  const finish = (): void => send({ type: 'endRecording', keeps: true, skipsCheck: needsCheck });
  return (
    <>
      <div class="view recording">
        <PageHead title={t('recording')} />
        <p class="quiet">{t('explainRecording')}</p>
        <div role="log" aria-label={t('recordedSteps')}>
          <ol ref={list} class="recipe-steps">
            {entries.map((entry, at) => (
              <li key={at}>
                <span class="number">{at || ''}</span>
                <RecordedStep entry={entry} />
              </li>
            ))}
          </ol>
        </div>
      </div>
      <div class="recording-bar">
        <div aria-live="polite">
          {front && !tabIds.includes(front.id) && <p class="warning">{t('tabNotRecorded')}</p>}
          {needsCheck && <p class="caution">{t('askForCheck')}</p>}
          {pointing && (
            <p class={hasMissed ? 'warning' : 'caution'}>
              {hasMissed && `${t('pointingMissed')} `}
              {t(`pointing_${pointing}`)}
            </p>
          )}
        </div>
        <fieldset>
          <legend>{t('pointAt')}</legend>
          <div class="buttons wrapping">
            {offered.map((each) => {
              const Icon = ICONS[each];
              return (
                <button
                  key={each}
                  aria-pressed={pointing === each}
                  onClick={() => point(pointing === each ? undefined : each)}
                >
                  <Icon /> {t(`point_${each}`)}
                </button>
              );
            })}
          </div>
        </fieldset>
        <div class="buttons">
          <button class="primary" disabled={entries.length < 2} onClick={finish}>
            {t(needsCheck ? 'finishUnchecked' : 'finish')}
          </button>
        </div>
        <ConfirmButton
          name={t('discard')}
          question={t('askDiscardRecording')}
          onConfirm={() => send({ type: 'endRecording', keeps: false })}
        />
      </div>
    </>
  );
}
