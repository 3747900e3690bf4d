import { Ban, Globe, Lock, Plus, X } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import type { SessionSummary } from '../../messages/panel.ts';
import { type FrontTab, useKnownTabs } from '../parts/browser-tabs.ts';
import { IconButton } from '../parts/icon-button.tsx';
import { plainAddress, t, type Word } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';

export interface PageOffer {
  tab?: FrontTab;
  /** Why it cannot go with a message. */
  obstacle?: Word;
  /** The chat has it already. */
  isShared: boolean;
  isOn: boolean;
  setOn: (isOn: boolean) => void;
}

/** A tab that the chat has shows as on, since the agent can read it. `isUsual` says whether another does. */
export function usePageOffer(
  sessions: SessionSummary[],
  chat: string,
  isUsual: boolean,
  isSending: boolean,
): PageOffer {
  const { front: tab, obstacle } = useKnownTabs();
  const holds = sessions.flatMap((session) =>
    session.tabs.filter(({ id }) => id === tab?.id).map((held) => ({ session, held })),
  );
  const shared = holds.find(({ session, held }) => session.chat === chat && held.isShared);
  const isInUse = holds.some(
    ({ session, held }) => session.chat !== chat && (!held.isShared || session.isAtWork),
  );
  const isShared = shared !== undefined;
  // A click counts at once, and until the worker has acted on it.
  const [click, setClick] = useState<{ isOn: boolean; wasSending: boolean }>();
  const takeBack = (): void =>
    shared && send({ type: 'takeBack', session: shared.session.name, tab: shared.held.name });
  useLayoutEffect(() => setClick(undefined), [tab?.id, chat]);
  useLayoutEffect(() => {
    // A message that was already on its way has shared it.
    if (isShared && click?.wasSending && !click.isOn) takeBack();
    else setClick(undefined);
  }, [isShared]);
  useLayoutEffect(() => {
    if (!isSending && click?.wasSending) setClick({ ...click, wasSending: false });
  }, [isSending]);
  const ruledOut = obstacle && (obstacle === 'blockedTab' ? 'chipBlocked' : 'chipHost');
  return {
    tab,
    obstacle: ruledOut ?? (isInUse ? 'chipInUse' : undefined),
    isShared,
    isOn: click?.isOn ?? (isShared || isUsual),
    setOn(isOn) {
      setClick({ isOn, wasSending: isSending });
      if (!isOn) takeBack();
    },
  };
}

export function PageChip({ tab, obstacle, isShared, isOn, setOn }: PageOffer): JSX.Element | null {
  if (!tab) return null;
  const reason = obstacle ?? (tab.isSensitive && isOn && !isShared && 'chipSensitive');
  if (reason) {
    return (
      <span class="chip quiet">
        {obstacle ? <Ban /> : <Lock />}
        <span>{t(reason)}</span>
      </span>
    );
  }
  // One button in both states, so that the focus stays on it.
  return (
    <span
      class={`chip ${isOn ? 'on' : 'quiet'}`}
      title={isOn ? t('explainChip', plainAddress(tab.origin)) : undefined}
    >
      <Globe />
      <bdi>{isOn ? tab.title || plainAddress(tab.origin) : t('pageLeftOut')}</bdi>
      <IconButton
        icon={isOn ? X : Plus}
        label={t(isOn ? 'removePage' : 'addPage')}
        onClick={() => setOn(!isOn)}
      />
    </span>
  );
}
