import { Ban, Globe, Lock, Plus, X } from 'lucide-preact';
import type { JSX } from 'preact';
import type { SessionSummary } from '../../messages/panel.ts';
import { type FrontTab, useKnownTabs } from '../parts/browser-tabs.ts';
import { IconButton } from '../parts/icon-button.tsx';
import { plainAddress, t, type Word } from '../parts/words.ts';

export interface PageOffer {
  tab?: FrontTab;
  /** Why it cannot go with a message. */
  obstacle?: Word;
}

export function usePageOffer(sessions: SessionSummary[], chat: string): PageOffer {
  const { front: tab, obstacle } = useKnownTabs();
  const isInUse = sessions.some(
    (session) =>
      session.chat !== chat &&
      session.tabs.some(({ id, isShared }) => id === tab?.id && (!isShared || session.isAtWork)),
  );
  if (obstacle) return { tab, obstacle: obstacle === 'blockedTab' ? 'chipBlocked' : 'chipHost' };
  return { tab, obstacle: isInUse ? 'chipInUse' : undefined };
}

interface PageChipProps extends PageOffer {
  isRemoved: boolean;
  onToggle: () => void;
}

export function PageChip({
  tab,
  obstacle,
  isRemoved,
  onToggle,
}: PageChipProps): JSX.Element | null {
  if (!tab) return null;
  const reason = obstacle ?? (tab.isSensitive && !isRemoved && 'chipSensitive');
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
      class={`chip ${isRemoved ? 'quiet' : 'on'}`}
      title={isRemoved ? undefined : t('explainChip', plainAddress(tab.origin))}
    >
      <Globe />
      <bdi>{isRemoved ? t('pageLeftOut') : tab.title || plainAddress(tab.origin)}</bdi>
      <IconButton
        icon={isRemoved ? Plus : X}
        label={t(isRemoved ? 'addPage' : 'removePage')}
        onClick={onToggle}
      />
    </span>
  );
}
