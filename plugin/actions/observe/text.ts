import type { Collection, HtmlCopy, Matches } from '../../../bridge/protocol/captures.ts';
import { escapeText, stripInvisible } from '../../../bridge/protocol/text.ts';
import { untrusted, wordObservation } from '../shared/observation-text.ts';

const GO_ON = 'Call again with fromHere: true for more; a few rows may repeat.';

const WHY_PARTIAL = {
  maxItems: 'maxItems was reached, and the list has more.',
  size: `that is as much as one call takes. ${GO_ON}`,
  time: `the time ran out. ${GO_ON}`,
  wheel:
    'the list may load more as the wheel turns, and that takes a grant to act. Ask with runtime.request_access.',
  gaps: 'the list did not draw all of its rows, or has more on other pages.',
};

export function wordCollection(result: Collection & { path?: string }): string {
  const { count, total, reason, path, observation } = result;
  const extent = `${count}${total && total !== count ? ` of ${total}` : ''} rows`;
  return [
    reason ? `${extent}, partial: ${WHY_PARTIAL[reason]}` : `${extent}, to the end of the list.`,
    ...(path ? [`All of them are in ${path}`] : []),
    wordObservation(observation),
  ].join('\n');
}

export function wordHtmlCopy({ url, revision, chars, truncated }: HtmlCopy): string {
  const size = `${truncated ? 'the first ' : ''}${chars} characters`;
  return `Kept ${size} of ${url} as revision ${revision}. Read it with observe.query and source: "cache".`;
}

export function wordMatches(result: Matches): string {
  const { count, matches, revision, nextOffset, isCut, truncated } = result;
  const source = revision === undefined ? 'the live page' : `revision ${revision}`;
  const lines = matches.map((match) => escapeText(stripInvisible(JSON.stringify(match))));
  return [
    `${count} ${count === 1 ? 'match' : 'matches'} in ${source}`,
    ...untrusted(lines),
    truncated && 'That copy holds only the start of the page.',
    isCut && 'The last is cut short: narrow the selector, or raise maxChars.',
    nextOffset && `${count - nextOffset} more: query again with offset ${nextOffset}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
