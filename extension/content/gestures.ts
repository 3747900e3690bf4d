import browser from 'webextension-polyfill';
import type { Arrival, ContentArgs, ContentResult, Gesture } from '../messages/content.ts';
import { reaches } from './aim.ts';
import { contains, elementAt, focusedElement, nextFrame } from './dom.ts';
import { resolve } from './handles.ts';

// The page can change between aiming and the input's arrival. So the first event of each gesture
// is checked again, and if it is about to reach something else, the whole gesture is swallowed.

const EVENTS: Record<Gesture, [first: string, ...rest: string[]]> = {
  pointer: ['pointerdown', 'mousedown', 'pointerup', 'mouseup', 'click'],
  key: ['keydown', 'keypress', 'beforeinput', 'keyup'],
  text: ['beforeinput'],
};
/** Should the worker die in between, the person's own input must not stay blocked. */
const EXPIRY_MS = 5000;

interface Expected {
  token: string;
  firstEvent: string;
  countBefore: number | undefined;
  hit?: boolean;
  stop: AbortController;
}

let expected: Expected | undefined;

/** Chrome counts events even when a page's earlier listener keeps them from ours. */
const countOf = (type: string): number | undefined => performance.eventCounts.get(type);

function isOnTarget(event: Event, handle: string | undefined): boolean {
  const element = handle === undefined ? undefined : resolve(handle);
  if (!element) return false;
  if (event instanceof MouseEvent) return reaches(element, elementAt(event.clientX, event.clientY));
  return contains(element, focusedElement());
}

export function expectGesture({ token, gesture, handle }: ContentArgs<'expectGesture'>): null {
  expected?.stop.abort();
  const [firstEvent] = EVENTS[gesture];
  const current: Expected = {
    token,
    firstEvent,
    countBefore: countOf(firstEvent),
    stop: new AbortController(),
  };
  expected = current;
  setTimeout(() => current.stop.abort(), EXPIRY_MS);

  const listener = (event: Event): void => {
    if (!event.isTrusted) return;
    if (current.hit === undefined) {
      current.hit = isOnTarget(event, handle);
      // Sent at once, because the gesture may be about to unload this document.
      browser.runtime
        .sendMessage({ token, hit: current.hit } satisfies Arrival)
        .catch(() => undefined);
    }
    if (current.hit) return current.stop.abort();
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  for (const type of EVENTS[gesture]) {
    addEventListener(type, listener, { capture: true, signal: current.stop.signal });
  }
  return null;
}

export async function concludeGesture({
  token,
}: ContentArgs<'concludeGesture'>): Promise<ContentResult<'concludeGesture'>> {
  const current = expected;
  if (current?.token !== token) return 'unknown';
  // The count is updated when the frame after the event is shown.
  for (let frames = 0; frames < 4 && current.hit === undefined; frames += 1) await nextFrame();
  const expired = current.stop.signal.aborted;
  current.stop.abort();
  if (current.hit !== undefined) return current.hit ? 'hit' : 'missed';
  return !expired && countOf(current.firstEvent) === current.countBefore ? 'lost' : 'unknown';
}
