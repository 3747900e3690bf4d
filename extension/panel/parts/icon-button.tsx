import type { LucideIcon } from 'lucide-preact';
import type { JSX } from 'preact';

interface IconButtonProps {
  icon: LucideIcon;
  label: string;
  onClick: () => void;
  class?: string;
  disabled?: boolean;
  'aria-expanded'?: boolean;
}

export function IconButton({
  icon: Icon,
  label,
  class: tone = 'plain',
  ...rest
}: IconButtonProps): JSX.Element {
  return (
    <button type="button" class={`icon ${tone}`} aria-label={label} title={label} {...rest}>
      <Icon />
    </button>
  );
}
