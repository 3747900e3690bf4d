// What the page sends while the person records. It is graded as the gate will grade it in a run, and is never held.
import type browser from 'webextension-polyfill';
import { parseChord } from '../../../bridge/protocol/keys.ts';
import { siteOf } from '../../../bridge/protocol/sites.ts';
import { type Body, isReading, MAX_BODY_CHARS, type Outgoing } from '../../messages/changes.ts';
import { withoutVariables } from '../../messages/recipes.ts';
import type { Action } from '../../messages/recording.ts';
import { gradeOfAddress } from '../../risk/addresses.ts';
import { learn, type Sample } from '../../risk/background.ts';
import { endpointOf, readChange } from '../../risk/change.ts';
import type { ControlReading } from '../../risk/circumstances.ts';
import { readChoice, readClick, readEntry, readKey, readQuestion } from '../../risk/controls.ts';
import { gradeOf } from '../../risk/grades.ts';
import { gravest } from '../../risk/words.ts';
import type { Kept } from './action-list.ts';

export type WebRequest = browser.WebRequest.OnBeforeRequestDetailsType;

function readingOf(
  { step, control, field = '' }: Action,
  earlier: Kept | undefined,
): ControlReading | undefined {
  if (step?.type === 'dialog') {
    return { ...earlier?.reading, risk: gravest(readQuestion(field).risk, earlier?.reading?.risk) };
  }
  if (!step || ['assert', 'each', 'extract'].includes(step.type)) return undefined;
  if (!control || step.type === 'upload' || step.type === 'hover') return {};
  if (step.type === 'select') return readChoice(control, String(step.value));
  if (step.type === 'click' || step.type === 'check') return readClick(control);
  const chord = step.type === 'press' && parseChord(String(step.key));
  return chord ? readKey(control, chord.key, chord.modifiers) : readEntry(control);
}

/** All that is needed later of the action's control. */
export function circumstancesOf(
  action: Action,
  earlier: Kept | undefined,
): Pick<Kept, 'reading' | 'entered' | 'isLink'> {
  const { step, control, isSecret } = action;
  const value = typeof step?.value === 'string' && !isSecret ? step.value : '';
  const enters = control && ['fill', 'type', 'select', 'check'].includes(step?.type ?? '');
  return {
    reading: readingOf(action, earlier),
    isLink: control?.link && true,
    entered: enters
      ? {
          label: control.name,
          name: control.fieldName,
          value,
          heading: step?.type === 'check' ? control.heading : undefined,
        }
      : undefined,
  };
}

function bodyOf({ requestBody }: WebRequest): Body | undefined {
  const { formData, raw } = requestBody ?? {};
  if (formData) {
    const fields = Object.entries(formData);
    return {
      fields: fields.flatMap(([name, values]) =>
        [values].flat().map((value): [string, string] => [name, String(value)]),
      ),
    };
  }
  const decoder = new TextDecoder();
  const text = raw
    ?.map(({ bytes }) =>
      bytes ? decoder.decode((bytes as ArrayBuffer).slice(0, MAX_BODY_CHARS)) : '',
    )
    .join('');
  return text ? { text } : undefined;
}

export function outgoingOf(request: WebRequest): Outgoing | undefined {
  const { method, url, type } = request;
  const isPage = type === 'main_frame';
  if (!siteOf(url) || (isReading(method) && !gradeOfAddress(url))) return undefined;
  const transport = isPage
    ? isReading(method)
      ? 'page'
      : 'form'
    : type === 'ping'
      ? 'beacon'
      : 'request';
  return { transport, method, url, body: bodyOf(request) };
}

export interface RecordedPage {
  /** When its document came. */
  since: number;
  background: Sample[];
}

/** Puts it down to the last action before it, unless it is harmless. */
export async function noteRequest(
  actions: Kept[],
  page: RecordedPage,
  outgoing: Outgoing,
  at: number,
  secrets: string[],
): Promise<void> {
  const change = await readChange(outgoing);
  const earlier = actions.filter(
    (action) => action.at <= at && (action.reading || action.step?.type === 'goto'),
  );
  const cause = earlier.at(-1);
  const isOnPage = cause?.reading !== undefined && cause.at >= page.since;
  const site =
    siteOf(
      change.transport === 'page' ? change.url : (isOnPage && cause.from) || (cause?.url ?? ''),
    ) ?? '';
  const grade = gradeOf(change, {
    site,
    sender: site,
    control: isOnPage ? cause.reading : undefined,
    followsInput: cause?.reading !== undefined,
    entries: earlier.flatMap((action) => (action.at >= page.since && action.entered) || []),
    background: page.background,
  });
  if (grade === 'harmless' && !isOnPage) learn(page.background, change);
  if (grade === 'harmless' || !cause) return;
  const kind = withoutVariables({ site, ...endpointOf(change, site), grade }, secrets);
  Object.assign(cause, {
    isTentative: false,
    sent: [...(cause.sent ?? []), { ...kind, afterMs: at - cause.at }].slice(-20),
  });
}
