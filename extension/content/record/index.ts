// Runs in each frame of a tab that the person records. It only listens, except while they point at something.
import {
  PAGE_EVENT,
  type Pointing,
  type Recorder,
  RECORDER_ENTRY,
} from '../../messages/recording.ts';
import { watchForRevealedPasswords } from '../dom/secrets.ts';
import { elementAt, focusedElement, isFrame } from '../dom/tree.ts';
import { allTold, recordUnmapped, tell, tellAction } from './actions.ts';
import { beginPress, beginStep, type Completion, controlAt } from './clicks.ts';
import { endEdit, fieldAt, noteEdit, noteOriginal } from './edits.ts';
import { hadEffect, watchForEffect } from './effects.ts';
import { noteInput, notePointerOn } from './hovers.ts';
import { onKey } from './keys.ts';
import { pointAt, showOutline } from './pointing.ts';
import { quoted, selectorsOf, tagOf } from './selectors.ts';
import {
  beginPointerDrag,
  noteDragStart,
  notePicker,
  recordDrop,
  recordPicked,
} from './transfers.ts';

const DRAG_PX = 12;
const DOUBLE_CLICK_MS = 500;
/** The clicks that Chrome makes of a press or a key come within this time. */
const SAME_INPUT_MS = 150;

/** With neither a dialog nor files, a file picker has opened. */
interface PageNews {
  dialog?: string;
  accept?: boolean;
  text?: string;
  files?: number;
}

let listening: AbortController | undefined;
let pointing: Pointing | null = null;
/** The rest of the click that has ended the pointing is kept from the page too. */
let isSwallowing = false;
let press:
  | { x: number; y: number; element: Element; complete?: Completion; count: number; at: number }
  | undefined;
/** Set once the pointer has moved with its button down. It returns whether it has recorded a drop. */
let endDrag: ReturnType<typeof beginPointerDrag> | undefined;
let handledAt = 0;

const targetOf = (event: Event): Element =>
  event.composedPath().find((each) => each instanceof Element) ?? document.body;
const pointedBy = (event: MouseEvent): Element =>
  elementAt(event.clientX, event.clientY) ?? targetOf(event);

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function onPointerDown(event: PointerEvent): void {
  const { clientX: x, clientY: y } = event;
  const element = pointedBy(event);
  endEdit();
  isSwallowing = pointing !== null;
  if (pointing) return void (pointAt(pointing, element) && (pointing = null));
  const isSecond =
    press &&
    Date.now() - press.at < DOUBLE_CLICK_MS &&
    Math.hypot(x - press.x, y - press.y) < DRAG_PX;
  const count = isSecond ? (press?.count ?? 0) + 1 : 1;
  // The first click of two may have put something else under the pointer. A box is ticked by each.
  const isSame =
    isSecond &&
    (press?.element !== element || !controlAt(element)?.matches('input, [aria-checked]'));
  const complete = isSame ? press?.complete : beginPress(element, event);
  press = { x, y, element, complete, count, at: Date.now() };
  endDrag = undefined;
  noteInput();
}

function onPointerMove({ buttons, clientX, clientY }: PointerEvent): void {
  if (!press || buttons !== 1 || isSwallowing || (clientX === press.x && clientY === press.y)) {
    return;
  }
  endDrag ??= beginPointerDrag(press.element);
}

function onPointerUp({ clientX, clientY, target }: PointerEvent): void {
  if (!press || isSwallowing) return;
  const { x, y, element, complete, count } = press;
  handledAt = press.at = Date.now();
  const control = controlAt(element);
  const isOnControl =
    control?.matches('a, button') && target instanceof Node && control.contains(target);
  if (Math.hypot(clientX - x, clientY - y) < DRAG_PX || isOnControl) {
    return complete?.(count, element);
  }
  if (fieldAt(control ?? element) || getSelection()?.isCollapsed === false) return;
  const isScrollbar =
    x > element.getBoundingClientRect().left + element.clientWidth && element.clientWidth > 0;
  if (isScrollbar || element === document.documentElement || endDrag?.(clientX, clientY)) return;
  recordUnmapped(element, element instanceof HTMLCanvasElement ? 'canvas' : 'drag', {
    isTentative: !hadEffect.has(element) && !(element instanceof HTMLCanvasElement),
  });
  watchForEffect(element);
}

/** One that no press and no key accounts for comes from an arrow key on a radio button, or from a screen reader. */
function onClick(event: MouseEvent): void {
  const target = targetOf(event);
  if (Date.now() - handledAt < SAME_INPUT_MS || isSwallowing || event.detail > 0) return;
  beginPress(target, event)?.(1);
}

function onKeyDown(event: KeyboardEvent): void {
  const focused = focusedElement();
  if (!pointing) {
    noteInput();
    if (onKey(event, focused)) handledAt = Infinity;
  } else if (event.key === 'Escape' || event.key === 'Enter') {
    swallow(event);
    const selected =
      getSelection()?.isCollapsed === false ? getSelection()?.anchorNode?.parentElement : undefined;
    if (pointAt(pointing, event.key === 'Enter' ? (selected ?? focused) : undefined)) {
      pointing = null;
    }
  }
}

function onEdit(event: Event): void {
  const target = targetOf(event);
  const field =
    fieldAt(target) ?? (target.contains(focusedElement()) ? undefined : fieldAt(focusedElement()));
  if (target instanceof HTMLInputElement && target.type === 'file') {
    if (event.type === 'input') recordPicked(target.files?.length ?? 0, target);
  } else if (field && !(target instanceof HTMLInputElement && field !== target)) {
    noteEdit(field, event.type === 'input');
  }
}

/** Any script of the page can send this. It adds no more than a step, which the person sees. */
function onPageEvent({ detail }: CustomEvent<PageNews>): void {
  const { dialog, accept, text, files } = detail;
  if (dialog === undefined) return files === undefined ? notePicker() : recordPicked(Number(files));
  beginStep();
  const step = {
    type: 'dialog',
    accept: accept === true,
    text: typeof text === 'string' ? text : undefined,
  } as const;
  tellAction({ element: 'dialog', at: Date.now(), step, field: String(dialog).slice(0, 200) });
}

function listen(signal: AbortSignal): void {
  const on = <T extends keyof WindowEventMap>(
    type: T,
    listener: (event: WindowEventMap[T]) => void,
  ): void =>
    addEventListener(type, (event) => event.isTrusted && listener(event), {
      capture: true,
      signal,
    });
  on('pointerdown', onPointerDown);
  on('pointermove', onPointerMove);
  on('pointerup', onPointerUp);
  on('click', onClick);
  for (const type of [
    'pointerdown',
    'mousedown',
    'pointerup',
    'mouseup',
    'click',
    'dblclick',
  ] as const) {
    on(
      type,
      (event) => isSwallowing && event.detail + Number(type !== 'click') > 0 && swallow(event),
    );
  }
  on('pointerover', (event) => {
    const control = pointing ? undefined : controlAt(targetOf(event));
    if (control) notePointerOn(control);
    showOutline(pointing, pointing && pointedBy(event));
  });
  on('pointerout', ({ relatedTarget }) => relatedTarget ?? showOutline(null));
  on('keydown', onKeyDown);
  on('keyup', () => (handledAt = Math.min(handledAt, Date.now())));
  on('focusin', () => {
    const field = fieldAt(focusedElement());
    if (field) noteOriginal(field);
  });
  for (const type of ['beforeinput', 'input', 'paste', 'cut', 'compositionend'] as const) {
    on(type, onEdit);
  }
  on('cancel', (event) => targetOf(event).matches('[type=file]') && recordPicked(0));
  on('dragstart', (event) => noteDragStart(targetOf(event)));
  on('drop', (event) => recordDrop(targetOf(event), event.dataTransfer?.files.length ?? 0));
  on('pagehide', endEdit);
  on('blur', ({ target }) => {
    if (target !== window) return;
    endEdit();
    if (isFrame(focusedElement())) tell({ type: 'frameFocus' });
  });
  addEventListener(PAGE_EVENT, (event) => onPageEvent(event as CustomEvent<PageNews>), { signal });
}

const recorder: Recorder = {
  // It listens anew each time, since a document that is written again loses its listeners.
  start(wanted) {
    listening?.abort();
    listen((listening = new AbortController()).signal);
    pointing = wanted;
    showOutline(null);
  },
  async stop() {
    endEdit();
    listening?.abort();
    showOutline(null);
    await allTold();
  },
  frameSelector(place) {
    const frames = [...document.querySelectorAll<HTMLIFrameElement>('iframe, frame')];
    const frame = frames.find(({ contentWindow }) => contentWindow === window[place]);
    const path = frame?.getAttribute('src')?.split(/[?#\d]/)[0];
    const candidates = frame
      ? [
          ...selectorsOf(frame),
          ...(path ? [`${tagOf(frame)}[src^=${quoted(path)}]`] : []),
          tagOf(frame),
        ]
      : [];
    return candidates.find((css) => document.querySelectorAll(css).length === 1) ?? null;
  },
};

// An element whose id is this name shows on the window too.
if (!Object.hasOwn(globalThis, RECORDER_ENTRY)) {
  Object.defineProperty(globalThis, RECORDER_ENTRY, { value: recorder });
  watchForRevealedPasswords();
}
