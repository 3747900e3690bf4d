import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Rule } from '../../../bridge/protocol/access.ts';
import { siteMatches } from '../../../bridge/protocol/sites.ts';
import type { KindRule } from '../../messages/kinds.ts';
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

/** A rule goes with the answers that were given under it. */
interface Removed {
  rule: Rule;
  kinds: KindRule[];
}

function Undo({ removed, onUndo }: { removed: Removed; onUndo: () => void }): JSX.Element {
  const bar = useRef<HTMLDivElement>(null);
  // The row that had the focus is gone.
  useLayoutEffect(() => bar.current?.focus(), [removed]);
  return (
    <div ref={bar} class="undo box row" role="group" aria-labelledby="removed" tabIndex={-1}>
      <span id="removed" class="grow">
        {t('removed', removed.rule.site)}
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
  const [removals, setRemovals] = useState<Removed[]>([]);
  const list = useRowKeys();
  const ruleOf = new Map(rules.map((rule) => [rule.site, rule]));
  const answersOf = Map.groupBy(standingAnswers(kinds, sessions), ({ site }) => site);
  const sites = [...new Set([...ruleOf.keys(), ...answersOf.keys()])];
  const found = searchSites(sites, search);
  // A site that has a rule again must not get the old one over it.
  const removed = removals.findLast(({ rule }) => !ruleOf.has(rule.site));

  const remove = (rule: Rule): void => {
    const others = removals.filter((each) => each.rule.site !== rule.site);
    setRemovals([
      ...others,
      { rule, kinds: kinds.filter(({ site }) => siteMatches(rule.site, site)) },
    ]);
    send({ type: 'removeRule', site: rule.site });
  };
  const undo = (last: Removed): void => {
    setRemovals(removals.filter((each) => each !== last));
    send({ type: 'restoreRule', ...last });
    list.current?.querySelector<HTMLElement>('[tabindex="0"]')?.focus({ preventScroll: true });
  };
  const rowOf = (site: string): JSX.Element => {
    const [rule, own = []] = [ruleOf.get(site), answersOf.get(site)];
    return rule ? (
      <SiteRow key={site} rule={rule} answers={own} onRemove={() => remove(rule)} />
    ) : (
      <AnsweredSiteRow key={site} site={site} answers={own} />
    );
  };
  return (
    <>
      <div class="view">
        <h2>{t('addSite')}</h2>
        <AddSites rules={rules} />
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
        <ul ref={list} aria-label={t('siteRows')}>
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
