import { Pause } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Card } from '../../messages/cards.ts';
import type { SessionSummary } from '../../messages/panel.ts';
import { send } from '../parts/worker-port.ts';
import { useKnownTabs } from '../parts/browser-tabs.ts';
import { ArmedContext } from './card-parts.tsx';
import { ConfirmQuestion, PermitQuestion } from './confirm-card.tsx';
import { ARMING_MS } from '../parts/second-clicks.ts';
import { AccessQuestion, SharedTabQuestion, SiteQuestion } from './site-cards.tsx';
import { HandoverQuestion, ShareQuestion } from './tab-cards.tsx';
import { t } from '../parts/words.ts';

/** A card that has just appeared, moved or changed takes no yes. */
function useArmed(look: string): boolean {
  const [armedAt, setArmedAt] = useState<string>();
  useEffect(() => {
    const timer = setTimeout(() => setArmedAt(look), ARMING_MS);
    return () => clearTimeout(timer);
  }, [look]);
  return armedAt === look;
}

function questionFor(card: Card): JSX.Element {
  switch (card.kind) {
    case 'site':
      return card.isForSharedTab ? <SharedTabQuestion card={card} /> : <SiteQuestion card={card} />;
    case 'confirm':
      return <ConfirmQuestion card={card} />;
    case 'access':
      return <AccessQuestion card={card} />;
    case 'permit':
      return <PermitQuestion card={card} />;
    case 'share':
      return <ShareQuestion card={card} />;
    case 'handover':
      return <HandoverQuestion card={card} />;
  }
}

function Question({ card, place }: { card: Card; place: string }): JSX.Element {
  const { shareable } = useKnownTabs();
  const look = JSON.stringify([
    place,
    card.kind === 'site' && card.url,
    card.kind === 'share' && [shareable?.id, shareable?.origin],
  ]);
  return <ArmedContext.Provider value={useArmed(look)}>{questionFor(card)}</ArmedContext.Provider>;
}

function Interruption({ name: session, label }: SessionSummary): JSX.Element {
  return (
    <div class="interruption box caution row">
      <Pause />
      <span class="grow">
        {t('interrupted')}
        <small>{label}</small>
      </span>
      <button
        class="primary"
        onClick={() => send({ type: 'setControl', session, control: 'running' })}
      >
        {t('goOn')}
      </button>
    </div>
  );
}

/** All that waits for the person. Only the views' tabs stand above it, so nothing else can move a card. */
export function Cards({
  cards,
  sessions,
}: {
  cards: Card[];
  sessions: SessionSummary[];
}): JSX.Element {
  const ids = cards.map(({ id }) => id);
  // An answer to its card lets a session go on too.
  const interrupted = sessions.filter(
    ({ name, isInterrupted }) => isInterrupted && !cards.some(({ session }) => session === name),
  );
  return (
    <section id="waiting" aria-live="polite" aria-label={t('waiting')} tabIndex={-1}>
      {cards.length > 0 && (
        <h2>{cards.length > 1 ? t('waitingCount', String(cards.length)) : t('waiting')}</h2>
      )}
      {cards.map((card, index) => (
        <Question key={card.id} card={card} place={ids.slice(0, index).join()} />
      ))}
      {interrupted.map((session) => (
        <Interruption key={session.name} {...session} />
      ))}
    </section>
  );
}
