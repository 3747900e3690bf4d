// Which DSH the chat talks to. The first is taken by itself, and no other ever takes its place unasked.
import { PlugZap } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LinkedHost } from '../../messages/panel.ts';
import { t } from '../parts/words.ts';
import { ask } from './ask.ts';
import { readSaved, save } from './saved.ts';

/** A stopped worker is back by then, so there is nothing to tell. */
const ABSENT_AFTER_MS = 1500;
const KEY_CHECK_MS = 3000;

export interface HostChoice {
  /** Absent until there has been one. */
  id: string | undefined;
  /** Absent while it is not running. */
  linked: LinkedHost | undefined;
  all: LinkedHost[];
  choose: (id: string) => void;
}

export function useChatHost(all: LinkedHost[]): HostChoice {
  const [chosen, setChosen] = useState(() => readSaved('host')[0]?.id);
  const usable = all.filter(({ isUsable }) => isUsable);
  const id = chosen ?? (usable.length === 1 ? usable[0]?.id : undefined);
  useEffect(() => {
    if (id === undefined) return;
    setChosen(id);
    save('host', { id });
  }, [id]);
  return { id, all, linked: usable.find((host) => host.id === id), choose: setChosen };
}

function useHasKey(host: LinkedHost | undefined): boolean {
  const [hasKey, setHasKey] = useState(true);
  useEffect(() => {
    if (!host) return undefined;
    const check = (): void =>
      void ask(host.id, 'status', {}).then(({ result }) => setHasKey(result?.hasKey ?? true));
    check();
    const timer = hasKey ? undefined : setInterval(check, KEY_CHECK_MS);
    return () => clearInterval(timer);
  }, [host?.greeting, hasKey]);
  return hasKey;
}

function useIsLasting(isSo: boolean): boolean {
  const [isLasting, setLasting] = useState(false);
  useEffect(() => {
    setLasting(false);
    const timer = isSo ? setTimeout(() => setLasting(true), ABSENT_AFTER_MS) : undefined;
    return () => clearTimeout(timer);
  }, [isSo]);
  return isSo && isLasting;
}

function Notice({ title, children }: { title: string; children: ComponentChildren }): JSX.Element {
  return (
    <div class="host-notice box">
      <h2>
        <PlugZap /> {title}
      </h2>
      {children}
    </div>
  );
}

export function OtherHosts({ id, all, choose }: HostChoice): JSX.Element {
  return (
    <div class="row wrapping">
      {all
        .filter((host) => host.isUsable && host.id !== id)
        .map((host) => (
          <button key={host.id} onClick={() => choose(host.id)}>
            {t(
              'useHost',
              [host.name, host.url && new URL(host.url).host].filter(Boolean).join(' · '),
            )}
          </button>
        ))}
    </div>
  );
}

/** Why there is no chat, and what to do. */
export function HostNotice(choice: HostChoice): JSX.Element | null {
  const { id, linked, all } = choice;
  const hasKey = useHasKey(linked);
  const isAbsent = useIsLasting(!linked) || id === undefined;
  if (linked && !hasKey) {
    return (
      <Notice title={t('noKey')}>
        <p>{t('adviceNoKey')}</p>
        {linked.url && (
          <a href={linked.url} target="_blank" rel="noreferrer">
            {t('openDsh')}
          </a>
        )}
      </Notice>
    );
  }
  if (!isAbsent) return null;
  if (all.some(({ isUsable }) => isUsable)) {
    return (
      <Notice title={t(id === undefined ? 'chooseHost' : 'otherHost')}>
        <p>{t('explainChooseHost')}</p>
        <OtherHosts {...choice} />
      </Notice>
    );
  }
  return (
    <Notice title={t(all.length > 0 ? 'hostUnfit' : 'noHost')}>
      <p>{t(all.length > 0 ? 'adviceHostUnfit' : 'adviceNoHost')}</p>
      {id === undefined && <p class="quiet">{t('withoutChat')}</p>}
    </Notice>
  );
}
