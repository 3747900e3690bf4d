// What a click or a drag has changed that no line of a view shows: a class, a picture, a selection.
import { collapse, printElement, quote, shorten } from '../../../bridge/protocol/text.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import type { Effects } from '../../messages/content.ts';
import { sampleOf } from '../dom/drawings.ts';
import { overlaps, viewportBox } from '../dom/geometry.ts';
import { isControl, isField, roleOf } from '../dom/roles.ts';
import { seenText } from '../dom/seen-text.ts';
import { pictureOf } from '../dom/shown-names.ts';
import { contains, focusedElement, shadowRootsMet } from '../dom/tree.ts';

const MAX_WATCHED = 300;
const MAX_TOLD = 3;
const MAX_WORDS_CHARS = 40;
const WATCH_MS = 60_000;
/** What any press or focus brings. */
const PASSING =
  /focus|hover|ripple|wave|pressed-?down|mouse|touch|anim|transition|ghost|chosen|dirty|pristine|^(css|sc|jsx)-/i;
const TELLING_ATTRIBUTE =
  /^(class|style|src|href|fill|stroke|d|points|transform|x|y|cx|cy|width|height|aria-(?!describedby|activedescendant).*|data-.*)$/;
const PLAIN_STATE = /^(true|false|on|off|open|closed|(un)?checked|(in)?active|(a|de)sc(ending)?)$/;

interface Watch {
  target: Element;
  observer: MutationObserver;
  /** What each attribute held when the input began. */
  attributes: Map<Element, Map<string, string | null>>;
  added: Set<Element>;
  removed: Set<Element>;
  selected: string;
  canvas?: string;
}

let watch: Watch | undefined;

function selectedText(): string {
  return isField(focusedElement()) ? '' : collapse(String(getSelection() ?? ''));
}

function note({ attributes, added, removed }: Watch, records: MutationRecord[]): void {
  for (const { target, attributeName: name, oldValue, addedNodes, removedNodes } of records) {
    if (attributes.size + added.size + removed.size > MAX_WATCHED) return;
    for (const node of removedNodes) {
      if (node instanceof Element && !added.delete(node)) removed.add(node);
    }
    for (const node of addedNodes) {
      if (node instanceof Element && !removed.delete(node)) added.add(node);
    }
    if (!name || !TELLING_ATTRIBUTE.test(name) || !(target instanceof Element)) continue;
    const before = attributes.get(target) ?? new Map<string, string | null>();
    if (!before.has(name)) attributes.set(target, before.set(name, oldValue));
  }
}

export function watchEffects(target: Element): void {
  watch?.observer.disconnect();
  const observer: MutationObserver = new MutationObserver((records) => note(current, records));
  const current: Watch = {
    target,
    observer,
    attributes: new Map(),
    added: new Set(),
    removed: new Set(),
    selected: selectedText(),
    canvas: sampleOf(target),
  };
  watch = current;
  for (const root of [document, ...shadowRootsMet()]) {
    observer.observe(root, { subtree: true, childList: true, attributeOldValue: true });
  }
  setTimeout(() => observer.disconnect(), WATCH_MS);
}

/** A page chooses these names, and the words are printed outside the block for its text. */
const plainName = (name: string, otherwise: string): string =>
  /^[a-z][a-z\d-]{0,24}$/.test(name) ? name : otherwise;

export function wasAdded(element: Element): boolean {
  return watch?.added.has(element) ?? false;
}

/** An element that has been marked as busy counts as added. */
export function changedElements(): { added: Element[]; removed: Element[] } {
  const marked = [...(watch?.attributes ?? [])].flatMap(([element, before]) =>
    before.has('aria-busy') && before.get('aria-busy') !== 'true' ? element : [],
  );
  return { added: [...(watch?.added ?? []), ...marked], removed: [...(watch?.removed ?? [])] };
}

function wordElement(element: Element): string {
  const role = roleOf(element);
  const name = shorten(seenText(element).seen, MAX_WORDS_CHARS);
  return printElement({
    role:
      isControl(element, role) || role === 'img' ? role : plainName(element.localName, 'element'),
    name,
  });
}

function wordClasses({ classList }: Element, old: string | null): string | undefined {
  const before = (old ?? '').split(/\s+/);
  const listed = (verb: string, names: string[]): string[] => {
    const telling = names.filter((name) => name && !PASSING.test(name));
    return telling.length > 0
      ? [`${verb} the class ${quote(shorten(telling.join(' '), MAX_WORDS_CHARS))}`]
      : [];
  };
  const gained = listed(
    'gained',
    [...classList].filter((name) => !before.includes(name)),
  );
  const lost = listed(
    'lost',
    before.filter((name) => !classList.contains(name)),
  );
  return [...gained, ...lost].join(' and ') || undefined;
}

/** An attribute may mirror a secret, so only its name is told, and a value that is a plain state. */
function wordAttribute(element: Element, name: string, old: string | null): string | undefined {
  const now = element.getAttribute(name);
  if ((now ?? '') === (old ?? '') && (name === 'style' || now === old)) return undefined;
  if (name === 'class') return wordClasses(element, old);
  if (name === 'src') {
    return `now shows ${quote(shorten(pictureOf(element) ?? 'another picture', MAX_WORDS_CHARS))}`;
  }
  if (PASSING.test(name) || (name === 'style' && element.matches('html, body'))) return undefined;
  if (!/^(aria|data)-/.test(name)) return 'changed its look or its place';
  const attribute = plainName(name, 'attribute');
  return PLAIN_STATE.test(now ?? '') ? `now has ${attribute}=${now}` : `changed its ${attribute}`;
}

function changesIn({ target, attributes }: Watch): string[] {
  const isNear = (element: Element): boolean =>
    contains(target, element) || contains(element, target);
  const shown = [...attributes].filter(
    ([element]) =>
      element.checkVisibility() && overlaps(element.getBoundingClientRect(), viewportBox()),
  );
  return shown
    .sort(([a], [b]) => Number(isNear(b)) - Number(isNear(a)))
    .values()
    .flatMap(([element, before]) => {
      const words = new Set(
        [...before].flatMap(([name, old]) => wordAttribute(element, name, old) ?? []),
      );
      const subject =
        element === target ? 'it' : element.matches('html, body') ? 'the page' : undefined;
      return words.size > 0
        ? [`${subject ?? wordElement(element)} ${[...words].join(' and ')}`]
        : [];
    })
    .take(MAX_TOLD)
    .toArray();
}

function wordCount(elements: Element[], verb: string): string[] {
  const [first, ...rest] = elements;
  if (!first) return [];
  const subject = first.isConnected ? wordElement(first) : plainName(first.localName, 'element');
  return [
    rest.length > 0 ? `${subject} and ${rest.length} more were ${verb}` : `${subject} was ${verb}`,
  ];
}

/** What has changed since the last click or drag began. It is told once. */
export function takeEffects({ ofDrag }: ContentArgs<'takeEffects'>): Effects {
  const current = watch;
  watch = undefined;
  if (!current) return { changes: [] };
  const { observer, target, added, removed } = current;
  note(current, observer.takeRecords());
  observer.disconnect();
  // What slides back after a drag is left with a style that says so.
  if (ofDrag) current.attributes.get(target)?.delete('style');
  for (const gone of removed) {
    const again = [...added].find(
      (each) =>
        each.localName === gone.localName &&
        each.textContent === gone.textContent &&
        each.textContent,
    );
    if (again && added.delete(again)) removed.delete(gone);
  }
  const selected = selectedText();
  const isTelling = (element: Element): boolean =>
    !PASSING.test(element.getAttribute('class') ?? '');
  const changes = [
    ...(sampleOf(target) === current.canvas
      ? []
      : ['the canvas was drawn anew: a screenshot shows how']),
    ...wordCount(
      [...added].filter((each) => each.checkVisibility() && isTelling(each)),
      'added',
    ),
    ...wordCount(
      [...removed].filter((each) => !each.isConnected && isTelling(each)),
      'removed',
    ),
    ...changesIn(current),
  ];
  const isNew = selected !== '' && selected !== current.selected;
  return {
    changes: changes.slice(0, MAX_TOLD),
    selection: isNew ? `${quote(shorten(selected, MAX_WORDS_CHARS * 2))} is selected` : undefined,
  };
}
