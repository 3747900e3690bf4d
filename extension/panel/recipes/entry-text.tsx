import { TriangleAlert } from 'lucide-preact';
import type { JSX } from 'preact';
import type { JournalEntry } from '../../../bridge/protocol/recipes/entries.ts';
import type { RecipeStep } from '../../../bridge/protocol/recipes/schema.ts';
import { Detail } from '../parts/detail.tsx';
import { lookUp, t } from '../parts/words.ts';
import { StepText } from './step-text.tsx';

interface EntryTextProps {
  entry: JournalEntry;
  /** What the review has made of its step, and has found wrong with it. */
  step?: RecipeStep;
  fault?: string;
}

/** Something that was done, or that no step can do. */
export function RecordedStep({
  entry,
  step = entry.step,
  fault = entry.unmapped,
}: EntryTextProps): JSX.Element {
  const known = lookUp(`unrecordable_${fault}`);
  return (
    <div class="grow">
      {step && <StepText step={step} field={entry.field} />}
      {entry.caution && <small class="caution">{t(`caution_${entry.caution}`)}</small>}
      {fault && (
        <div class="warning row" role="alert">
          <TriangleAlert />{' '}
          <Detail summary={known || t('unrecordable_other')} text={known ? undefined : fault} />
        </div>
      )}
    </div>
  );
}
