import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Rule } from '../../bridge/protocol/access.ts';
import { AddSites } from './add-sites.tsx';
import { AnsweredSiteRow, SiteRow } from './site-row.tsx';
import type { StandingAnswer } from './standing-answers.tsx';
import { t } from './words.ts';

const SEARCH_FROM = 6;
const MAX_SHOWN = 100;

export function Sites({
  rules,
  answers,
}: {
  rules: Rule[];
  answers: StandingAnswer[];
}): JSX.Element {
  const [search, setSearch] = useState('');
  const sought = search.trim().toLowerCase();
  // Rules hold a name in another script as its ASCII spelling.
  const spelt = /[^ -~]/.test(sought) ? URL.parse(`https://${sought}`)?.hostname : undefined;
  const ruleOf = new Map(rules.map((rule) => [rule.site, rule]));
  const answersOf = Map.groupBy(answers, ({ site }) => site);
  const sites = [...new Set([...ruleOf.keys(), ...answersOf.keys()])];
  const found = sites
    .filter((site) => site.includes(spelt ?? sought))
    .sort((a, b) => a.localeCompare(b));
  const rowOf = (site: string): JSX.Element => {
    const [rule, own = []] = [ruleOf.get(site), answersOf.get(site)];
    return rule ? (
      <SiteRow key={site} rule={rule} answers={own} />
    ) : (
      <AnsweredSiteRow key={site} site={site} answers={own} />
    );
  };
  return (
    <section>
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
      <ul>{found.slice(0, MAX_SHOWN).map(rowOf)}</ul>
      {found.length > MAX_SHOWN && (
        <p class="quiet">{t('moreSites', String(found.length - MAX_SHOWN))}</p>
      )}
      <AddSites rules={rules} />
    </section>
  );
}
