import type { ContentArgs, ContentResult } from '../../messages/content-methods.ts';
import type { Gesture } from '../../messages/content.ts';
import { resolve } from '../dom/handles.ts';
import { isField } from '../dom/roles.ts';
import { sendReceipt } from '../dom/tell-worker.ts';
import { contains, elementAt, focusedElement, isFrame, nextFrame } from '../dom/tree.ts';
import { reaches } from './aim.ts';
import { watchEffects } from './effects.ts';
import { endWithKeyUp, focus } from './fields.ts';
import { watchForOldValues } from './filled-fields.ts';
import { agentsEvents, messenger, wasJustInterrupted } from './person.ts';

// The page can change between aiming and the input's arrival. So the first event of each gesture
// is checked again, and if it is about to reach something else, the whole gesture is swallowed.

const EVENTS: Record<Gesture, [first: string, ...rest: string[]]> = {
  pointer: [
    'pointerdown',
    'mousedown',
    'pointerup',
    'mouseup',
    'click',
    'auxclick',
    'dblclick',
    'contextmenu',
  ],
  hover: ['pointermove'],
  key: ['keydown', 'keypress', 'beforeinput', 'keyup'],
  text: ['beforeinput', 'textInput'],
};

/** Should the worker die in between, the person's own input must not stay blocked. */
const EXPIRY_MS = 5000;

interface Expected {
  token: string;
  firstEvent: string;
  countBefore: number | undefined;
  hit?: boolean;
  /** The pointer came here, so a press that did not may have met a frame that has just shown. */
  hasMovedNearFrames?: boolean;
  stop: AbortController;
}

let expected: Expected | undefined;
/** The tokens of a run's keys that have arrived. */
const landedKeys = new Set<string>();

/** Chrome counts events even when a page's earlier listener keeps them from ours. */
const countOf = (type: string): number | undefined => performance.eventCounts.get(type);

function isOnTarget(event: Event, element: Element | undefined): boolean {
  if (!element?.isConnected) return false;
  if (event instanceof MouseEvent) return reaches(element, elementAt(event.clientX, event.clientY));
  return contains(element, focusedElement());
}

/** Cancels the event after the page's own listeners, some of which stand back from a cancelled one. */
function keepChromesMenuShut(event: Event): void {
  const cancel = (seen: Event): void => {
    if (seen === event && (seen.cancelBubble || seen.currentTarget === window)) {
      seen.preventDefault();
    }
  };
  for (const node of event.composedPath()) {
    node.addEventListener(event.type, cancel, { signal: AbortSignal.timeout(0) });
  }
}

function watcherFor(
  current: Expected,
  request: ContentArgs<'expectGesture'>,
): (event: Event) => void {
  const { token, handle, clicks } = request;
  const isAgents = agentsEvents(request);
  let element: Element | undefined;
  let isSwallowing = false;
  let releases = 0;
  let hasOldValue: (() => boolean) | undefined;

  return (event) => {
    if (!event.isTrusted || !isAgents(event)) return;
    if (current.hit === undefined) {
      element = handle === undefined ? undefined : resolve(handle);
      current.hit = isOnTarget(event, element) && !wasJustInterrupted();
      isSwallowing = !current.hit;
      sendReceipt({ token, hit: current.hit });
      if (current.hit && element && clicks) {
        watchEffects(element);
        hasOldValue = watchForOldValues(element);
      }
      if (current.hit && element && request.gesture === 'text' && isField(element)) {
        endWithKeyUp(element);
      }
      if (current.hit && !clicks) current.stop.abort();
      const [next, ...following] = request.following ?? [];
      if (current.hit && next) {
        landedKeys.add(token);
        expectGesture({ ...request, ...next, following }, true);
      }
    } else if (!isSwallowing && event.type === 'pointerdown' && !isOnTarget(event, element)) {
      // The first click of a double click may have brought another element under the pointer.
      isSwallowing = true;
      sendReceipt({ token, hit: true, clickCompleted: false });
    } else if (!isSwallowing && event.type === 'pointerup' && hasOldValue?.()) {
      isSwallowing = true;
      sendReceipt({ token, hit: true, clickCompleted: false, hasOldValue: true });
    } else if (!isSwallowing && event.type === 'pointerup' && (releases += 1) === clicks) {
      sendReceipt({ token, hit: true, clickCompleted: isOnTarget(event, element) });
      current.stop.abort();
    }

    if (!isSwallowing) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
}

export function expectGesture(request: ContentArgs<'expectGesture'>, followsKey = false): null {
  const { token, gesture, opensMenu } = request;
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

  const told = messenger();
  if (told && gesture === 'key') {
    told.expectedKey = request.sent;
    current.stop.signal.addEventListener('abort', () => (told.expectedKey = undefined));
  }

  const watcher = watcherFor(current, request);
  const fromItsStart = (event: Event): void => {
    if (!followsKey || current.hit !== undefined || event.type === firstEvent) watcher(event);
  };
  for (const type of EVENTS[gesture]) {
    addEventListener(type, fromItsStart, { capture: true, signal: current.stop.signal });
  }
  if (gesture === 'pointer') {
    const noteMove = (): void => void (current.hasMovedNearFrames ||= window.length > 0);
    addEventListener('pointermove', noteMove, { capture: true, signal: current.stop.signal });
  }
  // On Windows the menu comes after the release, when the gesture is over.
  if (opensMenu) {
    const signal = AbortSignal.timeout(EXPIRY_MS);
    addEventListener('contextmenu', keepChromesMenuShut, { capture: true, signal });
  }
  return null;
}

export function stopExpecting(): null {
  expected?.stop.abort();
  landedKeys.clear();
  return null;
}

export function expectText(request: ContentArgs<'expectText'>): ContentResult<'expectText'> {
  const obstacle = focus({ handle: request.handle, purpose: 'replace' });
  return obstacle ?? expectGesture({ ...request, gesture: 'text' });
}

/** A press or a key that went there is seen neither here nor in the count. */
function mayBeInOtherFrame({ firstEvent, hasMovedNearFrames = false }: Expected): boolean {
  if (firstEvent === 'pointermove') return false;
  if (hasMovedNearFrames || isFrame(focusedElement())) return true;
  return firstEvent !== 'pointerdown' && window !== top && !document.hasFocus();
}

export async function concludeGesture({
  token,
}: ContentArgs<'concludeGesture'>): Promise<ContentResult<'concludeGesture'>> {
  const current = expected;
  if (current?.token !== token) return landedKeys.has(token) ? 'hit' : 'unknown';
  // The count is updated when the frame after the event is shown.
  for (let frames = 0; frames < 4 && current.hit === undefined; frames += 1) await nextFrame();
  const expired = current.stop.signal.aborted;
  current.stop.abort();
  if (current.hit !== undefined) return current.hit ? 'hit' : 'missed';
  if (mayBeInOtherFrame(current)) return 'unknown';
  return !expired && countOf(current.firstEvent) === current.countBefore ? 'lost' : 'unknown';
}
