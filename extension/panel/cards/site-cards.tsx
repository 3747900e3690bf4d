import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { covers, type Level } from '../../../bridge/protocol/access.ts';
import type { AccessCard, SiteCard } from '../../messages/cards.ts';
import { AnswerButton, CardFrame, LevelChoice, Reason, SensitiveWarning } from './card-parts.tsx';
import { Option } from '../parts/option.tsx';
import { t } from '../parts/words.ts';

export function SharedTabQuestion({ card }: { card: SiteCard }): JSX.Element {
  return (
    <CardFrame card={card} title={t('askSharedTab')} origin={card.origin}>
      <SensitiveWarning sites={card.afterSensitive} />
      <p>{t(`explain_${card.needs}`)}</p>
      <p class="quiet">{t('sharedTabNote')}</p>
      <div class="buttons">
        <AnswerButton card={card} word="allowInTab" choice="once" tone="primary" />
        <AnswerButton card={card} word="deny" choice="deny" />
      </div>
    </CardFrame>
  );
}

export function SiteQuestion({ card }: { card: SiteCard }): JSX.Element {
  const { origin, url, needs, afterSites, afterSensitive } = card;
  const usual = needs === 'read' ? 'act' : needs;
  const [level, setLevel] = useState<Level>(usual);
  const offered = [...new Set<Level>(['read', usual])].filter((each) => covers(each, needs));
  const hasPath = url !== `${origin}/` && url !== origin;
  return (
    <CardFrame card={card} title={t(needs === 'read' ? 'askOpen' : 'askAct')} origin={origin}>
      {hasPath && (
        <p class="url" tabIndex={0}>
          {url}
        </p>
      )}
      <SensitiveWarning sites={afterSensitive} />
      {hasPath && needs === 'read' && afterSites.length > 0 && (
        <p class="quiet">{t('afterSites', afterSites.join(', '))}</p>
      )}
      <LevelChoice card={card} offered={offered} level={level} onPick={setLevel} />
      <div class="buttons">
        <AnswerButton card={card} word="once" choice="once" level={level} />
        <AnswerButton
          card={card}
          word="thisSession"
          choice="session"
          level={level}
          tone="primary"
        />
        <AnswerButton card={card} word="always" choice="always" level={level} />
      </div>
      <div class="buttons">
        <AnswerButton card={card} word="deny" choice="deny" />
        <AnswerButton card={card} word="block" choice="block" tone="danger" />
      </div>
    </CardFrame>
  );
}

export function AccessQuestion({ card }: { card: AccessCard }): JSX.Element {
  const [sites, setSites] = useState(card.sites);
  const yes = { card, sites, isUnready: sites.length === 0 };
  return (
    <CardFrame card={card} title={t('askAccess')}>
      <Reason text={card.reason} />
      <fieldset>
        <legend>
          {t(`level_${card.needs}`)}: {t(`explain_${card.needs}`)}
        </legend>
        {card.sites.map((site) => (
          <Option
            key={site}
            title={site}
            checked={sites.includes(site)}
            onPick={(isOn) =>
              setSites(isOn ? [...sites, site] : sites.filter((each) => each !== site))
            }
          />
        ))}
      </fieldset>
      <div class="buttons">
        <AnswerButton {...yes} word="thisSession" choice="session" tone="primary" />
        <AnswerButton {...yes} word="always" choice="always" />
        <AnswerButton card={card} word="deny" choice="deny" />
      </div>
    </CardFrame>
  );
}
