// What the recorder wrote of a task: one of DSH's events on each line.

export const textOf = ({ content }) =>
  content
    .map((block) => (block.type === 'text' ? block.text : block.content ? textOf(block) : ''))
    .join('');

export function eventsIn(trace, wantedType) {
  const events = trace
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
  return events.filter(({ type }) => type === wantedType).map(({ data }) => data);
}

export const resultsIn = (trace) =>
  eventsIn(trace, 'tool/result').map(({ message }) => textOf(message));
