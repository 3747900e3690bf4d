// A step of an agent's or a decision of the person's, in plain words.
import type { JSX } from 'preact';
import type { Mode } from '../../../bridge/protocol/access.ts';
import { kindOfCode } from '../../../bridge/protocol/outcome.ts';
import { STEPS, type StepType } from '../../../bridge/protocol/steps.ts';
import type { ActivityEntry } from '../../messages/activity.ts';
import { lookUp, MODE_NAMES, pick, plainAddress, t, wordRole } from './words.ts';

type Entry = Omit<ActivityEntry, 'at'>;

/** A step's subject is an element as a view prints it, which may have been cut short. */
const ELEMENT = /^(\w+)(?: "(.*?)"?)?$/s;

const isStep = (deed: string): deed is StepType => Object.hasOwn(STEPS, deed);

function subjectOf({ deed, subject = '' }: Entry): string {
  if (deed === 'rule') return lookUp(`level_${subject}`);
  if (deed === 'mode' || deed === 'siteMode') return t(MODE_NAMES[subject as Mode] ?? 'modeUsual');
  if (deed === 'allowed' || deed === 'denied') return lookUp(`permitted_${subject}`) || subject;
  const [, role, name] = (isStep(deed) && ELEMENT.exec(subject)) || [];
  if (!role) return subject;
  return name ? `“${name.replace(/\\(.)/g, '$1')}”` : wordRole(role);
}

export function EntryText({
  withPlace = false,
  ...entry
}: Entry & { withPlace?: boolean }): JSX.Element {
  const { deed, error } = entry;
  const [subject, place] = [subjectOf(entry), plainAddress(entry.place ?? '')];
  return (
    <>
      {isStep(deed) ? pick(STEPS[deed].label) : lookUp(`deed_${deed}`)}{' '}
      <bdi>{subject || place}</bdi>
      {error && (
        <span class="warning">
          {' '}
          · {lookUp(`error_${error}`) || t(`state_${kindOfCode(error)}`)}
        </span>
      )}
      {withPlace && subject && place && (
        <small>
          <bdi>{place}</bdi>
        </small>
      )}
    </>
  );
}
