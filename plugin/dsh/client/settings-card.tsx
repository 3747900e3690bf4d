import { type JSX, useEffect, useState, useSyncExternalStore } from 'react';
import {
  CARD_CHOICES,
  CARD_KEYS,
  type CardKey,
  NAMESPACE,
  type WebStatus,
} from '../web-contract.ts';
import type { SettingsScope, Worded } from './host.ts';
import { fetchStatus } from './status.ts';

const POLL_MS = 2000;

function useLiveState(): WebStatus['state'] | 'unknown' {
  const [status, setStatus] = useState<WebStatus>();
  useEffect(() => {
    const refresh = (): void => void fetchStatus().then(setStatus);
    const timer = setInterval(refresh, POLL_MS);
    refresh();
    return () => clearInterval(timer);
  }, []);
  return status?.state ?? 'unknown';
}

export function SettingsCard({ t, scope }: Worded & { scope: SettingsScope }): JSX.Element {
  const state = useLiveState();
  const [hasFailed, setHasFailed] = useState(false);
  const { user, writable } = useSyncExternalStore(
    (listener) => scope.subscribe(listener),
    () => scope.getSnapshot(),
  );
  const choose = async (key: CardKey, text: string): Promise<void> => {
    const value = CARD_CHOICES[key].find((choice) => String(choice) === text);
    await (value === undefined ? scope.unset(key) : scope.set(key, value)).catch(() => undefined);
    setHasFailed(scope.getSnapshot().user?.[key] !== value);
  };
  return (
    <li className="chrome-agent-card">
      <h3>{t('title')}</h3>
      <p role="status" className={state}>
        {t(state)}
      </p>
      {CARD_KEYS.map((key) => (
        <div key={key} className="row">
          <label htmlFor={`${NAMESPACE}-${key}`}>{t(key)}</label>
          <select
            id={`${NAMESPACE}-${key}`}
            disabled={!writable}
            value={`${(user?.[key] as string | undefined) ?? ''}`}
            onChange={({ target }) => void choose(key, target.value)}
          >
            <option value="">{t('default')}</option>
            {CARD_CHOICES[key].map(String).map((choice) => (
              <option key={choice} value={choice}>
                {t(`${key}.${choice}`)}
              </option>
            ))}
          </select>
        </div>
      ))}
      {hasFailed && <p role="alert">{t('failed')}</p>}
      <p>{t('note')}</p>
    </li>
  );
}
