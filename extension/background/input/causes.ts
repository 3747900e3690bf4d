// From an input on, what the page sends is put down to it.
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import { shorten } from '../../../bridge/protocol/text.ts';
import type { Entry } from '../../risk/circumstances.ts';
import { tellingWordsOf } from '../../risk/editor-text.ts';
import { trafficOf } from '../access/call.ts';
import type { ReadablePage } from '../page/page.ts';
import type { Cause } from '../stores/causes.ts';
import { startHolding } from '../tabs/holding.ts';
import type { ElementDeed, ElementIntent } from './intent.ts';

const MAX_ENTRIES = 60;
const MAX_ENTRY_CHARS = 500;

export function newCause(
  page: ReadablePage,
  site: string,
  deed: Cause['deed'],
  more: Partial<Cause> = {},
): Cause {
  const control = { verb: deed.verb, role: deed.element.role, name: '' };
  return {
    id: crypto.randomUUID(),
    at: Date.now(),
    site,
    deed,
    control,
    reading: {},
    recipe: page.recipe,
    ...more,
  };
}

export function causeOf(
  page: ReadablePage,
  { target }: ElementIntent,
  { verb, key, reading }: ElementDeed,
): Cause {
  const { frame, handle, info } = target;
  const { role, name, row, commonName } = info;
  return newCause(
    page,
    frame.origin ?? frame.url,
    { verb, key, element: { role, name, row } },
    {
      control: { verb, key, role, name: commonName },
      reading,
      target: { documentId: frame.documentId, handle },
    },
  );
}

export function entryOf(intent: ElementIntent): Entry | undefined {
  const {
    name: label,
    fieldName: name,
    isSecret,
    inputKind,
    editor,
    heading,
    isInForm,
    form,
  } = intent.target.info;
  if (intent.kind === 'click' && inputKind === 'toggle') return { label, name, value: '', heading };
  if (intent.kind === 'click' && inputKind === 'none' && isInForm && !form) {
    return { label: '', name: '', value: '', heading };
  }
  const value =
    intent.kind === 'fill' ? intent.text : intent.kind === 'select' ? intent.choice : undefined;
  if (value === undefined) return undefined;
  const entry = { label: shorten(label, 100), name, value: isSecret ? '' : value };
  return editor && editor !== 'terminal'
    ? { ...entry, unsentWords: tellingWordsOf(entry.value) }
    : entry;
}

/** A call that gave up is rejoined by the same steps. Other steps to the same control must not repeat its input either. */
export function assertNoRepeat(page: ReadablePage, { target, deed }: Cause): void {
  const { changeLog } = page.session;
  const last = trafficOf(page).page.cause;
  const isUnfinished = changeLog.unfinished?.tab === page.tab.name;
  changeLog.setUnfinished(undefined);
  if (
    !isUnfinished ||
    !target ||
    last?.target?.handle !== target.handle ||
    last.deed.verb !== deed.verb ||
    deed.verb === 'fill'
  ) {
    return;
  }
  throw new BrowserError(
    'NOT_ACTIONABLE',
    'That input landed in the call that waited for the user, so it was not repeated.',
    {
      hint: 'See what was sent. If you do want it a second time, call again.',
      hadNoEffect: true,
    },
  );
}

/** Resolves once the page holds what it would send. */
export async function beginCause(
  page: ReadablePage,
  cause: Cause,
  entries: Entry[] = [],
): Promise<void> {
  const { tab, signal } = page;
  const traffic = trafficOf(page);
  if (cause.id !== traffic.page.cause?.id) traffic.dropPagePasses();
  traffic.page.cause = Object.assign(cause, { at: Date.now() });
  const added = entries.map((entry) => ({
    ...entry,
    value: entry.value.slice(0, MAX_ENTRY_CHARS),
  }));
  traffic.page.entries = [...traffic.page.entries, ...added].slice(-MAX_ENTRIES);
  const starting = startHolding(page, cause.target?.documentId);
  traffic.save();
  // A page does nothing under a dialog, and the debugger is on it then.
  if (!tab.activity.dialog) await tab.activity.whilePageResponds(starting, signal);
}
