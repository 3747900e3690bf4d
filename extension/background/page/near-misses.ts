import type { Candidate } from '../../../bridge/protocol/results.ts';
import type { Locator } from '../../../bridge/protocol/targets.ts';
import { escapeText } from '../../../bridge/protocol/text.ts';
import type { Described } from '../../messages/content.ts';
import type { PageCall } from '../call.ts';

export const MAX_CANDIDATES = 5;
const MAX_COMPARED = 40;
const FIELDS = 'input, textarea, select, [contenteditable]';

export function candidateOf({ tab }: PageCall, { handle, role, name, row }: Described): Candidate {
  return {
    ref: tab.refs.refOf(handle),
    role,
    name: escapeText(name),
    text: row && escapeText(row),
  };
}

/** What is of the same kind as that which a locator did not find. */
function widened({ role, label, css }: Locator): Locator | undefined {
  if (role) return { role };
  if (label) return { css: FIELDS };
  if (css === undefined) return { css: 'button, a[href], [role=button], [type=submit]' };
  return { css: /(?:^|[\s>])([a-z]+)[#.[][^\s>]*$/.exec(css)?.[1] ?? `${FIELDS}, button` };
}

function likeness(sought: string, name: string): number {
  const pairs = Array.from(name.toLowerCase().slice(1), (_, at) =>
    name.toLowerCase().slice(at, at + 2),
  );
  return pairs.filter((pair) => sought.includes(pair)).length / (pairs.length + sought.length || 1);
}

export async function nearMisses(
  call: PageCall,
  locator: Locator,
  find: (wider: Locator) => Promise<{ count: number; first: Described[] }>,
): Promise<Candidate[]> {
  const { name, label, text, css, testId } = locator;
  const sought = (name ?? label ?? text ?? css ?? testId ?? '').toLowerCase();
  const found: Described[] = [];
  while (found.length < MAX_COMPARED) {
    const { count, first } = await find({ ...widened(locator), index: found.length });
    found.push(...first);
    if (first.length === 0 || found.length >= count) break;
  }
  found.sort((a, b) => likeness(sought, b.name) - likeness(sought, a.name));
  return found.slice(0, MAX_CANDIDATES).map((each) => candidateOf(call, each));
}
