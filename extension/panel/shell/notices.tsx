import { X } from 'lucide-preact';
import type { JSX } from 'preact';
import browser from 'webextension-polyfill';
import type { PanelStatus } from '../../messages/panel.ts';
import { Detail } from '../parts/detail.tsx';
import { IconButton } from '../parts/icon-button.tsx';
import { saveFile } from '../parts/save-file.ts';
import { t, type Word } from '../parts/words.ts';
import { type Problem, reportProblem, send } from '../parts/worker-port.ts';

async function saveCopy(key: string): Promise<void> {
  saveFile(
    'agent-set-aside',
    'json',
    JSON.stringify(await browser.storage.local.get(key), null, 2),
  );
}

function SetAside({ storageKey }: { storageKey: string }): JSX.Element {
  const name = storageKey.split(':')[1] ?? '';
  const words: Record<string, Word> = {
    access: 'sites',
    recipes: 'recipes',
    draft: 'recipes',
    schedule: 'schedule',
    run: 'runs',
    part: 'runs',
    activity: 'decisions',
    task: 'receipts',
    session: 'sessions',
  };
  return (
    <div>
      <p class="warning">{t('setAside', t(words[name] ?? 'settings'))}</p>
      <div class="buttons">
        <button onClick={() => void saveCopy(storageKey)}>{t('saveCopy')}</button>
        <button class="danger" onClick={() => send({ type: 'deleteSetAside', key: storageKey })}>
          {t('deleteCopy')}
        </button>
      </div>
    </div>
  );
}

/** What the extension could not read, store or do. */
export function Notices({
  damaged,
  setAside,
  storageProblem,
  problem,
}: PanelStatus & { damaged: boolean; problem?: Problem }): JSX.Element | null {
  if (!damaged && setAside.length === 0 && !storageProblem && !problem) return null;
  return (
    <div role="alert" class="notices box caution">
      {damaged && <p class="warning">{t('damaged')}</p>}
      {storageProblem ? (
        <div class="warning">
          <Detail summary={t('storageProblem')} text={storageProblem} />
        </div>
      ) : (
        problem && (
          <div class="row">
            <div class="grow warning">
              <Detail summary={t(problem.word)} text={problem.detail} />
            </div>
            <IconButton icon={X} label={t('dismiss')} onClick={() => reportProblem(undefined)} />
          </div>
        )
      )}
      {setAside.map((key) => (
        <SetAside key={key} storageKey={key} />
      ))}
    </div>
  );
}
