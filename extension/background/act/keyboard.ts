import browser from 'webextension-polyfill';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { type Chord, type Modifier, parseChord } from '../../../bridge/protocol/keys.ts';
import type { StepOf } from '../../../bridge/protocol/steps.ts';
import { countTargets } from '../../../bridge/protocol/targets.ts';
import { consequenceOfKey } from '../access/risk.ts';
import { deliver } from '../input/delivery.ts';
import { bitsOf, keyEvents, usesClipboard } from '../input/key-events.ts';
import { confirm, destinationOf, requireDestination } from '../input/request.ts';
import { type StepCall, type StepOutcome, whenReady, withSubject } from './step.ts';

const isMac = browser.runtime.getPlatformInfo().then(({ os }) => os === 'mac');

export async function modifierBits(modifiers: Modifier[]): Promise<number> {
  return bitsOf(modifiers, await isMac);
}

export async function sendChord({ tab }: StepCall, chord: Chord): Promise<void> {
  const events = keyEvents(chord, await isMac);
  await Promise.all(events.map((event) => tab.debugger.send('Input.dispatchKeyEvent', event)));
}

export function press(call: StepCall, step: StepOf<'press'>): Promise<StepOutcome> {
  const chord = parseChord(step.key);
  if (!chord) throw new BrowserError('INVALID_ARGS', `${JSON.stringify(step.key)} is not a key.`);
  if (usesClipboard(chord)) {
    throw new BrowserError(
      'POLICY_DENIED',
      "The clipboard is the user's own, so copy, cut and paste are not sent.",
      {
        hint: 'Read the text from the page, and write it with fill.',
      },
    );
  }
  return withSubject(call, step, async (target) => {
    const { frame, handle, info } = target;
    const isShortcut = chord.modifiers.some((modifier) => modifier !== 'Shift');
    await confirm(call, target, consequenceOfKey(info, chord.key, isShortcut), {
      verb: 'press',
      key: step.key,
    });
    const by = chord.key === 'Enter' ? 'Enter' : 'click';
    const destination = ['Enter', ' '].includes(chord.key) ? destinationOf(info, by) : undefined;
    const isModifiedLink = info.link !== undefined && chord.modifiers.length > 0;
    await requireDestination(call, destination, destination?.opensTab || isModifiedLink);
    // With this key held, a link's new tab opens in the background.
    const sent: Chord =
      by === 'Enter' && info.link?.opensTab
        ? { ...chord, modifiers: [...chord.modifiers, 'ControlOrMeta'] }
        : chord;
    await whenReady(call, target, async () => {
      const needsFocus = countTargets(step) > 0 || info.role !== 'generic';
      const obstacle = needsFocus ? await frame.ask('focus', { handle, purpose: 'keys' }) : null;
      return obstacle ?? deliver(call, target, { gesture: 'key' }, () => sendChord(call, sent));
    });
    const label = info.role === 'generic' ? undefined : target.label;
    return { target, report: { type: 'press', target: label, detail: step.key } };
  });
}
