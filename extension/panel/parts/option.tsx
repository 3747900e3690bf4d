import type { JSX } from 'preact';

interface OptionProps {
  /** Those with the same group exclude each other. With none, it is a checkbox. */
  group?: string;
  title: string;
  meaning?: string;
  checked: boolean;
  onPick: (checked: boolean) => void;
}

export function Option({ group, title, meaning, checked, onPick }: OptionProps): JSX.Element {
  return (
    <label class="choice">
      <input
        type={group ? 'radio' : 'checkbox'}
        name={group}
        checked={checked}
        onClick={(event) => onPick(event.currentTarget.checked)}
      />
      <span>
        <strong>{title}</strong>
        {meaning && <small>{meaning}</small>}
      </span>
    </label>
  );
}
