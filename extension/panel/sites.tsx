import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Rule, RuleLevel } from '../../bridge/protocol/access.ts';
import { saveJson } from './save-file.ts';
import { type ListProblem, MAX_LIST_BYTES, parseSiteList, printSiteList } from './site-list.ts';
import { LevelPicker, SiteRow } from './site-row.tsx';
import { t } from './words.ts';
import { send } from './worker-port.ts';

const SEARCH_FROM = 6;
const MAX_SHOWN = 100;

function wordProblem({ problem, parts = [], line }: ListProblem): string {
  return [line && t('onLine', String(line)), t(problem, ...parts), t('nothingAdded')]
    .filter(Boolean)
    .join(' ');
}

function AddSites({ rules }: { rules: Rule[] }): JSX.Element {
  const [text, setText] = useState('');
  const [level, setLevel] = useState<RuleLevel>('read');
  const [outcome, setOutcome] = useState<{ text: string; isBad: boolean }>();
  const picker = useRef<HTMLInputElement>(null);
  const known = new Map(rules.map((rule) => [rule.site, rule]));
  const save = (added: Rule[]): void =>
    send({ type: 'setRules', rules: added.map((rule) => ({ ...known.get(rule.site), ...rule })) });

  const add = (event: Event): void => {
    event.preventDefault();
    const list = parseSiteList(text, level);
    if ('problem' in list) return setOutcome({ text: wordProblem(list), isBad: true });
    save(list);
    setText('');
    setOutcome(undefined);
  };
  const importFrom = async (input: HTMLInputElement): Promise<void> => {
    const [file] = input.files ?? [];
    if (!file) return;
    const list =
      file.size > MAX_LIST_BYTES
        ? ({ problem: 'list_size' } as const)
        : parseSiteList(await file.text(), 'read');
    input.value = '';
    if ('problem' in list) return setOutcome({ text: wordProblem(list), isBad: true });
    const added = list.filter(({ site }) => known.get(site)?.level !== 'blocked');
    save(added);
    setOutcome({ text: t('imported', String(added.length)), isBad: false });
  };
  return (
    <>
      <form class="row" aria-label={t('addSite')} onSubmit={add}>
        <input
          class="grow"
          required
          aria-label={t('site')}
          placeholder="*.example.com"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <LevelPicker label={t('level')} level={level} onPick={setLevel} />
        <button>{t('add')}</button>
      </form>
      {outcome && (
        <p role="alert" class={outcome.isBad ? 'warning' : 'quiet'}>
          {outcome.text}
        </p>
      )}
      <div class="row">
        <input
          ref={picker}
          type="file"
          hidden
          onChange={(event) => void importFrom(event.currentTarget)}
        />
        <button class="link" onClick={() => picker.current?.click()}>
          {t('import')}
        </button>
        {rules.length > 0 && (
          <button class="link" onClick={() => saveJson('agent-sites.json', printSiteList(rules))}>
            {t('export')}
          </button>
        )}
      </div>
    </>
  );
}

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
