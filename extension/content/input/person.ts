// What the content script does for a person who is using the tab too.
import { type Messenger, MESSENGER_ENTRY } from '../../messages/changes.ts';
import type { InputGuard } from '../../messages/content.ts';
import { isAgentsKey, isAgentsPointer } from '../../messages/persons-input.ts';

/** By then the worker has heard of it, and has paused the agent. */
const INTERRUPTION_MS = 300;

export function messenger(): Messenger | undefined {
  return Object.getOwnPropertyDescriptor(globalThis, MESSENGER_ENTRY)?.value as
    Messenger | undefined;
}

export function wasJustInterrupted(): boolean {
  return Date.now() - (messenger()?.interruptedAt ?? 0) < INTERRUPTION_MS;
}

/** Tells the events of the agent's gesture from the person's, which must pass untouched. */
export function agentsEvents({ gesture, sent, isShared }: InputGuard): (event: Event) => boolean {
  // A click or a `beforeinput` belongs to whoever caused the event before it.
  let isAgents = false;
  return (event) => {
    if (!isShared) return true;
    if (gesture === 'text') return !wasJustInterrupted() || (event as InputEvent).data === sent;
    if (event.type.startsWith('pointer')) isAgents = isAgentsPointer(event as PointerEvent);
    if (/^key(down|up)$/.test(event.type)) isAgents = isAgentsKey(event as KeyboardEvent, sent);
    return isAgents;
  };
}
