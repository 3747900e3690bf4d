import { ArrowUp, Square, X } from 'lucide-preact';
import type { ComponentChildren, JSX, RefObject } from 'preact';
import { MAX_PROMPT_CHARS, type Selection } from '../../../bridge/protocol/chat.ts';
import { IconButton } from '../parts/icon-button.tsx';
import { t } from '../parts/words.ts';

/** What Chrome reports for each key that an input method has taken. */
const IME_KEY_CODE = 229;

interface ComposerProps {
  field: RefObject<HTMLTextAreaElement | null>;
  text: string;
  selection: Selection | undefined;
  isRunning: boolean;
  /** The page's chip. */
  children: ComponentChildren;
  onEdit: (change: { text?: string; selection?: Selection }) => void;
  onSend: () => void;
  onStop: () => void;
}

export function Composer(props: ComposerProps): JSX.Element {
  const { field, text, selection, isRunning, children, onEdit, onSend, onStop } = props;
  const isTooLong = text.length > MAX_PROMPT_CHARS;
  const isReady = text.trim() !== '' && !isTooLong;
  const send = (): void => {
    if (isReady) onSend();
    field.current?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    // Some input methods end their composition just before the Enter that confirms it.
    const isComposing = event.isComposing || event.keyCode === IME_KEY_CODE;
    if (event.key !== 'Enter' || event.shiftKey || isComposing) return;
    event.preventDefault();
    send();
  };
  const stop = (): void => {
    onStop();
    field.current?.focus();
  };
  return (
    <div class="composer">
      {selection && (
        <div class="row">
          <blockquote class="grow" dir="auto" tabIndex={0}>
            {selection.text}
          </blockquote>
          {selection.url && <span class="host">{URL.parse(selection.url)?.host}</span>}
          <IconButton
            icon={X}
            label={t('removeSelection')}
            onClick={() => onEdit({ selection: undefined })}
          />
        </div>
      )}
      <textarea
        ref={field}
        dir="auto"
        aria-label={t('message')}
        placeholder={t(isRunning ? 'steerHint' : 'askHint')}
        value={text}
        onInput={(event) => onEdit({ text: event.currentTarget.value })}
        onKeyDown={onKeyDown}
      />
      {isTooLong && (
        <p role="alert" class="warning">
          {t('promptTooLong', MAX_PROMPT_CHARS.toLocaleString(t('language')))}
        </p>
      )}
      <div class="row">
        <span class="grow">{children}</span>
        {isRunning && <IconButton icon={Square} class="stop" label={t('stop')} onClick={stop} />}
        <IconButton
          icon={ArrowUp}
          class="primary"
          label={t('send')}
          disabled={!isReady}
          onClick={send}
        />
      </div>
    </div>
  );
}
