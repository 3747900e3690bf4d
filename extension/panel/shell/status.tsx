import type { JSX } from 'preact';
import type { Mode } from '../../../bridge/protocol/access.ts';
import type { ConnectionState, PanelStatus } from '../../messages/panel.ts';
import { MODE_NAMES, t, type Word } from '../parts/words.ts';

const STATUS: Record<
  ConnectionState,
  [tone: string, title: Word, advice?: Word, adviceWithCode?: Word]
> = {
  connected: ['good', 'connected'],
  connecting: ['idle', 'connecting'],
  unreachable: ['idle', 'notConnected', 'adviceNoRelay', 'adviceNoRelayAtCode'],
  lost: ['idle', 'notConnected', 'adviceNoRelay'],
  unpaired: ['bad', 'notPaired', 'adviceSetup'],
  'wrong-secret': ['bad', 'notConnected', 'adviceWrongSecret', 'adviceWrongCode'],
  'unknown-extension': ['bad', 'notConnected', 'adviceUnknownExtension'],
  stranger: ['bad', 'notConnected', 'adviceStranger'],
  mismatch: ['bad', 'versionMismatch', 'adviceUpgrade'],
};

interface StatusProps extends PanelStatus {
  mode: Mode;
  /** The view says by itself that no agent is running. */
  isIdleExplained: boolean;
}

export function Status({
  connection,
  isPairedByCode,
  profileName,
  port,
  mode,
  isIdleExplained,
}: StatusProps): JSX.Element {
  const [tone, title, usual, withCode = usual] = STATUS[connection];
  const advice = isPairedByCode ? withCode : usual;
  return (
    <div role="status" class={`status ${tone}`}>
      <div class="row">
        <strong>{t(title)}</strong>
        <small class="grow">{profileName}</small>
        <small>{t('modeIs', t(MODE_NAMES[mode]))}</small>
      </div>
      {advice && !(isIdleExplained && advice === 'adviceNoRelay') && (
        <p>{t(advice, String(port))}</p>
      )}
    </div>
  );
}
