import { parseChord } from '../../../bridge/protocol/keys.ts';
import { editorContainer } from '../dom/editors.ts';
import { idOf } from '../dom/handles.ts';
import { isControl, isNativeToggle, roleOf } from '../dom/roles.ts';
import { focusedElement } from '../dom/tree.ts';
import { isSecret } from '../dom/secrets.ts';
import { noteRecent, record, recordUnmapped, spotOf, tellAction } from './actions.ts';
import { beginPress, beginStep } from './clicks.ts';
import { endEdit, fieldAt, noteEdit, valueIn, watchForTag } from './edits.ts';
import { watchForEffect } from './effects.ts';
import { activeChoice, recordChoice } from './options.ts';

/** With Control or Command, these edit a text. */
const EDITING = /^([abcivxyzu]|Backspace|Delete|Home|End|Arrow\w+)$/i;
/** And these are Chrome's own. */
const BROWSERS = /^([acdfhjlnprtw0-9+=-]|Tab|Page(Up|Down))$/i;
const SCROLLING = /^(Page(Up|Down)|Home|End|F\d+)$/;
const SENT_WITHIN_MS = 400;
const ENDS_TAG = /^([,;]|Space|Tab)$/;

/** Tab is no step, so a key that follows it has to name where it goes. */
let tabbedTo: Element | undefined;

function chordOf({ key, ctrlKey, metaKey, altKey, shiftKey }: KeyboardEvent): string | undefined {
  const isCommand = ctrlKey || metaKey;
  const held = [
    isCommand && 'ControlOrMeta',
    altKey && 'Alt',
    shiftKey && (key.length > 1 || isCommand) && 'Shift',
  ];
  const chord = [...held.filter(Boolean), key === ' ' ? 'Space' : key].join('+');
  return parseChord(chord) && chord;
}

function press(focused: Element, key: string, isTentative = false): void {
  endEdit();
  if (isTentative) watchForEffect(focused, { ignoresStyle: true });
  else beginStep();
  const step = { type: 'press', key } as const;
  // An arrow moves the focus, so a later key goes wherever that has led.
  const needsTarget = fieldAt(focused)
    ? !editorContainer(focused)
    : focused === tabbedTo && isControl(focused, roleOf(focused));
  if (needsTarget) return record(spotOf(focused), step, { isTentative });
  noteRecent(focused);
  tellAction({ element: idOf(focused), at: Date.now(), step, isTentative });
}

/** In a chat's box Enter sends the text. Elsewhere it is part of it. */
function enterInText(field: Element): void {
  endEdit();
  const [spot, before] = [spotOf(field), valueIn(field)];
  let isOver = before === '';
  const look = (): void => {
    if (isOver || (field.isConnected && valueIn(field) !== '')) return;
    isOver = true;
    record(spot, { type: 'press', key: 'Enter' });
    beginStep();
  };
  for (const delayMs of [0, SENT_WITHIN_MS]) setTimeout(look, delayMs);
}

function inField(field: Element, event: KeyboardEvent, chord: string): void {
  const { key, ctrlKey, metaKey } = event;
  const isCommand = (ctrlKey || metaKey) && !event.getModifierState('AltGraph');
  const isLine = field instanceof HTMLInputElement && /^(text|search|email)$/.test(field.type);
  if (isLine && ENDS_TAG.test(chord)) watchForTag(field, chord);
  if (isCommand && !EDITING.test(key)) {
    if (!BROWSERS.test(key) && !isSecret(field)) press(field, chord);
  } else if (field instanceof HTMLSelectElement) {
    // Its keys only choose, and the value that comes of them is the step.
  } else if (key === 'Enter' && field instanceof HTMLInputElement) press(field, chord);
  else if (chord === 'Enter') enterInText(field);
  // An arrow may move through suggestions that have no role.
  else if (key === 'Escape' || (isLine && /^Arrow(Down|Up)$/.test(chord))) {
    press(field, chord, true);
  } else if (key === 'Tab' && field instanceof HTMLInputElement) tabOut(field, chord);
  else noteEdit(field, false);
}

/** Tab is a step only where it ends the editing of a cell. */
function tabOut(field: HTMLInputElement, key: string): void {
  endEdit();
  if (!field.closest('[role=gridcell], td')) return;
  const spot = spotOf(field);
  setTimeout(() => field.isConnected || record(spot, { type: 'press', key }));
}

/** Returns whether the click that Chrome may make of it is accounted for. */
export function onKey(event: KeyboardEvent, focused: Element): boolean {
  const { key, ctrlKey, metaKey, altKey, isComposing } = event;
  const [field, chord] = [fieldAt(focused), chordOf(event)];
  if (field && (isComposing || key === 'Process')) noteEdit(field, false);
  if (!chord || isComposing) return false;
  if (key === 'Tab') setTimeout(() => (tabbedTo = focusedElement()));
  const choice = chord === 'Enter' ? activeChoice(focused) : undefined;
  if (choice) {
    endEdit();
    recordChoice(choice);
  } else if (field) inField(field, event, chord);
  else if ((ctrlKey || metaKey) && /^[vx]$/i.test(key)) recordUnmapped(focused, 'clipboard');
  else if (key === 'Enter' || key === ' ') {
    const roles =
      key === ' '
        ? /^(button|checkbox|radio|switch|option|tab)$/
        : /^(button|link|menuitem\w*|option|tab)$/;
    if (roles.test(roleOf(focused))) beginPress(focused, event)?.(1);
    else press(focused, chord, !focused.closest('form'));
  } else if (key === 'Tab' || SCROLLING.test(key) || isNativeToggle(focused)) return false;
  else if (ctrlKey || metaKey ? !BROWSERS.test(key) : !altKey) press(focused, chord, true);
  return key === 'Enter' || key === ' ';
}
