import { type HtmlCopy, type Matches, MAX_HTML_CHARS } from '../../../bridge/protocol/captures.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import {
  DEFAULT_MAX_CHARS,
  MAX_RESULT_BYTES,
  type OperationArgs,
} from '../../../bridge/protocol/operations.ts';
import { isObstacle } from '../../messages/content.ts';
import { printUrl } from '../../view/header.ts';
import type { Selected, Selection } from '../../view/selection.ts';
import type { PageCall } from '../access/call.ts';
import { assertGranted, drivableSite } from '../access/grants.ts';
import { badSelector, insideOf, staleRef } from '../page/targets.ts';
import { askOffscreen } from '../platform/offscreen.ts';

const MAX_COPIES = 8;
const LIFETIME_MS = 30 * 60_000;
const DEFAULT_LIMIT = 100;
/** What the plugin words around the matches. */
const FRAMING_CHARS = 600;

interface Copy extends HtmlCopy {
  tabId: number;
  closed: AbortSignal;
  origin: string;
  html: string;
  takenAt: number;
}

/** Of all tabs together, the one used last at the end. They are never written to storage. */
let copies: Copy[] = [];

export function forgetCopies(): void {
  copies = copies.filter(
    ({ closed, takenAt }) => !closed.aborted && Date.now() - takenAt < LIFETIME_MS,
  );
}

async function takeCopy(call: PageCall, ref?: number): Promise<Copy> {
  const { tab } = call;
  const { frame, handle } = await insideOf(call, { ref });
  const taken = await frame.ask('copyHtml', { root: handle, maxChars: MAX_HTML_CHARS });
  if (isObstacle(taken)) throw staleRef(ref ?? 0);
  tab.record.htmlRevision = (tab.record.htmlRevision ?? 0) + 1;
  const copy = {
    ...taken,
    tab: tab.name,
    tabId: tab.id,
    closed: tab.closed,
    url: printUrl(frame.url),
    origin: frame.origin ?? drivableSite(frame.url),
    revision: tab.record.htmlRevision,
    chars: taken.html.length,
    takenAt: Date.now(),
  };
  copies = [...copies, copy].slice(-MAX_COPIES);
  return copy;
}

export async function keepCopy(
  { ref }: OperationArgs<'page.html'>,
  call: PageCall,
): Promise<HtmlCopy> {
  const { tab, url, revision, chars, truncated } = await takeCopy(call, ref);
  return { tab, url, revision, chars, truncated };
}

async function findCopy(call: PageCall, wanted: number | undefined): Promise<Copy> {
  const { tab, session } = call;
  const revision = wanted ?? tab.record.htmlRevision;
  if (revision === undefined) return takeCopy(call);
  const copy = copies.find((each) => each.tabId === tab.id && each.revision === revision);
  if (!copy) {
    throw new BrowserError(
      'NOT_FOUND',
      `No copy of ${tab.name} with revision ${revision} is kept.`,
      {
        hint: `Take one with observe.html. The last ${MAX_COPIES} are kept, for ${LIFETIME_MS / 60_000} minutes.`,
      },
    );
  }
  assertGranted(session, { origin: copy.origin, level: 'read', tab: tab.name });
  copies = [...copies.filter((each) => each !== copy), copy];
  return copy;
}

function selectionOf(args: OperationArgs<'page.query'>): Selection {
  const { selector, attribute = '', offset = 0, limit = DEFAULT_LIMIT } = args;
  const { mode = attribute ? 'attr' : 'text', maxChars = DEFAULT_MAX_CHARS } = args;
  return {
    selector,
    mode,
    attribute,
    offset,
    limit,
    maxChars: Math.max(200, maxChars - FRAMING_CHARS),
    maxBytes: MAX_RESULT_BYTES - FRAMING_CHARS,
  };
}

export async function query(args: OperationArgs<'page.query'>, call: PageCall): Promise<Matches> {
  const selection = selectionOf(args);
  const valid = (selected: Selected): Exclude<Selected, 'badSelector'> => {
    if (selected === 'badSelector') throw badSelector(args.selector);
    return selected;
  };
  if (args.source === 'cache' || args.revision !== undefined) {
    const { html, url, revision, truncated } = await findCopy(call, args.revision);
    const selected = await askOffscreen('query', { html, selection }, call.signal);
    return { url, revision, truncated: truncated || undefined, ...valid(selected) };
  }
  const { frame, handle } = await insideOf(call, { ref: args.ref });
  const selected = await frame.ask('queryLive', { ...selection, root: handle });
  if (isObstacle(selected)) throw staleRef(args.ref ?? 0);
  return { url: printUrl(frame.url), ...valid(selected) };
}
