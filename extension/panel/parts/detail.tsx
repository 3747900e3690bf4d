import type { JSX } from 'preact';

/** What Chrome, a host or a model's provider says is in English, so it waits behind a click. */
export function Detail({ summary, text }: { summary: string; text?: string }): JSX.Element {
  if (!text) return <p>{summary}</p>;
  return (
    <details>
      <summary>{summary}</summary>
      <p lang="en">{text}</p>
    </details>
  );
}
