// In a tab that the person has shared, their input and the agent's arrive mixed, and both are trusted.

/** The agent's pointer is turned by this many degrees there. No mouse reports a turn. */
export const AGENT_TWIST = 1;

/** The id of the animation that outlines the agent's target there. */
export const TARGET_MARK = 'dsh-chrome-agent-target';

const MODIFIER_KEYS = ['Shift', 'Control', 'Alt', 'AltGraph', 'Meta'];

export function isAgentsPointer({ twist, pointerType }: PointerEvent): boolean {
  return pointerType === 'mouse' && twist === AGENT_TWIST;
}

/** A key cannot be marked, so it is known by its name. */
export function isAgentsKey({ key }: KeyboardEvent, expected: string | undefined): boolean {
  return (key || 'Unidentified') === expected;
}

/** A modifier alone is the start of a switch to another window, and no input to the page. */
export function isPersonsInput(event: Event, expectedKey: string | undefined): boolean {
  if (event instanceof KeyboardEvent) {
    return !isAgentsKey(event, expectedKey) && !MODIFIER_KEYS.includes(event.key);
  }
  return (
    event.type === 'drop' ||
    (event.type === 'pointerdown' && !isAgentsPointer(event as PointerEvent))
  );
}
