import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Control, SessionSummary } from '../../messages/panel.ts';
import { EntryText } from '../parts/entry.tsx';
import { IconButton } from '../parts/icon-button.tsx';
import { useKnownTabs } from '../parts/browser-tabs.ts';
import { t, type Word } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';

function Controls({ name: session, control, tabs }: SessionSummary): JSX.Element {
  const button = (word: Word, next: Control, tone?: string): JSX.Element => (
    <button class={tone} onClick={() => send({ type: 'setControl', session, control: next })}>
      {t(word)}
    </button>
  );
  const hasTab = tabs.some(({ isCurrent }) => isCurrent);
  return (
    <div class="buttons">
      {hasTab && <button onClick={() => send({ type: 'showTab', session })}>{t('show')}</button>}
      {control === 'running' ? button('pause', 'paused') : button('resume', 'running', 'primary')}
      {hasTab && (control === 'running' || control === 'paused') && button('takeOver', 'takenOver')}
      {control !== 'stopped' && button('stop', 'stopped', 'danger')}
    </div>
  );
}

function Holdings({ name: session, tabs, grants }: SessionSummary): JSX.Element {
  const { byId, shareable } = useKnownTabs();
  return (
    <>
      {tabs.map(({ id, name: tab, isShared }) => {
        const title = byId.get(id)?.title || t('untitledTab');
        return (
          <div key={tab} class="row">
            <button class="link grow" onClick={() => send({ type: 'showTab', session, tab })}>
              {title}
            </button>
            {isShared && <small>{t('shared')}</small>}
            <IconButton
              icon={X}
              label={t('takeBack', title)}
              onClick={() => send({ type: 'takeBack', session, tab })}
            />
          </div>
        );
      })}
      {grants.map(({ origin, level, once }, index) => (
        <div key={index} class="row">
          <small class="grow">
            {origin} · {t(`level_${level}`)} · {t(once ? 'once' : 'thisSession')}
          </small>
          <IconButton
            icon={X}
            label={t('remove', origin)}
            onClick={() => send({ type: 'revokeGrant', session, origin })}
          />
        </div>
      ))}
      {shareable && (
        <button
          class="link"
          onClick={() => send({ type: 'shareTab', session, tabId: shareable.id })}
        >
          {t('shareTab')}
        </button>
      )}
    </>
  );
}

function SessionBox({ session }: { session: SessionSummary }): JSX.Element {
  const { label, control, isResting, doing, steps } = session;
  const state = control === 'running' && isResting ? 'resting' : control;
  return (
    <li class="session box">
      <div class="row">
        <strong class="grow">{label}</strong>
        <small class={state}>{t(`control_${state}`)}</small>
      </div>
      <Controls {...session} />
      <div class="steps">
        {doing && (
          <p class="doing">
            <EntryText {...doing} />
          </p>
        )}
        {steps.slice(0, doing ? 2 : 3).map((step, index) => (
          <p key={index} class="quiet">
            <EntryText {...step} />
          </p>
        ))}
      </div>
      <Holdings {...session} />
    </li>
  );
}

function Sharing({ offeredTab }: { offeredTab?: number }): JSX.Element | null {
  const { byId, shareable } = useKnownTabs();
  const offered = offeredTab === undefined ? undefined : byId.get(offeredTab);
  if (offered) {
    return (
      <div class="row">
        <small class="grow">{t('offered', offered.title ?? '')}</small>
        <button onClick={() => send({ type: 'withdrawOffer' })}>{t('withdraw')}</button>
      </div>
    );
  }
  if (!shareable) return null;
  return (
    <div class="buttons">
      <button onClick={() => send({ type: 'shareTab', tabId: shareable.id })}>
        {t('shareMenu')}
      </button>
    </div>
  );
}

export function Sessions({
  sessions,
  offeredTab,
}: {
  sessions: SessionSummary[];
  offeredTab?: number;
}): JSX.Element {
  return (
    <section>
      {sessions.length > 0 && <h2>{t('sessions')}</h2>}
      <ul>
        {sessions.map((session) => (
          <SessionBox key={session.name} session={session} />
        ))}
      </ul>
      <Sharing offeredTab={offeredTab} />
    </section>
  );
}
