import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { PanelAccess, SessionSummary } from '../../messages/panel.ts';
import { t } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';
import { AddSites } from './add-sites.tsx';
import { useRowKeys } from './row-keys.ts';
import { searchSites } from './search.ts';
import { AnsweredSiteRow, SiteRow } from './site-row.tsx';
import { standingAnswers } from './standing-answers.tsx';

const SEARCH_FROM = 6;
const MAX_SHOWN = 100;

function Undo({ removed, onUndo }: { removed: string; onUndo: () => void }): JSX.Element {
  const bar = useRef<HTMLDivElement>(null);
  // The row that had the focus is gone.
  useLayoutEffect(() => bar.current?.focus(), [removed]);
  return (
    <div ref={bar} class="undo box row" role="group" aria-labelledby="removed" tabIndex={-1}>
      <span id="removed" class="grow">
        {t('removed', removed)}
      </span>
      <button onClick={onUndo}>{t('undo')}</button>
    </div>
  );
}

export function Sites({
  rules,
  kinds,
  sessions,
}: PanelAccess & { sessions: SessionSummary[] }): JSX.Element {
  const [search, setSearch] = useState('');
  const [removals, setRemovals] = useState<string[]>([]);
  const list = useRowKeys();
  const ruleOf = new Map(rules.map((rule) => [rule.site, rule]));
  const answersOf = Map.groupBy(standingAnswers(kinds, sessions), ({ site }) => site);
  const sites = [...new Set([...ruleOf.keys(), ...answersOf.keys()])];
  const found = searchSites(sites, search);
  const removed = removals.findLast((site) => !ruleOf.has(site));

  const remove = (site: string): void => {
    setRemovals([...removals.filter((each) => each !== site), site]);
    send({ type: 'removeRule', site });
  };
  const undo = (site: string): void => {
    setRemovals(removals.filter((each) => each !== site));
    send({ type: 'restoreRule', site });
    (list.current?.querySelector<HTMLElement>('[tabindex="0"]') ?? list.current)?.focus({
      preventScroll: true,
    });
  };
  const rowOf = (site: string): JSX.Element => {
    const [rule, own = []] = [ruleOf.get(site), answersOf.get(site)];
    return rule ? (
      <SiteRow key={site} rule={rule} answers={own} onRemove={() => remove(site)} />
    ) : (
      <AnsweredSiteRow key={site} site={site} answers={own} />
    );
  };
  return (
    <>
      <div class="view">
        <h2>{t('addSite')}</h2>
        <AddSites rules={rules} onEnd={() => setSearch('')} />
        <h2>{t('sites')}</h2>
        {(sites.length >= SEARCH_FROM || search) && (
          <div class="row">
            <input
              type="search"
              class="grow"
              aria-label={t('searchSites')}
              placeholder={t('searchSites')}
              value={search}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
          </div>
        )}
        {found.length === 0 && <p class="quiet">{t(sites.length === 0 ? 'noSites' : 'noMatch')}</p>}
        <ul ref={list} tabIndex={-1} aria-label={t('siteRows')}>
          {found.slice(0, MAX_SHOWN).map(rowOf)}
        </ul>
        {found.length > MAX_SHOWN && (
          <p class="quiet">{t('moreSites', String(found.length - MAX_SHOWN))}</p>
        )}
      </div>
      {removed && <Undo removed={removed} onUndo={() => undo(removed)} />}
    </>
  );
}
