import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { Card } from '../messages/cards.ts';
import { useKnownTabs } from './browser-tabs.ts';
import { ArmedContext } from './card-parts.tsx';
import { ConfirmQuestion, PermitQuestion } from './confirm-card.tsx';
import { ARMING_MS } from './second-clicks.ts';
import { AccessQuestion, SharedTabQuestion, SiteQuestion } from './site-cards.tsx';
import { HandoverQuestion, ShareQuestion } from './tab-cards.tsx';
import { t } from './words.ts';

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

/** `above` changes whenever what stands above the cards does. */
export function Cards({ cards, above }: { cards: Card[]; above: string }): JSX.Element {
  const ids = cards.map(({ id }) => id);
  return (
    <section aria-live="polite">
      {cards.length > 0 && <h2>{t('waiting')}</h2>}
      {cards.map((card, index) => (
        <Question key={card.id} card={card} place={[above, ...ids.slice(0, index)].join()} />
      ))}
    </section>
  );
}
