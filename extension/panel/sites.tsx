import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Rule } from '../../bridge/protocol/access.ts';
import { AddSites } from './add-sites.tsx';
import { SiteRow } from './site-row.tsx';
import { t } from './words.ts';

const SEARCH_FROM = 6;
const MAX_SHOWN = 100;

export function Sites({ rules }: { rules: Rule[] }): JSX.Element {
  const [search, setSearch] = useState('');
  const sought = search.trim().toLowerCase();
  // Rules hold a name in another script as its ASCII spelling.
  const spelt = /[^ -~]/.test(sought) ? URL.parse(`https://${sought}`)?.hostname : undefined;
  const found = rules
    .filter(({ site }) => site.includes(spelt ?? sought))
    .sort((a, b) => a.site.localeCompare(b.site));
  return (
    <section>
      <h2>{t('sites')}</h2>
      {(rules.length >= SEARCH_FROM || search) && (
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
      {found.length === 0 && <p class="quiet">{t(rules.length === 0 ? 'noSites' : 'noMatch')}</p>}
      <ul>
        {found.slice(0, MAX_SHOWN).map((rule) => (
          <SiteRow key={rule.site} rule={rule} />
        ))}
      </ul>
      {found.length > MAX_SHOWN && (
        <p class="quiet">{t('moreSites', String(found.length - MAX_SHOWN))}</p>
      )}
      <AddSites rules={rules} />
    </section>
  );
}
