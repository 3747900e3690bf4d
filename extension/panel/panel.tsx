import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { ConnectionState, PanelState } from '../messages/panel.ts';
import { Activity } from './activity.tsx';
import { TabsContext, useBrowserTabs } from './browser-tabs.ts';
import { Cards } from './cards.tsx';
import { ModePicker } from './mode-picker.tsx';
import { Notices } from './notices.tsx';
import { Recipes } from './recipes.tsx';
import { Sessions } from './sessions.tsx';
import { Settings } from './settings.tsx';
import { Sites } from './sites.tsx';
import { t, type Word } from './words.ts';
import { watchProblems } from './worker-port.ts';

const STATUS: Record<ConnectionState, [tone: string, title: Word, advice?: Word]> = {
  connected: ['good', 'connected'],
  connecting: ['idle', 'connecting'],
  unreachable: ['idle', 'notConnected', 'adviceNoRelay'],
  lost: ['idle', 'notConnected', 'adviceNoRelay'],
  unpaired: ['bad', 'notPaired', 'adviceSetup'],
  'wrong-secret': ['bad', 'notConnected', 'adviceWrongSecret'],
  stranger: ['bad', 'notConnected', 'adviceStranger'],
  mismatch: ['bad', 'versionMismatch', 'adviceUpgrade'],
};

function Welcome(): JSX.Element {
  return (
    <section class="welcome">
      <h2>{t('welcome')}</h2>
      <ol>
        <li>{t('welcomeAsk')}</li>
        <li>{t('welcomeApprove')}</li>
        <li>{t('welcomeWatch')}</li>
      </ol>
    </section>
  );
}

export function Panel({ state }: { state: PanelState }): JSX.Element {
  const [tone, title, advice] = STATUS[state.connection];
  const tabs = useBrowserTabs(state);
  const [problem, setProblem] = useState<string>();
  useEffect(() => watchProblems(setProblem), []);
  const isFirstRun = [state.cards, state.rules, state.sessions, state.activity].flat().length === 0;
  return (
    <main>
      <h1 class="unseen">{t('name')}</h1>
      <div role="status" class={`status ${tone}`}>
        <strong>{t(title)}</strong> <small>{state.profileName}</small>
        {advice && <p>{t(advice)}</p>}
      </div>
      <Notices state={state} problem={problem} />
      {isFirstRun && <Welcome />}
      <TabsContext.Provider value={tabs}>
        <Cards
          cards={state.cards}
          above={[advice, state.damaged, state.setAside, state.storageProblem, problem].join()}
        />
        <Sessions sessions={state.sessions} offeredTab={state.offeredTab} />
      </TabsContext.Provider>
      <Sites rules={state.rules} />
      {!state.launched && <Recipes entries={state.recipes} />}
      <ModePicker mode={state.mode} launched={state.launched} />
      <Activity entries={state.activity} />
      {!state.launched && <Settings {...state} />}
    </main>
  );
}
