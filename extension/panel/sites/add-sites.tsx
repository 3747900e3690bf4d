import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import type { Rule, RuleLevel } from '../../../bridge/protocol/access.ts';
import { saveFile } from '../parts/save-file.ts';
import { changesFrom } from './site-changes.ts';
import {
  type ListProblem,
  MAX_LIST_BYTES,
  parseSiteFile,
  parseSiteList,
  printSiteList,
} from './site-list.ts';
import { levelOptions } from './site-row.tsx';
import { MODE_NAMES, t } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';

function wordProblem({ problem, parts = [], line }: ListProblem): string {
  return [line && t('onLine', String(line)), t(problem, ...parts), t('nothingAdded')]
    .filter(Boolean)
    .join(' ');
}

function wordRule({ level, sensitive, mode }: Rule): string {
  return [t(`level_${level}`), sensitive && t('sensitive'), mode && t(MODE_NAMES[mode])]
    .filter(Boolean)
    .join(' · ');
}

interface PreviewProps extends ReturnType<typeof changesFrom> {
  onEnd: () => void;
}

function Preview({ changes, keptBlocked, onEnd }: PreviewProps): JSX.Element {
  const apply = (): void => {
    send({ type: 'setRules', rules: changes.map(({ rule }) => rule) });
    onEnd();
  };
  return (
    <section class="preview box caution" aria-label={t('previewSites')}>
      <h3>{t(changes.length > 0 ? 'previewSites' : 'noChange')}</h3>
      <ul tabIndex={0} aria-label={t('sites')}>
        {changes
          .toSorted((a, b) => Number(!a.before) - Number(!b.before))
          .map(({ rule, before }) => (
            <li key={rule.site}>
              <strong>{rule.site}</strong>
              <small>
                {before ? wordRule(before) : t('noRule')} → {wordRule(rule)}
              </small>
            </li>
          ))}
        {keptBlocked.map((site) => (
          <li key={site}>
            <strong>{site}</strong>
            <small>{t('keptBlocked')}</small>
          </li>
        ))}
      </ul>
      <div class="buttons">
        {changes.length > 0 && (
          <button class="primary" onClick={apply}>
            {t('apply')}
          </button>
        )}
        <button onClick={onEnd}>{t('cancel')}</button>
      </div>
    </section>
  );
}

export function AddSites({ rules, onEnd }: { rules: Rule[]; onEnd: () => void }): JSX.Element {
  const [text, setText] = useState('');
  const [level, setLevel] = useState<RuleLevel>('read');
  const [list, setList] = useState<Rule[] | ListProblem>();
  const picker = useRef<HTMLInputElement>(null);
  const end = (): void => {
    setText('');
    setList(undefined);
    onEnd();
  };

  const add = (event: Event): void => {
    event.preventDefault();
    const typed = parseSiteList(text, level);
    if ('problem' in typed || typed.length > 1) return setList(typed);
    const [change] = changesFrom(rules, typed).changes;
    // One new site, or one block, is all on the screen already.
    if (!change || (change.before && change.rule.level !== 'blocked')) return setList(typed);
    send({ type: 'setRules', rules: [change.rule] });
    end();
  };

  const importFrom = async (input: HTMLInputElement): Promise<void> => {
    const [file] = input.files ?? [];
    if (!file) return;
    const isTooLarge = file.size > MAX_LIST_BYTES;
    setList(
      isTooLarge
        ? { problem: 'list_size' }
        : parseSiteFile(new Uint8Array(await file.arrayBuffer()), 'read'),
    );
    input.value = '';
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
        <select
          aria-label={t('level')}
          value={level}
          onChange={(event) => setLevel(event.currentTarget.value as RuleLevel)}
        >
          {levelOptions().map(([each, name]) => (
            <option key={each} value={each}>
              {name}
            </option>
          ))}
        </select>
        <button>{t('add')}</button>
      </form>
      <div aria-live="polite">
        {list && !('problem' in list) && <Preview {...changesFrom(rules, list)} onEnd={end} />}
      </div>
      {list && 'problem' in list && (
        <p role="alert" class="warning">
          {wordProblem(list)}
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
          <button
            class="link"
            onClick={() => saveFile('agent-sites', 'json', printSiteList(rules))}
          >
            {t('export')}
          </button>
        )}
      </div>
    </>
  );
}
