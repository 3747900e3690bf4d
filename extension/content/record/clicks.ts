// What a press on an element means: a click, a tick, a choice, or nothing.
import type { RecipeStep } from '../../../bridge/protocol/recipes/schema.ts';
import { idOf } from '../dom/handles.ts';
import { nameOf } from '../dom/names.ts';
import { isControl, isNativeToggle, roleOf } from '../dom/roles.ts';
import { contains, elementAt, parentOf, selfAndAncestors } from '../dom/tree.ts';
import { widgetOf } from '../input/dropdowns.ts';
import { isChecked, isDisabled } from '../snapshot/controls.ts';
import { record, recordUnmapped, type Spot, spotOf, TABS, tellAction } from './actions.ts';
import { fieldAt, forgetOriginals, noteOriginal } from './edits.ts';
import { hadEffect, watchForEffect } from './effects.ts';
import { hoversFor } from './hovers.ts';
import { watchForNewRow } from './new-rows.ts';
import { choiceAt, openDropdowns, recordChoice } from './options.ts';

const MAX_CLIMB = 8;
const TOGGLES = '[role=checkbox], [role=switch], [role=radio]';
/** Each of several quick clicks on a counter is meant, even if it sends something. */
const COUNTER = /^[-+−–]$|^(in|de)cre(ase|ment)\b|^(plus|minus)$|^(增加|减少)/i;
const PAGER = /^[‹›<>«»←→]$|^(next|prev(ious)?)( (month|year|week|day))?$|^[上下]个?月$/i;

type Press = Pick<MouseEvent, 'shiftKey' | 'ctrlKey' | 'metaKey' | 'altKey'> & {
  type: string;
  button?: number;
};
/** Records what the press has done, once it is complete. A later press of a series gives what it was on. */
export type Completion = (count: number, pressed?: Element) => void;

/** What each box was before the ticks that can still be corrected. */
let wasChecked = new WeakMap<Element, boolean>();

export function beginStep(): void {
  forgetOriginals();
  wasChecked = new WeakMap();
}

/** The element that takes a click there. Undefined where nothing says that it takes one. */
export function controlAt(element: Element): Element | undefined {
  const around = selfAndAncestors(element).take(MAX_CLIMB).toArray();
  const declared = around.find(
    (each) => isControl(each, roleOf(each)) || (each instanceof HTMLLabelElement && each.control),
  );
  if (declared) {
    return declared instanceof HTMLLabelElement ? (declared.control ?? declared) : declared;
  }
  const cursorOf = (each: Element | null): string => (each ? getComputedStyle(each).cursor : '');
  return around.find(
    (each) =>
      each.matches('[onclick]:not(body)') ||
      (cursorOf(each) === 'pointer' && cursorOf(parentOf(each)) !== 'pointer'),
  );
}

function modifiersOf({ shiftKey, ctrlKey, metaKey, altKey }: Press): string[] | undefined {
  const held = [
    shiftKey && 'Shift',
    (ctrlKey || metaKey) && 'ControlOrMeta',
    altKey && 'Alt',
  ].filter((key) => key !== false);
  return held.length > 0 ? held : undefined;
}

function clickStep(press: Press, count: number): RecipeStep {
  const button = [undefined, 'middle', 'right'][press.button ?? 0];
  return { type: 'click', button, modifiers: modifiersOf(press), count: count > 1 ? 2 : undefined };
}

function ticking(toggle: Element, { type }: Press): Completion {
  const spot = spotOf(toggle);
  const isRadio = roleOf(toggle) === 'radio';
  const group = isRadio && isNativeToggle(toggle) && toggle.name;
  // By the time of its click, a native box has changed already.
  const before = isChecked(toggle) !== (type === 'click' && isNativeToggle(toggle));
  if (!wasChecked.has(toggle)) wasChecked.set(toggle, before);
  const checked = isRadio || !before;
  return () =>
    record(
      spot,
      { type: 'check', checked: checked ? undefined : false },
      {
        element: group ? `radio ${group}` : spot.element,
        isCorrectable: true,
        isUndone: !isRadio && checked === wasChecked.get(toggle),
      },
    );
}

/** A run aims at an element's middle, where a box that holds controls may have one of them. */
function isPlainAtMiddle(element: Element): boolean {
  const { x, y, width, height } = element.getBoundingClientRect();
  const middle = elementAt(x + width / 2, y + height / 2);
  return (
    !element.matches('html, body') &&
    middle !== null &&
    contains(element, middle) &&
    !controlAt(middle)
  );
}

/** A click beside an open list shuts it, and some pages save only then. */
function dismissing(element: Element, dropdown: Element): Completion {
  const isText = !element.firstElementChild || element.matches('h1, h2, h3, h4');
  const spot = isText && isPlainAtMiddle(element) ? spotOf(element, { isValue: true }) : undefined;
  return () => {
    if (spot?.locator && !spot.caution && !spot.row) record(spot, { type: 'click' });
    else {
      tellAction({
        element: idOf(dropdown),
        at: Date.now(),
        step: { type: 'press', key: 'Escape' },
      });
    }
  };
}

/** A page may listen anywhere, so only what follows tells a click on plain text from a stray one. */
function mayBeStray(spot: Spot, press: Press, ignoresStyle = false): Completion {
  const { node, element } = spot;
  watchForEffect(node, { ignoresStyle });
  return (count) => {
    if (count > 1) watchForEffect(node, { ignoresStyle });
    if (count > 1 && ignoresStyle) return;
    record(spot, clickStep(press, count), {
      isTentative: count === 1 && !hadEffect.has(node),
      supersedes: count > 1 ? [element] : [],
    });
  };
}

function clicking(control: Element, press: Press): Completion {
  const hovers = hoversFor(control).map(({ node, isGuess }) => ({ spot: spotOf(node), isGuess }));
  const spot = spotOf(control);
  const isCommand =
    control.matches('a[href], button, input, summary, [role=button], [role=menuitem]') &&
    !control.matches(TABS);
  const opens =
    control.ariaExpanded !== null && control.matches('[aria-haspopup], [role=combobox]');
  const isUndone = opens && control.ariaExpanded === 'true';
  const name = nameOf(control, roleOf(control));
  const isCounter = COUNTER.test(name);
  watchForNewRow(name);
  return (count, pressed) => {
    if (count > 1 && (isCommand || isCounter || PAGER.test(name))) {
      // The page may have drawn the control anew, or put another in its place.
      const again = pressed && controlAt(pressed);
      if (!again || isDisabled(again)) return;
      if (again !== control && nameOf(again, roleOf(again)) !== name) return;
      return record(spot, clickStep(press, 1), { at: Date.now(), isRepeat: !isCounter });
    }
    beginStep();
    for (const { spot: hovered, isGuess } of count > 1 ? [] : hovers) {
      record(hovered, { type: 'hover', optional: isGuess || undefined }, { at: spot.at });
    }
    record(spot, clickStep(press, count), {
      supersedes: count > 1 ? [spot.element] : [],
      isUndone,
    });
  };
}

/** Looks at the page as the press finds it. Undefined if the press does nothing that a run must repeat. */
export function beginPress(element: Element, press: Press): Completion | undefined {
  const choice = press.button ? undefined : choiceAt(element);
  if (choice) return (count) => count === 1 && recordChoice(choice);
  const control = controlAt(element);
  const field = fieldAt(control ?? element);
  if (field) noteOriginal(field);
  if (control && isDisabled(control)) return undefined;
  if (press.button === 2) return mayBeStray(spotOf(control ?? element), press, true);
  if (control && (isNativeToggle(control) || control.matches(TOGGLES))) {
    return ticking(control, press);
  }
  // Chrome draws these pickers itself, and the value that comes of them is the step.
  if (control?.matches('select, option, input:is([type=file], [type=range], [type=color])')) {
    return undefined;
  }
  if (field) {
    return field instanceof HTMLInputElement ? mayBeStray(spotOf(field), press, true) : undefined;
  }
  if (control) return clicking(control, press);
  if (element instanceof HTMLCanvasElement) {
    return () => recordUnmapped(element, 'canvas', { supersedes: [idOf(element)] });
  }
  const open = openDropdowns().find((dropdown) => !contains(widgetOf(dropdown), element));
  if (open) return dismissing(element, open);
  return isPlainAtMiddle(element) ? mayBeStray(spotOf(element), press) : undefined;
}
