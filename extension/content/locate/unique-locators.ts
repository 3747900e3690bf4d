import type { Locator } from '../../../bridge/protocol/targets.ts';
import { drawnText } from '../dom/names.ts';
import { isControl, roleOf } from '../dom/roles.ts';
import { ROW_ROLES } from '../dom/selectors.ts';
import { contains, nodesUnder, selfAndAncestors } from '../dom/tree.ts';
import { elementsUnder, isVisible, mayBeShown } from '../dom/visibility.ts';
import type { Work } from '../dom/work.ts';
import { shownLocatorName } from './locator-names.ts';
import { holdersByText, selectIn, treesUnder } from './strategies.ts';

const MAX_NAME_CHARS = 120;
const MAX_ROW_CHARS = 300;

/** Frameworks count these up anew on each load. */
export const GENERATED_ID = /^[:«_]|\d{3,}|^(radix|mui|headlessui|react|ember)/;
const INDEX_REASON = 'nothing else tells them apart';

export function cssLocators(element: Element): Locator[] {
  const [testId, id, name] = ['data-testid', 'id', 'name'].map((key) => element.getAttribute(key));
  const tag = CSS.escape(element.localName);
  return [
    ...(testId ? [{ testId }] : []),
    ...(id && !GENERATED_ID.test(id) ? [{ css: `#${CSS.escape(id)}` }] : []),
    ...(name ? [{ css: `${tag}[name="${CSS.escape(name)}"]` }] : []),
    { css: tag },
  ];
}

/** What each simple locator matches in this document, in the order in which `locate` counts. */
export class UniqueLocators {
  readonly #matches = new Map<string, Map<Element, number>>();
  readonly #byRole = new Map<Element, Locator>();
  #holders: Map<string, Element[]> | undefined;
  #trees: ParentNode[] = [];

  static *ofPage(): Work<UniqueLocators> {
    const locators = new UniqueLocators();
    yield* locators.#read(document.documentElement);
    return locators;
  }

  *#read(root: Element): Work<void> {
    for (const element of nodesUnder(root, mayBeShown)) {
      yield element;
      if (!(element instanceof Element)) continue;
      const role = roleOf(element);
      const isWanted = role && (isControl(element, role) || ROW_ROLES.test(role));
      if (!isWanted || !isVisible(element)) continue;
      const name = shownLocatorName(element, role);
      if (!name || name.length > (ROW_ROLES.test(role) ? MAX_ROW_CHARS : MAX_NAME_CHARS)) continue;
      const locator = { role, name, exact: true };
      this.#byRole.set(element, locator);
      this.#add(locator, element);
    }
    this.#trees = yield* treesUnder(root);
    for (const element of selectIn(this.#trees, '*')) {
      if (isVisible(element)) {
        for (const locator of cssLocators(element)) this.#add(locator, element);
      }
      yield;
    }
  }

  /** By meaning where it can be: a position picks another element once the page is reordered. */
  *of(element: Element): Work<Locator | undefined> {
    const byRole = this.#byRole.get(element);
    const byAttribute = cssLocators(element);
    const byTag = byAttribute.pop();
    if (byRole && this.#isUnique(byRole)) return byRole;
    const unique =
      (byRole && this.#withinRow(element, byRole)) ??
      byAttribute.find((locator) => this.#isUnique(locator)) ??
      (byRole ? undefined : yield* this.#byText(element));
    if (unique) return unique;
    const shared = byRole ?? byTag;
    const index = shared && this.#matchesOf(shared)?.get(element);
    return index === undefined ? undefined : { ...shared, index, indexReason: INDEX_REASON };
  }

  /** A step of a `framePath` is CSS alone. */
  ofFrame(frame: Element): Locator | undefined {
    const simple = cssLocators(frame).find((locator) => locator.css && this.#isUnique(locator));
    if (simple) return simple;
    const steps: string[] = [];
    for (let each: Element | null = frame; each; each = each.parentElement) {
      const place = [...(each.parentNode?.children ?? [])].indexOf(each) + 1;
      steps.unshift(`${CSS.escape(each.localName)}:nth-child(${place})`);
    }
    const css = steps.join(' > ');
    return selectIn(this.#trees, css).length === 1 ? { css } : undefined;
  }

  /** For a control with no role. A click on the words in it reaches it. */
  *#byText(element: Element): Work<Locator | undefined> {
    const text = drawnText(element, MAX_NAME_CHARS);
    const [holder, ...others] = (this.#holders ??= yield* holdersByText()).get(text) ?? [];
    return holder && others.length === 0 && contains(element, holder)
      ? { text, exact: true }
      : undefined;
  }

  #withinRow(element: Element, own: Locator): Locator | undefined {
    const row = selfAndAncestors(element)
      .drop(1)
      .find((each) => ROW_ROLES.test(this.#byRole.get(each)?.role ?? ''));
    const within = row && this.#byRole.get(row);
    if (!row || !within || !this.#isUnique(within)) return undefined;
    const twins = elementsUnder(row).filter((each) => this.#matchesOf(own)?.has(each));
    return twins.length === 1 ? { ...own, within } : undefined;
  }

  #add(locator: Locator, element: Element): void {
    const matches = this.#matchesOf(locator) ?? new Map<Element, number>();
    this.#matches.set(JSON.stringify(locator), matches.set(element, matches.size));
  }

  #matchesOf(locator: Locator): Map<Element, number> | undefined {
    return this.#matches.get(JSON.stringify(locator));
  }

  #isUnique(locator: Locator): boolean {
    return this.#matchesOf(locator)?.size === 1;
  }
}
