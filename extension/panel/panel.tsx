import type { JSX } from 'preact';
import type { ConnectionState, PanelState } from '../messages/panel.ts';
import { Cards } from './cards.tsx';
import { ModePicker } from './mode-picker.tsx';
import { Sessions } from './sessions.tsx';
import { Sites } from './sites.tsx';
import { t, type Word } from './words.ts';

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

export function Panel({ state }: { state: PanelState }): JSX.Element {
  const [tone, title, advice] = STATUS[state.connection];
  return (
    <main>
      <h1 class="unseen">{t('name')}</h1>
      <div role="status" class={`status ${tone}`}>
        <strong>{t(title)}</strong>
        {advice && <p>{t(advice)}</p>}
      </div>
      {state.damaged && (
        <p role="alert" class="warning">
          {t('damaged')}
        </p>
      )}
      <Cards cards={state.cards} />
      <Sessions sessions={state.sessions} />
      <Sites rules={state.rules} />
      <ModePicker mode={state.mode} launched={state.launched} />
    </main>
  );
}
