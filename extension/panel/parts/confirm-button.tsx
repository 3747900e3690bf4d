import type { JSX } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import { t } from './words.ts';

interface ConfirmButtonProps {
  name: string;
  question: string;
  onConfirm: () => void;
}

/** For a deletion that cannot be undone. The focus goes to Cancel, so that a second Enter deletes nothing. */
export function ConfirmButton({ name, question, onConfirm }: ConfirmButtonProps): JSX.Element {
  const [isAsking, setAsking] = useState<boolean>();
  const focused = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => void (isAsking !== undefined && focused.current?.focus()), [isAsking]);
  if (!isAsking) {
    return (
      <button ref={focused} class="link danger" onClick={() => setAsking(true)}>
        {name}
      </button>
    );
  }
  const confirm = (): void => {
    setAsking(undefined);
    onConfirm();
  };
  return (
    <div class="box caution" role="group" aria-label={question}>
      <p>{question}</p>
      <div class="buttons">
        <button ref={focused} onClick={() => setAsking(false)}>
          {t('cancel')}
        </button>
        <button class="danger" onClick={confirm}>
          {t('delete')}
        </button>
      </div>
    </div>
  );
}
