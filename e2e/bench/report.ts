// The figures as Markdown.
import { ratioToBest } from './figures.ts';

const NONE = '–';
const RATIO_TITLES = { tokens: 'Tokens', calls: 'Calls', time: 'Time' };
const UNITS = { tokens: 'tokens', calls: 'calls', time: 'ms' };

const whole = (value) => Math.round(value).toLocaleString('en');

function figure(value) {
  if (!Number.isFinite(value)) return NONE;
  return value < 100 ? value.toFixed(3) : whole(value);
}

const table = (header, lines) =>
  [header, header.map(() => '-'), ...lines].map((row) => `| ${row.join(' | ')} |`).join('\n');

/** Each cell gives the figures that `keys` names, and each of `ratios` gets a column. */
export function tableOf(title, rows, tools, keys, ratios) {
  const shown = (cell) =>
    keys.map((key) => whole(cell[key])).join(' / ') +
    (cell.isComplete ? '' : ', without the result');
  return table(
    [
      `${title}: ${keys.map((key) => UNITS[key]).join(' / ')}`,
      ...tools,
      ...ratios.map((key) => `${RATIO_TITLES[key]} ÷ best peer`),
    ],
    rows.map((row) => [
      row.measure,
      ...row.cells.map((cell) => (cell ? shown(cell) : NONE)),
      ...ratios.map((key) => figure(ratioToBest(row, key))),
    ]),
  );
}

export function targetsTable(targets) {
  const verdict = ({ value, isMet }) => (Number.isNaN(value) ? 'no figure' : isMet ? 'yes' : 'no');
  return table(
    ['Measure', 'Figure', 'Target', 'Met'],
    targets.map((target) => [target.name, figure(target.value), target.goal, verdict(target)]),
  );
}

export function busyNote(samples) {
  const calls = samples.flatMap((sample) => sample.calls);
  const busy = calls.filter(({ wasQuiet }) => !wasQuiet).length;
  return `${busy} of ${calls.length} timed calls began while the processor was busy.`;
}

/** Each timed call, with its answer. */
export const logOf = (samples) =>
  samples
    .flatMap(({ measure, tool, calls }) =>
      calls.map(({ text, time }) => `=== ${measure} · ${tool} · ${whole(time)} ms\n${text}\n`),
    )
    .join('\n');
