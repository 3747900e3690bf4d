import type { JSX } from 'preact';
import { isChinese } from './words.ts';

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

/** For a cause that the person needs in order to go on. Whoever reads English gets it with no click. */
export function Cause({ summary, text }: { summary: string; text: string }): JSX.Element {
  return (
    <div class="warning" role="alert">
      {isChinese() ? (
        <Detail summary={summary} text={text} />
      ) : (
        <p>
          {summary} {text}
        </p>
      )}
    </div>
  );
}
