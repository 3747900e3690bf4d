// Turns an element into the part of an action that finds it again, and tells the worker of actions.
import { inRowWith } from '../../../bridge/protocol/recipes/echoes.ts';
import type { EntryRow } from '../../../bridge/protocol/recipes/entries.ts';
import type { RecipeStep } from '../../../bridge/protocol/recipes/schema.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { isObstacle } from '../../messages/content.ts';
import type {
  Action,
  RecorderEvent,
  RecorderMessage,
  Unrecordable,
} from '../../messages/recording.ts';
import { describe, idOf } from '../dom/handles.ts';
import { isField } from '../dom/roles.ts';
import { tellWorker } from '../dom/tell-worker.ts';
import { contains } from '../dom/tree.ts';
import { inspect } from '../input/inspect.ts';
import { CELLS } from './lists.ts';
import { byName, findsOnly, type Found, lastingLocator } from './locators.ts';
import { inNewRow } from './new-rows.ts';
import { isDay, rowAround } from './rows.ts';

const MAX_RECENT = 30;
/** To choose one twice does no harm, and a double-click on one may open its settings. */
export const TABS = '[role=tab], li > a[href^="#"]:not([href="#"], [href="#!"])';
const CHOICE_ROLES = /^(option|radio|menuitemradio|link|treeitem)$/;

/** Taken before the page reacts, since it may then rename the element, or take it away. */
export interface Spot extends Pick<
  Action,
  'element' | 'at' | 'field' | 'row' | 'choice' | 'caution' | 'control'
> {
  node: Element;
  locator: Locator | undefined;
}

/** The elements of the last actions. */
const recent: Element[] = [];
let told: Promise<unknown> = Promise.resolve();

/** A cell's place is its column, which lasts. A control's place among others does not. */
function foundInRow(row: EntryRow, node: Element, isControl: boolean): Found {
  const isPlaced = /:nth-[^>]*$/.test(row.target.css ?? '');
  return {
    locator: inRowWith(row, row.keyText),
    isByPosition: isControl && isPlaced && !isField(node) && !node.matches(CELLS),
  };
}

export function spotOf(node: Element, { isValue = false } = {}): Spot {
  const { handle, name, role } = describe(node);
  const control = inspect({ handle });
  const [ownName] = isValue ? [] : byName(node).filter((each) => findsOnly(each, node));
  const isLabelled = ownName !== undefined && isField(node) && Boolean(node.labels?.length);
  const ofNewRow = isValue ? undefined : inNewRow(node);
  const { isKey, isRecord, ...inRow } =
    (isLabelled || ofNewRow ? undefined : rowAround(node, { isValue })) ?? {};
  const row = 'rows' in inRow ? inRow : undefined;
  // A file's name may come to stand elsewhere too, as on its tab.
  const goesByRow = row && (isKey ? !ownName?.role : isRecord || !ownName);
  const found = goesByRow
    ? foundInRow(row, node, !isValue && !isKey)
    : ((ofNewRow && { locator: ofNewRow }) ?? lastingLocator(node, { isValue }));
  // An input must never choose which button is pressed.
  const isOneOfMany =
    CHOICE_ROLES.test(role) ||
    node.matches(TABS) ||
    isDay(node) ||
    found?.locator.text !== undefined;
  const words = isOneOfMany && !row ? (found?.locator.name ?? found?.locator.text) : undefined;
  return {
    node,
    element: idOf(node),
    at: Date.now(),
    locator: found?.locator,
    field: name || (role === 'combobox' ? row?.keyText : undefined),
    row: goesByRow || isKey ? row : undefined,
    choice: goesByRow || isKey ? row?.keyText : words,
    caution: found?.isByPosition ? 'byPosition' : undefined,
    control: isObstacle(control) ? undefined : control,
  };
}

export function tell(recorded: RecorderEvent): void {
  told = tellWorker({ recorded } satisfies RecorderMessage);
}

export function allTold(): Promise<unknown> {
  return told;
}

/** Its place among its parent's frames, which even a frame of another site can see. */
function framePlace(): number | undefined {
  const place = Array.from({ length: parent.length }, (_each, at) => parent[at]).indexOf(window);
  return place < 0 ? undefined : place;
}

export function tellAction(action: Action): void {
  tell({ type: 'action', action, hasFrames: window.length > 0, framePlace: framePlace() });
}

export function noteRecent(node: Element): void {
  if (recent.push(node) > MAX_RECENT) recent.shift();
}

export function record(
  { node, locator, ...spot }: Spot,
  step: RecipeStep,
  more: Partial<Action> = {},
): void {
  noteRecent(node);
  const content = locator
    ? { step: { locator, ...step } }
    : { unmapped: 'unnamed' satisfies Unrecordable };
  tellAction({ ...spot, ...content, ...more });
}

export function recordUnmapped(
  node: Element,
  unmapped: Unrecordable,
  more: Partial<Action> = {},
): void {
  tellAction({ element: idOf(node), at: Date.now(), unmapped, ...more });
}

export function recentIn(...containers: Element[]): Element[] {
  return recent.filter((node) => containers.some((container) => contains(container, node)));
}

export const lastElement = (): Element | undefined => recent.at(-1);
