// One step under review, with what the person can decide of it.
import { Trash2, Undo2 } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Choices } from '../../../bridge/protocol/recipes/drafting.ts';
import {
  isChoice,
  isTyped,
  type JournalEntry,
  valueOf,
} from '../../../bridge/protocol/recipes/entries.ts';
import {
  bodyOf,
  DEFAULT_LOOP_ROWS,
  MAX_LOOP_ROWS,
} from '../../../bridge/protocol/recipes/loops.ts';
import { nameFor } from '../../../bridge/protocol/recipes/names.ts';
import { type Draft, otherInputsOf, type Reviewed, withInputFor } from '../../messages/drafts.ts';
import { IconButton } from '../parts/icon-button.tsx';
import { t } from '../parts/words.ts';
import { RecordedStep } from './entry-text.tsx';
import { detailsOf, StepText, wordStep } from './step-text.tsx';

/** A run cannot pass over these. */
const NEVER_OPTIONAL = ['goto', 'reload', 'back'];

export interface StepProps {
  draft: Draft;
  entry: JournalEntry;
  reviewed: Reviewed | undefined;
  choose: (change: Choices) => void;
}

const toggled = (list: number[], seq: number, isIn: boolean): number[] => [
  ...list.filter((each) => each !== seq),
  ...(isIn ? [seq] : []),
];

function Tick({
  label,
  checked,
  onPick,
}: {
  label: string;
  checked: boolean;
  onPick: (isOn: boolean) => void;
}): JSX.Element {
  return (
    <label>
      <input
        type="checkbox"
        checked={checked}
        onChange={(event) => onPick(event.currentTarget.checked)}
      />
      {label}
    </label>
  );
}

function InputChoice({ draft, entry, reviewed, choose }: StepProps): JSX.Element | false {
  const { parameters = [] } = draft.choices;
  const own = parameters.find(({ seq }) => seq === entry.seq);
  const isLed =
    reviewed?.steps.get(entry.seq)?.inRow === true ||
    reviewed?.following.includes(entry.seq) === true;
  const isFixed =
    entry.withheld !== undefined || entry.hasBraces === true || entry.step?.type === 'upload';
  const others = parameters.filter(({ name }) => name !== own?.name);
  const rename = (written: string): void => {
    const name = nameFor(written, [...others, ...otherInputsOf(draft)]);
    choose({
      parameters: parameters.map((each) => (each.name === own?.name ? { ...each, name } : each)),
    });
  };
  const pick = (isOn: boolean): void =>
    choose({
      parameters: isOn
        ? withInputFor(draft, parameters, entry, { isSeparate: isTyped(entry) })
        : parameters.filter((each) => each !== own),
    });
  return (
    !(isLed && isChoice(entry)) && (
      <>
        {!isFixed && valueOf(entry) !== undefined && (
          <Tick label={t('isInput')} checked={own !== undefined} onPick={pick} />
        )}
        {own && (
          <input
            key={own.name}
            class="input-name"
            aria-label={t('inputName')}
            defaultValue={own.name}
            onChange={(event) => rename(event.currentTarget.value)}
          />
        )}
      </>
    )
  );
}

/** For a step that enters a value, whose own input is that value. */
function RowChoice({ draft, entry, reviewed, choose }: StepProps): JSX.Element | false {
  const { seq, row, choice } = entry;
  const { rowInputs = [], parameters = [] } = draft.choices;
  const others = rowInputs.filter((each) => each.seq !== seq);
  const isLed =
    reviewed?.steps.get(seq)?.inRow === true || reviewed?.following.includes(seq) === true;
  const name = nameFor('row', [...parameters, ...otherInputsOf(draft)]);
  return (
    row !== undefined &&
    choice !== undefined &&
    !isChoice(entry) &&
    !isLed && (
      <Tick
        label={t('rowIsInput')}
        checked={others.length < rowInputs.length}
        onPick={(isOn) => choose({ rowInputs: isOn ? [...others, { seq, name }] : others })}
      />
    )
  );
}

function LoopChoices({
  draft: { entries, choices },
  entry,
  choose,
}: StepProps): JSX.Element | undefined {
  const { loop, exclude = [] } = choices;
  if (loop?.fromSeq !== entry.seq) return undefined;
  const set = (change: Partial<typeof loop>): void => choose({ loop: { ...loop, ...change } });
  const ends = entries.flatMap(({ seq, step, field }) =>
    step && seq >= entry.seq && !exclude.includes(seq) ? { seq, words: wordStep(step, field) } : [],
  );
  return (
    <div class="loop-choices">
      <label class="field">
        <span>{t('loopEnd')}</span>
        <select
          value={ends.findLast(({ seq }) => seq <= loop.toSeq)?.seq}
          onChange={(event) => set({ toSeq: Number(event.currentTarget.value) })}
        >
          {ends.map(({ seq, words }) => (
            <option key={seq} value={seq}>
              {words}
            </option>
          ))}
        </select>
      </label>
      <div class="ticks">
        {entry.row?.next && (
          <Tick
            label={t('goOnToNextPages')}
            checked={loop.acrossPages}
            onPick={(acrossPages) => set({ acrossPages })}
          />
        )}
        <Tick
          label={t('skipDoneRows')}
          checked={loop.onlyNew}
          onPick={(onlyNew) => set({ onlyNew })}
        />
      </div>
      <p class="quiet">{t('rowsKnownBy', entry.row?.keyText ?? '')}</p>
      <label class="field">
        <span>{t('loopMax')}</span>
        <input
          type="number"
          min={1}
          max={MAX_LOOP_ROWS}
          value={loop.max}
          onChange={({ currentTarget }) =>
            set({
              max: currentTarget.validity.valid
                ? currentTarget.valueAsNumber || loop.max
                : loop.max,
            })
          }
        />
      </label>
    </div>
  );
}

export function ReviewStep(props: StepProps & { number: number | undefined }): JSX.Element {
  const { draft, entry, reviewed, choose, number } = props;
  const { seq, row, step } = entry;
  const { exclude = [], optional = [], fixed = [], loop } = draft.choices;
  const isDeleted = exclude.includes(seq);
  const isInLoop = loop !== undefined && seq >= loop.fromSeq && seq <= loop.toSeq;
  const remove = (): void =>
    choose({
      exclude: toggled(exclude, seq, !isDeleted),
      loop: loop?.fromSeq === seq ? undefined : loop,
    });
  const repeat = (isOn: boolean): void => {
    // A list that is collected afterwards is no part of it.
    const end =
      draft.entries.find((each) => each.seq > seq && each.step?.type === 'each')?.seq ?? Infinity;
    const toSeq = draft.entries.findLast((each) => each.seq < end)?.seq ?? seq;
    choose({
      loop: isOn
        ? { fromSeq: seq, toSeq, acrossPages: true, onlyNew: true, max: DEFAULT_LOOP_ROWS }
        : undefined,
    });
  };
  const shown = reviewed?.steps.get(seq) ?? step;
  return (
    <li class={[isInLoop && 'in-loop', isDeleted && 'deleted'].filter(Boolean).join(' ')}>
      <span class="number">{number}</span>
      <div class="grow">
        <RecordedStep
          entry={entry}
          step={shown}
          fault={
            isDeleted && step
              ? ''
              : (reviewed?.unmapped.find((each) => each.seq === seq)?.what ?? entry.unmapped)
          }
        />
        {draft.imported && shown && <small>{detailsOf(shown)}</small>}
        {(step ? bodyOf(step) : []).map((inner, at) => (
          <p key={at} class="in-loop">
            <StepText step={inner} /> <small>{detailsOf(inner)}</small>
          </p>
        ))}
        {step && !isDeleted && (
          <div class="ticks">
            <InputChoice {...props} />
            <RowChoice {...props} />
            {(fixed.includes(seq) || reviewed?.following.includes(seq)) && (
              <Tick
                label={t('isFixed')}
                checked={fixed.includes(seq)}
                onPick={(isOn) => choose({ fixed: toggled(fixed, seq, isOn) })}
              />
            )}
            {!NEVER_OPTIONAL.includes(step.type) && step.optional !== true && (
              <Tick
                label={t('isOptional')}
                checked={optional.includes(seq)}
                onPick={(isOn) => choose({ optional: toggled(optional, seq, isOn) })}
              />
            )}
            {row && (!loop || loop.fromSeq === seq) && (
              <Tick label={t('repeatForRows')} checked={loop !== undefined} onPick={repeat} />
            )}
          </div>
        )}
        <LoopChoices {...props} />
      </div>
      <IconButton
        icon={isDeleted ? Undo2 : Trash2}
        label={t(isDeleted ? 'keepStep' : 'deleteStep')}
        onClick={remove}
      />
    </li>
  );
}
