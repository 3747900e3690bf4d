import type { Candidate } from '../../../bridge/protocol/results.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { escapeText } from '../../../bridge/protocol/text.ts';
import type { Described, ElementQuery } from '../../messages/content.ts';
import { printUrl } from '../../view/header.ts';
import { ignoreStale, readableFrames } from './frames.ts';
import type { ReadablePage } from './page.ts';
import { search } from './search.ts';

export const MAX_CANDIDATES = 5;
const MAX_COMPARED = 40;
const FIELDS = 'input, textarea, select, [contenteditable]';

export function candidateOf(
  { tab }: ReadablePage,
  { handle, role, name, row, place, href }: Described,
): Candidate {
  return {
    ref: tab.refs.refOf(handle),
    role,
    name: escapeText(name),
    text: row && escapeText(row),
    place: place && escapeText(place),
    url: href && printUrl(href),
  };
}

/** What is of the same kind as that which a locator did not find. */
function widened({ role, label, css }: Locator): ElementQuery {
  if (role) return { role };
  if (label) return { css: FIELDS };
  if (css === undefined) return { css: 'button, a[href], [role=button], [type=submit]' };
  return { css: /(?:^|[\s>])([a-z]+)[#.[][^\s>]*$/.exec(css)?.[1] ?? `${FIELDS}, button` };
}

/** A view does not tell whether a name is a text, a label or an icon's. */
function otherWaysTo(words: string): ElementQuery[] {
  return [
    { label: words },
    ...['button', 'link', 'clickable', 'menuitem', 'option', 'tab'].map((role) => ({
      role,
      name: words,
    })),
  ];
}

function likeness(sought: string, name: string): number {
  const pairs = Array.from(name.toLowerCase().slice(1), (_, at) =>
    name.toLowerCase().slice(at, at + 2),
  );
  return pairs.filter((pair) => sought.includes(pair)).length / (pairs.length + sought.length || 1);
}

export async function locatorSuggestions(
  page: ReadablePage,
  locator: Locator,
): Promise<Candidate[]> {
  const { name, label, text, css, testId } = locator;
  const sought = (name ?? label ?? text ?? css ?? testId ?? '').toLowerCase();
  const words = name ?? label ?? text;
  const wanted = [
    ...(words ? otherWaysTo(words) : []).map((query) => ({ query, limit: MAX_CANDIDATES })),
    { query: widened(locator), limit: MAX_COMPARED },
  ];
  const frames = await readableFrames(page);
  const byFrame = await Promise.all(
    frames.map((frame) => ignoreStale(search(frame, 'locateEach', { wanted }))),
  );
  const all = wanted.flatMap((_each, at) =>
    byFrame.flatMap((lists) => lists?.[at] ?? []).slice(0, MAX_COMPARED),
  );
  const found = [...new Map(all.map((each) => [each.handle, each])).values()];
  found.sort((a, b) => likeness(sought, b.name) - likeness(sought, a.name));
  return found.slice(0, MAX_CANDIDATES).map((each) => candidateOf(page, each));
}
