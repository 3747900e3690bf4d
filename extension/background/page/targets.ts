import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { countTargets, type Locator, type Target } from '../../../bridge/protocol/targets.ts';
import type { Described, ElementQuery } from '../../messages/content.ts';
import type { Handle } from '../../view/nodes.ts';
import { DEFAULT_TIMEOUT_MS } from '../access/call.ts';
import type { Frame, PageElement } from './frame.ts';
import { childrenByOwner, framesOf, ignoreStale, readableFrames } from './frames.ts';
import { candidateOf, locatorSuggestions, MAX_CANDIDATES } from './locator-suggestions.ts';
import type { ReadablePage } from './page.ts';
import { elementAtPixel } from './points.ts';
import { poll } from './polling.ts';
import { search } from './search.ts';

export function staleRef(ref: number): BrowserError {
  return new BrowserError(
    'TARGET_STALE',
    `Ref ${ref} is gone from the page, or now stands for something else.`,
  );
}

export function badSelector(selector: string): BrowserError {
  return new BrowserError(
    'INVALID_ARGS',
    `${JSON.stringify(selector)} is not a valid CSS selector.`,
    {
      hint: 'Write standard CSS, with no :contains, :has-text or XPath. find and a locator look for text.',
    },
  );
}

export async function elementByRef(page: ReadablePage, ref: number): Promise<PageElement> {
  const found = page.tab.refs.find(ref);
  const frame =
    found && (await framesOf(page)).find(({ documentId }) => documentId === found.documentId);
  if (found && frame) return { frame, handle: found.handle };
  const other = page.session.tabs.find((tab) => tab !== page.tab && tab.refs.find(ref));
  if (!other) throw staleRef(ref);
  throw new BrowserError(
    'TARGET_STALE',
    `Ref ${ref} is from ${other.name}, not ${page.tab.name}.`,
    {
      hint: `Pass tab: "${other.name}".`,
    },
  );
}

async function ask(
  frame: Frame,
  query: ElementQuery,
): Promise<{ count: number; first: Described[] }> {
  const found = (await ignoreStale(search(frame, 'locate', query))) ?? { count: 0, first: [] };
  if (!('badSelector' in found)) return found;
  throw badSelector(found.badSelector);
}

export async function frameAt(page: ReadablePage, path: string[]): Promise<Frame | undefined> {
  let frame: Frame | undefined = (await framesOf(page))[0];
  for (const css of path) {
    if (!frame) break;
    const { count, first } = await ask(frame, { css });
    if (count > 1) {
      throw new BrowserError('LOCATOR_AMBIGUOUS', `${count} frames match ${JSON.stringify(css)}.`);
    }
    frame = first[0] && (await childrenByOwner(page, frame)).get(first[0].handle);
  }
  return frame;
}

/** Where to look: inside an element, inside one frame, or in every readable frame. */
export async function scopesOf(
  page: ReadablePage,
  { within, framePath }: Locator,
): Promise<PagePart[]> {
  if (within !== undefined) {
    const container = await findOnce(
      page,
      typeof within === 'number' ? { ref: within } : { locator: { framePath, ...within } },
    );
    if (!container) return [];
    if (
      typeof within === 'number' &&
      'obstacle' in (await container.frame.ask('inspect', { handle: container.handle }))
    ) {
      throw staleRef(within);
    }
    const inner = (await childrenByOwner(page, container.frame)).get(container.handle);
    return [inner ? { frame: inner } : container];
  }
  const frames = framePath ? [await frameAt(page, framePath)] : await readableFrames(page);
  return frames.flatMap((frame) => (frame ? [{ frame }] : []));
}

type SearchOptions = Pick<ElementQuery, 'includeHidden' | 'choosesFor' | 'wantsHolders'>;

interface Matches {
  count: number;
  first: (Described & { frame: Frame })[];
}

/** With an `index`, `first` starts at that match. */
export async function matchesOf(
  page: ReadablePage,
  locator: Locator,
  options: SearchOptions = {},
): Promise<Matches> {
  const matches: Matches = { count: 0, first: [] };
  for (const { frame, handle } of await scopesOf(page, locator)) {
    const skip = Math.max(0, (locator.index ?? 0) - matches.count);
    const { count, first } = await ask(frame, { ...locator, within: handle, skip, ...options });
    matches.count += count;
    matches.first.push(...first.map((described) => ({ ...described, frame })));
  }
  return matches;
}

export function locatorOf({ locator, selector }: Target): Locator {
  return locator ?? { css: selector };
}

async function findOnce(
  page: ReadablePage,
  target: Target,
  { includeHidden, choosesFor = 'any' }: SearchOptions = {},
): Promise<PageElement | undefined> {
  if (target.ref !== undefined) return elementByRef(page, target.ref);
  if (target.at) return elementAtPixel(page, target.at);
  const locator = locatorOf(target);
  const { count, first } = await matchesOf(page, locator, {
    includeHidden,
    choosesFor: locator.index === undefined ? choosesFor : undefined,
  });
  if (count <= 1 || locator.index !== undefined) return first[0];

  const candidates = first.slice(0, MAX_CANDIDATES).map((each) => candidateOf(page, each));
  throw new BrowserError(
    'LOCATOR_AMBIGUOUS',
    `${count} elements match ${JSON.stringify(locator)}.`,
    { candidates, hadNoEffect: true },
  );
}

/** A ref is resolved at once. A locator waits for its one element to appear. */
export async function findTarget(
  page: ReadablePage,
  target: Target,
  timeoutMs: number,
  { mayBeHidden = false, isClick = false } = {},
): Promise<PageElement> {
  const found = await poll(page, timeoutMs, async () => {
    const shown = await findOnce(page, target, { choosesFor: isClick ? 'click' : 'any' });
    return shown ?? (mayBeHidden ? findOnce(page, target, { includeHidden: true }) : undefined);
  });
  if (found) return found;
  throw await notFound(page, locatorOf(target));
}

async function notFound(page: ReadablePage, locator: Locator): Promise<BrowserError> {
  const message = `Nothing visible matches ${JSON.stringify(locator)}.`;
  const { first: holders } = await matchesOf(page, locator, { wantsHolders: true });
  if (holders.length > 0) {
    return new BrowserError(
      'LOCATOR_NOT_FOUND',
      `${message} Each element below holds a hidden match.`,
      {
        candidates: holders.slice(0, MAX_CANDIDATES).map((each) => candidateOf(page, each)),
        hint: 'Put a step before it that hovers there, or that opens the menu.',
      },
    );
  }
  const lacksContainer =
    locator.within !== undefined && (await scopesOf(page, locator)).length === 0;
  const candidates = await locatorSuggestions(page, locator).catch(() => []);
  return new BrowserError(
    'LOCATOR_NOT_FOUND',
    `${message}${lacksContainer ? ' Nothing matches its within.' : ''}${candidates.length > 0 ? ' The nearest are listed.' : ''}`,
    { candidates },
  );
}

/** A part of a page: an element, or with no handle a whole document. */
export interface PagePart {
  frame: Frame;
  handle?: Handle;
}

/** What a target holds. For a frame that is its document, and with no target the main one. */
export async function insideOf(page: ReadablePage, target: Target): Promise<PagePart> {
  if (countTargets(target) === 0) return { frame: (await framesOf(page))[0] };
  const element = await findTarget(page, target, page.timeoutMs ?? DEFAULT_TIMEOUT_MS);
  const inner = (await childrenByOwner(page, element.frame)).get(element.handle);
  return inner ? { frame: inner } : element;
}

/** Follows the focus down through frames. It never enters one that is not granted. */
export async function focusedTarget(page: ReadablePage): Promise<PageElement> {
  let [frame] = await framesOf(page);
  for (;;) {
    const { handle, role } = await frame.ask('focused', {});
    if (role !== 'frame') return { frame, handle };
    const child = (await childrenByOwner(page, frame)).get(handle);
    if (!child) {
      throw new BrowserError(
        'POLICY_DENIED',
        'The focus is inside a frame whose site is not granted.',
        { hint: 'Give the key a target.' },
      );
    }
    frame = child;
  }
}
