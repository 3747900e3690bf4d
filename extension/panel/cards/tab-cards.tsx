import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Level } from '../../../bridge/protocol/access.ts';
import type { HandoverCard, ShareCard } from '../../messages/cards.ts';
import { useKnownTabs } from '../parts/browser-tabs.ts';
import { AnswerButton, CardFrame, LevelChoice, Reason } from './card-parts.tsx';
import { t } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';

export function ShareQuestion({ card }: { card: ShareCard }): JSX.Element {
  const { shareable, obstacle } = useKnownTabs();
  const [level, setLevel] = useState<Level>('read');
  return (
    <CardFrame card={card} title={t('askShare')} origin={shareable?.origin}>
      <p class="quiet">{shareable?.title ?? t(obstacle ?? 'noTabToShare')}</p>
      <Reason text={card.reason} />
      <LevelChoice card={card} offered={['read', 'act']} level={level} onPick={setLevel} />
      <div class="buttons">
        <AnswerButton
          card={card}
          word="shareTab"
          choice="once"
          level={level}
          tabId={shareable?.id}
          isUnready={!shareable}
          tone="primary"
        />
        <AnswerButton card={card} word="deny" choice="deny" />
      </div>
    </CardFrame>
  );
}

export function HandoverQuestion({ card }: { card: HandoverCard }): JSX.Element {
  const { session, tab } = card;
  return (
    <CardFrame card={card} title={t('askHandover')} origin={card.origin}>
      <Reason text={card.reason} />
      <p class="quiet">{t('handoverNote')}</p>
      <div class="buttons">
        <button class="primary" onClick={() => send({ type: 'showTab', session, tab })}>
          {t('showTab')}
        </button>
        <AnswerButton card={card} word="done" choice="once" />
        <AnswerButton card={card} word="decline" choice="deny" />
      </div>
    </CardFrame>
  );
}
