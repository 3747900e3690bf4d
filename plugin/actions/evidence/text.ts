import { shorten } from '../../../bridge/protocol/text.ts';
import { type Coverage, wordSetAside } from '../../evidence/facts.ts';
import { untrusted, untrustedText } from '../shared/observation-text.ts';
import type { Recall } from './recall.ts';

const MAX_GAPS = 20;
const MAX_VALUE_CHARS = 300;
const MAX_IDS = 8;

export const wordValue = (value: unknown): string =>
  shorten(JSON.stringify(value), MAX_VALUE_CHARS);

export function wordGaps({ missing }: Coverage): string {
  const gaps = missing
    .slice(0, MAX_GAPS)
    .map(({ recordId, field, reason }) =>
      field === undefined
        ? reason
        : `${JSON.stringify(field)} of ${JSON.stringify(recordId)} is ${reason}`,
    );
  const rest = missing.length > MAX_GAPS ? `; and ${missing.length - MAX_GAPS} more` : '';
  return `Missing: ${gaps.join('; ')}${rest}.`;
}

export function wordCoverage(coverage: Coverage): string {
  const summary = `Coverage is ${coverage.status}, with ${coverage.records} records.`;
  const gaps = coverage.status === 'complete' ? '' : ` ${wordGaps(coverage)}`;
  return [summary + gaps, ...wordSetAside(coverage)].join('\n');
}

function linesOf({
  facts = [],
  records = [],
  bundles = [],
  matches = [],
  sourceSpans = [],
  sourceRecords = [],
}: Recall): string[] {
  return [
    ...facts.map(
      ({ recordId, name, value, observationId, url }) =>
        `${recordId} · ${name}: ${wordValue(value)} (${observationId}, ${url})`,
    ),
    ...records.map(
      ({ recordId, fields }) =>
        `${recordId}: ${Object.entries(fields)
          .map(([name, value]) => `${name} ${wordValue(value)}`)
          .join(', ')}`,
    ),
    ...bundles.map(({ bundleId, title, url, observationIds }) => {
      const earlier = observationIds.length > MAX_IDS && bundles.length > 1 ? ['…'] : [];
      const ids = earlier.length > 0 ? observationIds.slice(-MAX_IDS) : observationIds;
      return `${bundleId} · ${title} · ${url}: ${[...earlier, ...ids].join(' ')}`;
    }),
    ...matches.map(({ observationId, url, line }) => `In ${observationId} (${url}): ${line}`),
    ...sourceSpans.map(({ start, end, context }) => `start ${start}, end ${end}: ${context}`),
    ...sourceRecords.map(
      ({ recordId, value }) => `recordId ${recordId}: ${shorten(JSON.stringify(value), 700)}`,
    ),
  ];
}

export function wordRecall(result: Recall): string {
  const { source, total, nextOffset, paths, images, sourceRecords, text, isData } = result;
  const problems = result.problems?.slice(0, MAX_IDS) ?? [];
  if (paths) {
    return [
      `Saved ${total} facts, each with its URL, time and quote, in ${paths.join()}`,
      ...problems,
    ].join('\n');
  }
  const lines = text ? [text] : linesOf(result);
  // A view was escaped when it was taken, and must read the same for a quote to match.
  const block = text && !isData ? untrusted(lines) : untrustedText(...lines);
  const nothing = images
    ? images.length === 0 && 'No image can be shown to you here.'
    : lines.length === 0 && 'Nothing was found.';
  return [
    source &&
      `As it was at ${source.at}: ${source.observationId} · ${source.title} · ${source.url}`,
    ...block,
    nothing,
    ...problems,
    nextOffset &&
      `${total - nextOffset} more: recall with ${sourceRecords ? 'recordOffset' : 'offset'} ${nextOffset}.`,
  ]
    .filter(Boolean)
    .join('\n');
}
