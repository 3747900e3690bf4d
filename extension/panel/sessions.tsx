import type { JSX } from 'preact';
import type { SessionSummary } from '../messages/panel.ts';
import { t } from './words.ts';
import { send } from './worker-port.ts';

function SessionRow({ session }: { session: SessionSummary }): JSX.Element {
  const { name, label, tabs, stopped, grants } = session;
  return (
    <li>
      <div class="row">
        <span class="grow">
          <strong>{label}</strong>{' '}
          <small>{stopped ? t('stopped') : t('tabCount', String(tabs))}</small>
        </span>
        <button
          class={stopped ? '' : 'danger'}
          onClick={() => send({ type: 'setStopped', session: name, stopped: !stopped })}
        >
          {t(stopped ? 'resume' : 'stop')}
        </button>
      </div>
      {grants.map(({ origin, level, once }, index) => (
        <div key={index} class="row">
          <span class="grow">
            {origin}{' '}
            <small>
              {t(`level_${level}`)} · {t(once ? 'once' : 'thisSession')}
            </small>
          </span>
          <button
            class="plain"
            aria-label={t('remove', origin)}
            onClick={() => send({ type: 'revokeGrant', session: name, origin })}
          >
            ✕
          </button>
        </div>
      ))}
    </li>
  );
}

export function Sessions({ sessions }: { sessions: SessionSummary[] }): JSX.Element | null {
  if (sessions.length === 0) return null;
  return (
    <section>
      <h2>{t('sessions')}</h2>
      <ul>
        {sessions.map((session) => (
          <SessionRow key={session.name} session={session} />
        ))}
      </ul>
    </section>
  );
}
