import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { STEPS, type StepType } from '../../bridge/protocol/steps.ts';
import { ACTIVITY_KEY, type ActivityEntry, type ActivityKind } from '../messages/activity.ts';
import { saveJson } from './save-file.ts';
import { t } from './words.ts';
import { send, useTopic } from './worker-port.ts';

function labelOf(deed: ActivityKind): string {
  if (!Object.hasOwn(STEPS, deed)) return t(`deed_${deed as Exclude<ActivityKind, StepType>}`);
  return STEPS[deed as StepType].label[t('language').startsWith('zh') ? 'zh' : 'en'];
}

export function Step({ deed, subject, place, error }: Omit<ActivityEntry, 'at'>): JSX.Element {
  return (
    <>
      {labelOf(deed)} <bdi>{subject ?? place?.replace('https://', '')}</bdi>{' '}
      {error && <span class="warning">{error}</span>}
    </>
  );
}

async function exportLog(): Promise<void> {
  const stored = (await browser.storage.local.get(ACTIVITY_KEY))[ACTIVITY_KEY];
  saveJson('agent-activity.json', JSON.stringify(stored ?? { format: 1, entries: [] }, null, 2));
}

function Log(): JSX.Element | null {
  const entries = useTopic('activity');
  const time = new Intl.DateTimeFormat(t('language'), { dateStyle: 'short', timeStyle: 'short' });
  if (!entries) return null;
  return (
    <>
      {entries.length === 0 && <p class="quiet">{t('noActivity')}</p>}
      <ol class="log" tabIndex={entries.length > 0 ? 0 : undefined} aria-label={t('activity')}>
        {entries.map((entry, index) => (
          <li key={index}>
            <Step {...entry} />
            <small>
              {[time.format(entry.at), entry.session ?? t('you'), entry.subject && entry.place]
                .filter(Boolean)
                .join(' · ')}
            </small>
          </li>
        ))}
      </ol>
      <div class="buttons">
        <button onClick={() => void exportLog()}>{t('export')}</button>
        <button onClick={() => send({ type: 'clearActivity' })}>{t('clear')}</button>
      </div>
    </>
  );
}

export function Activity(): JSX.Element {
  const [isOpen, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        <h2>{t('activity')}</h2>
      </summary>
      {isOpen && <Log />}
    </details>
  );
}
