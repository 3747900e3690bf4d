// What a page sends by itself. One endpoint often serves a poll and a save, so the values count too.
import { withoutQuery } from '../../bridge/protocol/sites.ts';
import { shorten } from '../../bridge/protocol/text.ts';
import { type Change, isPassing, queryOf } from './change.ts';
import { wordsIn } from './words.ts';

export interface Sample {
  endpoint: string;
  /** Null for a field that has been seen to vary with no input. */
  values: Record<string, string | null>;
}

const MAX_SAMPLES = 60;
const MAX_VALUES = 100;
const MAX_VALUE_CHARS = 60;
const COUNTER = /^[\d.:TZ+-]+$|^(?=.*\d)[\w=+/-]{16,}$/;
const POSITION = /^(cursor|offset|page|since|after|before|skip)$/;
/** The page stores there how it looks, and not what it holds. */
const VIEW_STATE =
  /\/(workspaces\/(default|auto-\w+)|layout|presence|heartbeat|keepalive|ping)\/?$/;

function sampleOf(change: Change): Sample {
  const fields = [...queryOf(change.url), ...change.fields];
  const isOpaque =
    change.isCut || fields.length > MAX_VALUES || (change.body && 'bytes' in change.body);
  const values = fields.map((field): [string, string | null] => {
    const { name, value } = field;
    const isFree = isPassing(field) || POSITION.test(wordsIn(name).at(-1) ?? '');
    // A long text differs by its end as often as by its start.
    const kept = value.length > MAX_VALUE_CHARS ? change.digest : value;
    return [shorten(name, MAX_VALUE_CHARS), isFree ? null : kept];
  });
  return {
    endpoint: JSON.stringify([change.method, withoutQuery(change.url), change.operations]),
    values: isOpaque ? { '': change.digest } : Object.fromEntries(values),
  };
}

/** The fields in which they differ. Undefined if they do not have the same ones. */
function differences(known: Sample, { endpoint, values }: Sample): string[] | undefined {
  const names = Object.keys(values);
  if (known.endpoint !== endpoint || Object.keys(known.values).length !== names.length) {
    return undefined;
  }
  if (!names.every((name) => Object.hasOwn(known.values, name))) return undefined;
  return names.filter((name) => known.values[name] !== null && known.values[name] !== values[name]);
}

/** Adds a change that no input has caused. Returns whether it was news. */
export function learn(samples: Sample[], change: Change): boolean {
  const sample = sampleOf(change);
  for (const known of samples) {
    const varying = differences(known, sample);
    const isCounter = (name: string): boolean =>
      !/^(id|ids|uuid|key|)$/.test(wordsIn(name).at(-1) ?? '') &&
      [known, sample].every(({ values }) => COUNTER.test(values[name] ?? ''));
    // Several figures that differ at once are another record's.
    if (!varying?.every(isCounter) || varying.length > 1) continue;
    for (const name of varying) known.values[name] = null;
    return varying.length > 0;
  }
  if (samples.push(sample) > MAX_SAMPLES) samples.shift();
  return true;
}

export function isBackground(samples: Sample[], change: Change): boolean {
  const sample = sampleOf(change);
  const isViewState = VIEW_STATE.test(new URL(change.url).pathname);
  return samples.some((known) =>
    isViewState ? known.endpoint === sample.endpoint : differences(known, sample)?.length === 0,
  );
}
