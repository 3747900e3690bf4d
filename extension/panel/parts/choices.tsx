// Arrow keys change a list's value as they pass over it, and "Script" lies on the way from "Act" to "Blocked".
import type { JSX } from 'preact';
import { useRef, useState } from 'preact/hooks';
import { t } from './words.ts';

interface Choosing<T> {
  shown: T;
  /** For the element that takes the keys. */
  listeners: { onKeyDown: (event: KeyboardEvent) => void; onPointerDown: () => void };
  choose: (value: T) => void;
  /** Present while a choice waits for Enter. */
  applyButton: JSX.Element | false;
}

/** A click applies a choice at once. One that is reached by keys waits for Enter, and Escape drops it. */
export function useChoosing<T extends string>(value: T, apply: (value: T) => void): Choosing<T> {
  const [reached, setReached] = useState<T>();
  const isPassing = useRef(false);
  const pending = reached === value ? undefined : reached;
  const confirm = (chosen = pending): void => {
    setReached(undefined);
    if (chosen !== undefined) apply(chosen);
  };
  return {
    shown: pending ?? value,
    choose: (chosen) => (isPassing.current ? setReached(chosen) : confirm(chosen)),
    listeners: {
      onPointerDown: () => (isPassing.current = false),
      onKeyDown(event) {
        isPassing.current = !['Enter', ' ', 'Tab', 'Escape'].includes(event.key) && !event.altKey;
        if (event.key === 'Escape') setReached(undefined);
        if (event.key !== 'Enter' || pending === undefined) return;
        event.preventDefault();
        confirm();
      },
    },
    applyButton: pending !== undefined && (
      <button type="button" class="primary" onClick={() => confirm()}>
        {t('apply')}
      </button>
    ),
  };
}

interface PickerProps<T> {
  label: string;
  value: T;
  options: [value: T, name: string][];
  onPick: (value: T) => void;
}

export function Picker<T extends string>({
  label,
  value,
  options,
  onPick,
}: PickerProps<T>): JSX.Element {
  const { shown, choose, listeners, applyButton } = useChoosing(value, onPick);
  return (
    <>
      <select
        aria-label={label}
        value={shown}
        onChange={(event) => choose(event.currentTarget.value as T)}
        {...listeners}
      >
        {options.map(([each, name]) => (
          <option key={each} value={each}>
            {name}
          </option>
        ))}
      </select>
      {applyButton}
    </>
  );
}
