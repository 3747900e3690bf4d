import type { JSX } from 'react';
import { printArguments } from '../../../bridge/protocol/secrets.ts';
import type { Worded } from './host.ts';

interface CallProps extends Worded {
  toolName: string;
  /** It has `content` once the call has ended. */
  block: {
    callView?: { title?: string } | null;
    resultView?: { title?: string } | null;
    content?: { text?: string }[];
    argsRaw?: string;
    call?: { argsRaw?: string } | null;
    isError?: boolean;
    meta?: { chromeAgent?: { hasFailed?: boolean } };
  };
}

function shownArguments(raw = ''): string {
  try {
    return printArguments(JSON.parse(raw));
  } catch {
    // The model is still writing them.
    return '';
  }
}

export function CallCard({ t, toolName, block }: CallProps): JSX.Element {
  const text = block.content?.map((part) => part.text ?? '').join('\n');
  const hasFailed = block.isError === true || block.meta?.chromeAgent?.hasFailed === true;
  const outcome =
    text === undefined ? t('running') : (block.resultView?.title ?? text.split('\n')[0]);
  return (
    <details className="chrome-agent-call">
      <summary>
        {t('browser')} · {block.callView?.title ?? toolName}
        {outcome && <span className={hasFailed ? 'failed' : 'outcome'}> → {outcome}</span>}
      </summary>
      <pre>{shownArguments(block.argsRaw ?? block.call?.argsRaw)}</pre>
      {text && <pre>{text}</pre>}
    </details>
  );
}
