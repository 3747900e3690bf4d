// Watches for alerts, toasts and errors, which can come and go between two views or appear off screen.
import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import type { MessagesNotice } from '../../messages/content.ts';
import { drawnText } from '../dom/names.ts';
import { DIALOGS } from '../dom/selectors.ts';
import { isTextVisible, isWipedOut } from '../dom/text-visibility.ts';
import { selfAndAncestors, shadowRootsMet } from '../dom/tree.ts';
import { tellWorker } from '../dom/tell-worker.ts';

const NAMES = ['toast', 'snack', 'alert', 'flash', 'notice', 'error', 'invalid-feedback', 'danger'];
const MESSAGES = [
  '[role=alert], [role=status], [aria-live=assertive], [aria-live=polite], output, .notification, .message',
  ...NAMES.map((name) => `[class*=${name} i], [id*=${name} i]`),
].join();
const CONTROLS =
  'a, button, input, select, textarea, label, [role=button], [role=progressbar], [role=timer], [role=tooltip], [role=menu], [role=listbox]';
const MAX_CHARS = 300;
const MAX_LOOKED_AT = 40;
const MAX_REMEMBERED = 50;
const MAX_CLIMB = 3;
const MAX_SMALL_ELEMENTS = 30;
const LOOK_AFTER_MS = 15;
/** A toast is often put in first, and faded in a moment later. */
const LOOK_AGAIN_MS = [60, 300];
const WATCHED = {
  subtree: true,
  childList: true,
  characterData: true,
  attributeFilter: ['class', 'style', 'hidden', 'open'],
};

const reported = new Map<string, WeakRef<Element>>();
const lastText = new WeakMap<Element, string>();
const watchedRoots = new WeakSet<Node>();
let observer: MutationObserver | undefined;
let touched = new Set<Element>();

const isSmall = (element: Element): boolean =>
  !element.getElementsByTagName('*').item(MAX_SMALL_ELEMENTS);

function shownText(element: Element): string {
  if (!element.checkVisibility({ opacityProperty: true, visibilityProperty: true })) return '';
  const style = getComputedStyle(element);
  const { width, height } = element.getBoundingClientRect();
  // A region for screen readers tells of every move of the focus.
  if (width <= 1 || height <= 1 || isWipedOut(style) || !isTextVisible(style, undefined)) return '';
  const text = drawnText(element, MAX_CHARS + 1);
  return text.length <= MAX_CHARS && /\p{L}{2}/u.test(text) ? text : '';
}

/** With no role or name, a message still floats over the page or is written in red. */
function looksLikeMessage(element: Element): boolean {
  const { position, color } = getComputedStyle(element);
  const [red = 0, green = 0, blue = 0] = color.match(/[\d.]+/g)?.map(Number) ?? [];
  return (
    (position === 'fixed' && !element.matches(DIALOGS)) ||
    (red > 150 && green < red / 2.5 && blue < red / 2)
  );
}

function messagesAt(element: Element, isNew: boolean): Element[] {
  const near = selfAndAncestors(element).take(MAX_CLIMB).filter(isSmall).toArray();
  if (near.some((each) => each.matches(CONTROLS))) return [];
  const named = near.find(
    (each) => each.matches(MESSAGES) && !each.querySelector('input, select, textarea'),
  );
  if (named) return [named];
  const inside = isNew ? [...element.querySelectorAll(MESSAGES)].slice(0, MAX_LOOKED_AT) : [];
  if (inside.length > 0) {
    return inside.filter(
      (each) =>
        isSmall(each) &&
        !each.closest(CONTROLS) &&
        !each.querySelector(`input, select, textarea, ${MESSAGES}`),
    );
  }
  return near
    .filter((each) => each.isConnected && !each.querySelector('a, input') && looksLikeMessage(each))
    .slice(0, 1);
}

async function report(found: [Element, string][]): Promise<void> {
  const fresh = found.filter(
    ([element, text]) =>
      lastText.get(element) !== text && lastText.set(element, text) && text !== '',
  );
  if (fresh.length === 0) return;
  for (const [element, text] of fresh) {
    keepNewest(reported.set(text, new WeakRef(element)), MAX_REMEMBERED);
  }
  const notice: MessagesNotice = { shown: fresh.map(([, text]) => text) };
  if ((await tellWorker(notice)) !== false) return;
  observer?.disconnect();
  observer = undefined;
}

const withTexts = (elements: Element[]): [Element, string][] =>
  [...new Set(elements)].map((element) => [element, shownText(element)]);

function noteMutations(records: MutationRecord[]): void {
  const isLookDue = touched.size > 0;
  for (const { target, addedNodes, type } of records) {
    const nodes =
      type === 'childList' && addedNodes.length > 0
        ? [...addedNodes].slice(0, MAX_LOOKED_AT)
        : [target];
    for (const node of nodes) {
      const element = node instanceof Element ? node : node.parentElement;
      // What a page redraws wholesale must not crowd out a message.
      if (
        element &&
        (touched.size < MAX_LOOKED_AT ||
          (touched.size < MAX_LOOKED_AT * 2 && element.matches(MESSAGES)))
      ) {
        touched.add(element);
      }
    }
  }
  if (!isLookDue && touched.size > 0) setTimeout(() => void look(), LOOK_AFTER_MS);
}

/** At the end of a wait, which may come before the next look is due. */
export async function reportPendingMessages(): Promise<void> {
  if (touched.size > 0) await look();
}

function look(): Promise<void> {
  const messages = [...touched].flatMap((element) =>
    messagesAt(element, element !== document.body && element !== document.documentElement),
  );
  touched = new Set();
  const lookAt = (): Promise<void> => report(withTexts(messages));
  for (const delayMs of messages.length > 0 ? LOOK_AGAIN_MS : []) {
    setTimeout(() => void lookAt(), delayMs);
  }
  return lookAt();
}

/** Chrome's own bubble for a field that keeps a form from being sent. */
function noteInvalid({ target }: Event): void {
  const field = target as HTMLInputElement;
  if (observer && field.form?.querySelector(':invalid') === field) {
    const label = field.labels?.[0] ? drawnText(field.labels[0], 80) : field.name;
    lastText.delete(field);
    void report([
      [field, `${label}: ${field.type === 'password' ? 'invalid' : field.validationMessage}`],
    ]);
  }
}

/** Called at each view and each input, so that it also takes in the shadow roots that have been met since. */
export function watchForMessages(): void {
  const isNew = !observer;
  observer ??= new MutationObserver(noteMutations);
  if (isNew) addEventListener('invalid', noteInvalid, true);
  for (const root of [document, ...shadowRootsMet()]) {
    if (isNew || !watchedRoots.has(root)) observer.observe(root, WATCHED);
    watchedRoots.add(root);
  }
}

export async function reportMessages(): Promise<null> {
  await report(withTexts(messagesAt(document.documentElement, true)));
  return null;
}

export function stillShown({ texts }: ContentArgs<'stillShown'>): string[] {
  return texts.filter((text) => {
    const element = reported.get(text)?.deref();
    return (
      element &&
      (element.matches(':is(input, select, textarea):invalid') || shownText(element) === text)
    );
  });
}
