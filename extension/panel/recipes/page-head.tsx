import { ArrowLeft } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { IconButton } from '../parts/icon-button.tsx';
import { t } from '../parts/words.ts';

/** It takes the focus, since the button that led here has gone. */
export function PageHead({ title, onBack }: { title: string; onBack?: () => void }): JSX.Element {
  const heading = useRef<HTMLHeadingElement>(null);
  useLayoutEffect(() => heading.current?.focus(), []);
  return (
    <div class="row page-head">
      {onBack && <IconButton icon={ArrowLeft} label={t('allRecipes')} onClick={onBack} />}
      <h2 ref={heading} class="grow" tabIndex={-1}>
        {title}
      </h2>
    </div>
  );
}
