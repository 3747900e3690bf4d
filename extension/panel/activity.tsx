import type { JSX } from 'preact';
import browser from 'webextension-polyfill';
import { ACTIVITY_KEY, type ActivityEntry } from '../messages/activity.ts';
import { saveJson } from './save-file.ts';
import { t } from './words.ts';
import { send } from './worker-port.ts';

export function Step({ deed, subject, place, error }: Omit<ActivityEntry, 'at'>): JSX.Element {
  return (
    <>
      {t(`deed_${deed}`)} <bdi>{subject ?? place?.replace('https://', '')}</bdi>{' '}
      {error && <span class="warning">{error}</span>}
    </>
  );
}

async function exportLog(): Promise<void> {
  const stored = (await browser.storage.local.get(ACTIVITY_KEY))[ACTIVITY_KEY];
  saveJson('agent-activity.json', JSON.stringify(stored ?? { format: 1, entries: [] }, null, 2));
}

export function Activity({ entries }: { entries: ActivityEntry[] }): JSX.Element {
  const time = new Intl.DateTimeFormat(t('language'), { dateStyle: 'short', timeStyle: 'short' });
  return (
    <details>
      <summary>
        <h2>{t('activity')}</h2>
      </summary>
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
    </details>
  );
}
