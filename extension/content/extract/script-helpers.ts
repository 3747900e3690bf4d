// The helpers of a script run here, where the refs are known. The script calls them through DOM
// events, which cross between the two worlds at once and leave nothing on the page.
import { collapse, shorten } from '../../../bridge/protocol/text.ts';
import type { ContentArgs } from '../../messages/content-methods.ts';
import type { Handle } from '../../view/nodes.ts';
import { isKnownClickable } from '../dom/clickable.ts';
import { describe, resolve } from '../dom/handles.ts';
import { isControl, roleOf } from '../dom/roles.ts';
import { childrenOf, isRendered, selfAndAncestors } from '../dom/tree.ts';
import { elementsUnder, isVisible } from '../dom/visibility.ts';
import { pageData } from './page-data.ts';
import { recordsOf } from './records.ts';

const MAX_HITS = 20;
const MAX_CLIMB = 5;
const MAX_ALIKE = 2;

type Helper = (element: Element | undefined, ...args: never[]) => unknown;

let serving = new AbortController();

function ownText(element: Element): string {
  return collapse(
    [...childrenOf(element)].map((child) => (child instanceof Text ? child.data : '')).join(' '),
  );
}

function find(scope: Element | undefined, source: string, flags: string, tag?: string): Element[] {
  const pattern = new RegExp(source, flags.replace(/[gy]/g, ''));
  const isHit = (element: Element): boolean =>
    (!tag || element.matches(tag)) &&
    [ownText(element), ...[...element.attributes].map(({ value }) => value)].some((text) =>
      pattern.test(text),
    );
  return elementsUnder(scope ?? document.documentElement)
    .values()
    .filter(isHit)
    .take(MAX_HITS)
    .toArray();
}

function skeleton(element: Element, depth: number): string[] {
  const tagOf = (each: Element): string =>
    [each.localName, ...[...each.classList].slice(0, 3)].join('.');
  const text = shorten(ownText(element), 40);
  const children =
    depth > 0
      ? [...childrenOf(element)].filter((child) => child instanceof Element).filter(isRendered)
      : [];
  const inner = [...Map.groupBy(children, tagOf)].flatMap(([tag, alike]) => [
    ...alike.slice(0, MAX_ALIKE).flatMap((child) => skeleton(child, depth - 1)),
    ...(alike.length > MAX_ALIKE ? [`… ${alike.length - MAX_ALIKE} more ${tag}`] : []),
  ]);
  const head = `${tagOf(element)}${element.id && `#${element.id}`}${text && ` "${text}"`}`;
  return [head, ...inner.map((line) => `  ${line}`)];
}

function controlsNear(element: Element | undefined): Element[] {
  const isPressable = (each: Element): boolean =>
    (isControl(each, roleOf(each)) || isKnownClickable(each)) && isVisible(each);
  for (const holder of selfAndAncestors(element ?? null).take(MAX_CLIMB)) {
    const controls = [...new Set([holder, ...elementsUnder(holder)])].filter(isPressable);
    if (controls.length > 0) return controls.slice(0, MAX_HITS);
  }
  return [];
}

function helpersFor(handles: Record<string, Handle>): Record<string, Helper> {
  return {
    data: (_element, type: string | null) => pageData(type ?? undefined),
    records: recordsOf,
    find,
    skeleton: (element, depth: number) => skeleton(element ?? document.body, depth).join('\n'),
    clickable: controlsNear,
    byRef(_element, ref: number) {
      const element = resolve(handles[ref] ?? '');
      if (!element) throw new Error(`Ref ${ref} is not an element of this frame now.`);
      return element;
    },
    describe(element) {
      const { handle, role, name } = describe(element ?? document.documentElement);
      return { $handle: handle, role, name };
    },
  };
}

export function stopHelpers(): null {
  serving.abort();
  return null;
}

export function serveHelpers({ channel, handles = {} }: ContentArgs<'serveHelpers'>): null {
  serving.abort();

  serving = new AbortController();
  const helpers = helpersFor(handles);
  const passElement = (_key: string, value: unknown): unknown => {
    if (!(value instanceof Element)) return value;
    value.dispatchEvent(new Event(`${channel}:element`, { composed: true }));
    return { [channel]: true };
  };
  const answer = (event: Event): void => {
    const [target] = event.composedPath();
    let detail: string;
    try {
      const [name, ...args] = JSON.parse((event as CustomEvent<string>).detail) as [
        string,
        ...never[],
      ];
      detail = JSON.stringify(
        { value: helpers[name]?.(target instanceof Element ? target : undefined, ...args) },
        passElement,
      );
    } catch (error) {
      detail = JSON.stringify({ error: error instanceof Error ? error.message : String(error) });
    }
    dispatchEvent(new CustomEvent(`${channel}:answer`, { detail }));
  };
  addEventListener(channel, answer, { capture: true, signal: serving.signal });
  return null;
}
