import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { parsePairingCode } from '../../../bridge/protocol/installation.ts';
import type { PanelAccess, PanelStatus } from '../../messages/panel.ts';
import { Option } from '../parts/option.tsx';
import { t, type Word } from '../parts/words.ts';
import { send } from '../parts/worker-port.ts';
import { ModePicker } from './mode-picker.tsx';

interface EntryProps {
  words: [label: Word, meaning: Word, button: Word];
  initial?: string;
  /** Returns what is wrong with the text, if anything is. */
  onEnter: (text: string) => Word | void;
}

function Entry({ words: [label, meaning, button], initial, onEnter }: EntryProps): JSX.Element {
  const [text, setText] = useState(initial ?? '');
  const [problem, setProblem] = useState<Word | void>();
  const enter = (event: Event): void => {
    event.preventDefault();
    setProblem(onEnter(text));
  };
  return (
    <form onSubmit={enter}>
      <label for={label}>
        <strong>{t(label)}</strong>
      </label>
      <div class="row">
        <input
          id={label}
          class="grow"
          required
          autocomplete="off"
          spellcheck={false}
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
        <button>{t(button)}</button>
      </div>
      {problem ? (
        <p role="alert" class="warning">
          {t(problem)}
        </p>
      ) : (
        <p class="quiet">{t(meaning)}</p>
      )}
    </form>
  );
}

function pair(code: string): Word | void {
  const pairing = parsePairingCode(code);
  return pairing ? send({ type: 'setPairing', pairing }) : 'badPairingCode';
}

function ThisChrome({
  profileName,
  answersInHost,
  isPairedByCode,
}: PanelStatus & PanelAccess): JSX.Element {
  return (
    <section class="settings">
      <h2>{t('thisChrome')}</h2>
      <Entry
        key={profileName}
        words={['profileName', 'explainProfileName', 'save']}
        initial={profileName}
        onEnter={(name) => send({ type: 'setProfileName', name })}
      />
      <Option
        title={t('answersInHost')}
        meaning={t('explainAnswersInHost')}
        checked={answersInHost}
        onPick={(isOn) => send({ type: 'setAnswersInHost', isOn })}
      />
      {isPairedByCode ? (
        <div class="row">
          <span class="grow">{t('pairedByCode')}</span>
          <button onClick={() => send({ type: 'setPairing' })}>{t('forget')}</button>
        </div>
      ) : (
        <Entry words={['pairingCode', 'explainPairingCode', 'pair']} onEnter={pair} />
      )}
    </section>
  );
}

export function Settings(facts: PanelStatus & PanelAccess): JSX.Element {
  return (
    <div class="view">
      <ModePicker mode={facts.mode} launched={facts.launched} />
      {!facts.launched && <ThisChrome {...facts} />}
    </div>
  );
}
