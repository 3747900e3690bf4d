import { keepNewest } from '../../../bridge/protocol/bounded.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import type { Described } from '../../messages/content.ts';
import type { Handle } from '../../view/nodes.ts';
import { editorOf } from './editors.ts';
import { clean, nameOf } from './names.ts';
import { Outdated } from './page-changes.ts';
import { forgetPlaces, notePlace, removedElements, successorOf } from './redrawn.ts';
import { isControl, isEditingHost, isField, isVisual, roleOf } from './roles.ts';
import { identifyingText, rowOf, textBesideButtons } from './rows.ts';
import { isNamedByRole, shownNameOf } from './shown-names.ts';
import { contains } from './tree.ts';

/** Tells this script's handles from those of any other document, or of an earlier injection. */
export const INSTANCE = [...crypto.getRandomValues(new Uint32Array(2))]
  .map((number) => number.toString(36))
  .join('');

interface Entry {
  handle: Handle;
  element: WeakRef<Element>;
  /** As it was first described. A role-less element keeps the role that it was given. */
  role: string;
  row?: WeakRef<Element>;
  meaning: string;
}

const MAX_ENDED = 1000;

const byHandle = new Map<Handle, Entry>();
const byElement = new WeakMap<Element, Entry>();
const forgetting = new FinalizationRegistry<Handle>((handle) => byHandle.delete(handle));
let issued = 0;
/** The handles that have ended because their element came to stand for something else. */
const ended = new Map<Handle, WeakRef<Element>>();
let isTentative = false;

const ids = new WeakMap<Element, string>();

/** Names the element itself, whatever it comes to stand for. A handle also ends when that changes. */
export function idOf(element: Element): string {
  if (!ids.has(element)) ids.set(element, `${INSTANCE}:${(issued += 1)}`);
  return ids.get(element) ?? '';
}

const CONTAINER_ROLES = /^(frame|dialog|scrollable|generic)$/;

/** A link that goes somewhere says what it stands for by its address. */
function destinationOf(element: Element): string {
  const href = element.getAttribute('href') ?? '';
  return /^(#?!?$|javascript:)/i.test(href.trim()) ? '' : href;
}

/** The name, less what changes while the element stays what it is. */
function lastingName(element: Element, role: string, name: string): string {
  // A container is the same one whatever it holds. An editor's name may follow its caret.
  if (CONTAINER_ROLES.test(role) || editorOf(element)) return '';
  if (isEditingHost(element) && !element.matches('[aria-label], [aria-labelledby]')) return '';
  if (isNamedByRole(role, name)) return shownNameOf(element, role, name).name;
  const isHolder = role === 'clickable' && element.firstElementChild && !element.ariaLabel;
  if (isHolder) return textBesideButtons(element) || name;
  // A page may take a placeholder away as the field gets the focus.
  const fieldName = isField(element) && element.name;
  if (fieldName && name === clean(element.getAttribute('placeholder') ?? '')) return fieldName;
  // A count of unread mail is no part of a folder's name.
  const isFolder =
    destinationOf(element) && element.closest('nav, [role=navigation], [role=treeitem]');
  const count = /\s*(\(\d+\)|\d+)$/.exec(name);
  const isApart =
    count?.[1]?.startsWith('(') || count?.[1] === element.lastElementChild?.textContent.trim();
  return isFolder && count && isApart ? name.slice(0, count.index) : name;
}

function fingerprintOf(
  element: Element,
  role: string,
  name: string,
  row: Element | undefined,
): string {
  const ownName = lastingName(element, role, name);
  const keys = [element, row].map(
    (each) => each?.getAttribute('data-id') ?? each?.getAttribute('data-key'),
  );
  const rowText = row && contains(row, element) ? identifyingText(row, element) : '';
  return JSON.stringify([roleOf(element), ownName, destinationOf(element), keys, rowText]);
}

/** The same handle for as long as the element stands for the same thing, and a new one after. */
export function handleOf(element: Element, role: string, name: string): Handle {
  const known = byElement.get(element);
  if (!isTentative) notePlace(element);
  if (known) {
    const knownName = known.role === role ? name : nameOf(element, known.role);
    if (known.meaning === fingerprintOf(element, known.role, knownName, known.row?.deref())) {
      return known.handle;
    }
    if (isTentative) throw new Outdated();
    keepNewest(ended.set(known.handle, known.element), MAX_ENDED);
    byHandle.delete(known.handle);
    forgetting.unregister(known);
  }
  const hasRow = !CONTAINER_ROLES.test(role) && !isVisual(role) && !destinationOf(element);
  const row = hasRow ? rowOf(element) : undefined;
  issued += 1;
  const entry: Entry = {
    handle: `${INSTANCE}:${issued}`,
    element: new WeakRef(element),
    role,
    row: row && new WeakRef(row),
    meaning: fingerprintOf(element, role, name, row),
  };
  byHandle.set(entry.handle, entry);
  byElement.set(element, entry);
  forgetting.register(element, entry.handle, entry);
  return entry.handle;
}

/** For a reading of what may be a passing state. It gives up where it would end a handle that may yet hold. */
export function tentatively<T>(read: () => T): T | undefined {
  if (removedElements().length > 0) return undefined;
  isTentative = true;
  try {
    return read();
  } catch (error) {
    if (error instanceof Outdated) return undefined;
    throw error;
  } finally {
    isTentative = false;
  }
}

/** For reading a value back, though a view has since found the field's label or row changed. */
export function writtenElementOf(handle: Handle): Element | undefined {
  const element = elementOf(handle) ?? ended.get(handle)?.deref();
  return element?.isConnected ? element : undefined;
}

/** The element, whatever it has come to mean since the last view. */
export function elementOf(handle: Handle): Element | undefined {
  const element = byHandle.get(handle)?.element.deref();
  return element?.isConnected ? element : undefined;
}

/** Hands the handle on, if the page has only drawn its element again. */
function follow(entry: Entry): Element | undefined {
  const old = entry.element.deref();
  const next = old && !old.isConnected ? successorOf(old) : undefined;
  if (!next || byElement.has(next)) return undefined;
  const row = entry.row && rowOf(next);
  if (fingerprintOf(next, entry.role, nameOf(next, entry.role), row) !== entry.meaning) {
    return undefined;
  }
  Object.assign(entry, { element: new WeakRef(next), row: row && new WeakRef(row) });
  byElement.set(next, entry);
  forgetting.unregister(entry);
  forgetting.register(next, entry.handle, entry);
  notePlace(next);
  return next;
}

/** Call before a view of the screen, so that what has only been drawn again keeps its refs. */
export function followRedrawn(): void {
  for (const element of removedElements()) {
    const entry = byElement.get(element);
    if (entry?.element.deref() === element) follow(entry);
  }
  forgetPlaces();
}

/** The element, unless it is gone or now stands for something else. */
export function resolve(handle: Handle): Element | undefined {
  const entry = byHandle.get(handle);
  const element = elementOf(handle) ?? (entry && follow(entry));
  if (!entry || !element) return undefined;
  const meaning = fingerprintOf(
    element,
    entry.role,
    nameOf(element, entry.role),
    entry.row?.deref(),
  );
  return meaning === entry.meaning ? element : undefined;
}

/** With no handle, the whole document. */
export function resolveRoot(handle: Handle | undefined): Element | undefined {
  return handle === undefined ? document.documentElement : resolve(handle);
}

export function describe(element: Element): Described {
  const ownRole = roleOf(element);
  const hasOwnRole = isControl(element, ownRole) || isVisual(ownRole) || ownRole === 'frame';
  const isRoot = element === document.body || element === document.documentElement;
  const givenRole = byElement.get(element)?.role ?? (isRoot ? 'generic' : 'clickable');
  const role = hasOwnRole ? ownRole : givenRole;
  const name = nameOf(element, role);
  const handle = handleOf(element, role, name);
  const row = byElement.get(element)?.row?.deref() ?? rowOf(element);
  const shown = shownNameOf(element, role, name);
  return {
    handle,
    role: role === 'clickable' && ownRole ? ownRole : role,
    name: shorten(shown.name, 150),
    nameFrom: shown.nameFrom,
    row: row && shorten(identifyingText(row, element), 150),
    href: element instanceof HTMLAnchorElement && destinationOf(element) ? element.href : undefined,
  };
}
