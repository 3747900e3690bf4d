// The name by which a view shows an element: what a person reads on it, or else a marked stand-in.
import { iconIn, mostTelling, tellingWords } from '../../view/icon-words.ts';
import type { ControlNode } from '../../view/nodes.ts';
import { clean, iconNameOf, partsOfIcon } from './names.ts';
import { isControl, isEditingHost, isField } from './roles.ts';
import { seenText } from './seen-text.ts';
import { selfAndAncestors } from './tree.ts';

export type ShownName = Pick<ControlNode, 'name' | 'nameFrom'>;

const TOOLTIP =
  /^(title|alt|(data-|mat|uib-|p|ng-reflect-)?(bs-)?(original-title|tooltip(-content|-text)?|tippy-content|q?tip|balloon)|data-(bs-)?title)$/;
const PURPOSES = ['data-action', 'data-command', 'data-testid', 'id'];
const STATE_ICON = /^(check|square|(dot-)?circle(-o)?$|star|toggle)/;
const MAX_HINT_CHARS = 40;
const MAX_ICON_PX = 48;
const BOXES = '[type=checkbox], [role=checkbox], [role=switch]';
const MAX_LABEL_CHARS = 60;
const MAX_LABEL_CLIMB = 3;

export function tooltipOf(element: Element): string | undefined {
  const stated = [...element.attributes].find(
    ({ name, value }) =>
      TOOLTIP.test(name) && /\p{L}/u.test(value) && !/^(true|false)$/.test(value),
  );
  const drawn = element instanceof SVGElement && element.querySelector(':scope > title');
  return clean(stated?.value ?? (drawn ? drawn.textContent : '')) || undefined;
}

/** The name of the file that it shows, without its folder or its ending. */
export function pictureOf(element: Element): string | undefined {
  const style = getComputedStyle(element);
  const address =
    element instanceof HTMLImageElement || element instanceof HTMLInputElement
      ? element.src
      : /url\("(.*?)"/.exec(style.backgroundImage + style.maskImage)?.[1];
  return /^https?:[^?#]*\/([^/?#]+)\.\w+($|[?#])/.exec(address ?? '')?.[1];
}

function hintOf(parts: Element[]): string {
  const hints = parts
    .values()
    .flatMap((part) => [
      tellingWords(pictureOf(part) ?? '').join('-'),
      ...PURPOSES.map((name) => tellingWords(part.getAttribute(name) ?? '').join('-')),
      mostTelling(part.classList),
    ]);
  return hints.find(Boolean)?.slice(0, MAX_HINT_CHARS) ?? '';
}

function nameOfIcon(element: Element, name: string): ShownName {
  const parts = partsOfIcon(element);
  const tooltip = parts.values().map(tooltipOf).find(Boolean);
  if (tooltip) return { name: tooltip };
  const hint = name || hintOf(parts);
  return { name: hint, nameFrom: hint ? 'hint' : undefined };
}

/** An icon that is no control, such as a paper clip in a list of mail, tells something only by its tooltip. */
export function isTitledIcon(element: Element): boolean {
  const isIcon =
    element.matches(':is(span, i, svg):is([title], :has(> title))') &&
    element.getBoundingClientRect().width <= MAX_ICON_PX;
  return isIcon && !seenText(element).seen && tooltipOf(element) !== undefined;
}

/** For a control with words, the icon beside them if that shows a state. */
export function stateIconOf(element: Element): string | undefined {
  const icon = element.querySelector('i[class], span[class]:empty');
  const name = icon && iconIn(icon.classList);
  return name && STATE_ICON.test(name) ? name : undefined;
}

/** A label that is hidden as a whole is there for screen readers, and stays. */
function seenLabelOf(field: Element, name: string): string {
  const label = isField(field) ? field.labels?.[0] : undefined;
  if (!label?.firstElementChild || field.matches('[aria-label], [aria-labelledby]')) return name;
  const { seen, unseen } = seenText(label);
  return (unseen.some((text) => text && name.includes(text)) && clean(seen)) || name;
}

export function isNamedByRole(role: string, name: string): boolean {
  return /^(checkbox|switch)$/.test(role) && name.toLowerCase() === role;
}

function withoutEnd(text: string, end: string): string {
  if (text.endsWith(end)) return text.slice(0, text.length - end.length);
  return text.startsWith(end) ? text.slice(end.length) : text;
}

/** Boxes that share a line have their words after them, if the line starts with a box. */
function wordsAfter({ parentElement: line, nextSibling: next }: Element): string {
  const first = [...(line?.childNodes ?? [])].find(
    (node) => node instanceof Element || node.textContent?.trim(),
  );
  const startsWithBox = first instanceof Element && first.matches(BOXES);
  return startsWithBox && next instanceof Text ? clean(next.data) : '';
}

/** For a box whose own name only says what it is: the words around it, if no other box shares them. */
function wordsBeside(box: Element): string {
  const own = seenText(box).seen;
  for (const holder of selfAndAncestors(box).drop(1).take(MAX_LABEL_CLIMB)) {
    if ([...holder.querySelectorAll(BOXES)].some((other) => !box.contains(other))) {
      return wordsAfter(box);
    }
    const words = clean(withoutEnd(seenText(holder).seen, own));
    if (words) return words;
  }
  return '';
}

/** `name` is the element's own, from `nameOf`. */
export function shownNameOf(
  element: Element,
  role: string,
  name: string,
  background?: () => string | undefined,
): ShownName {
  if (role === 'img' && !name) return { name: tooltipOf(element) ?? '' };
  if (isNamedByRole(role, name)) {
    const words = wordsBeside(element);
    return { name: words.length <= MAX_LABEL_CHARS ? clean(`${name} ${words}`) : name };
  }
  const isTyped = isField(element) ? !element.matches('[type=image]') : isEditingHost(element);
  if (isTyped) return { name: seenLabelOf(element, name) };
  if (role !== 'clickable' && !isControl(element, role)) return { name };
  if (name && element.matches('[aria-label], [aria-labelledby]')) return { name };
  const { seen, unseen } = element.checkVisibility()
    ? seenText(element, background)
    : { seen: name, unseen: [] };
  const hasHidden = unseen.map(clean).some((text) => text && name.includes(text));
  // The rules for names drop the spaces at the ends of each part.
  const hasLostSpaces =
    seen.length > name.length && seen.replaceAll(' ', '') === name.replaceAll(' ', '');
  if (clean(seen)) return { name: hasHidden || hasLostSpaces ? clean(seen) : name };
  if (!hasHidden) {
    return name && name !== clean(iconNameOf(element)) ? { name } : nameOfIcon(element, name);
  }
  const tooltip = tooltipOf(element);
  return tooltip ? { name: tooltip } : { name, nameFrom: 'hidden text' };
}
