import {
  Ban,
  Check,
  CircleAlert,
  CircleHelp,
  Clock,
  FileDown,
  FolderOpen,
  Globe,
  LoaderCircle,
  type LucideIcon,
  Minus,
} from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import type { ChatItem, ItemOf } from '../../../bridge/protocol/chat.ts';
import { revealInvisible } from '../../../bridge/protocol/text.ts';
import { Detail } from '../parts/detail.tsx';
import { IconButton } from '../parts/icon-button.tsx';
import { pick, t } from '../parts/words.ts';
import { reportProblem } from '../parts/worker-port.ts';
import { ask, report } from './ask.ts';
import { useChat } from './conversation.ts';
import { Markdown } from './markdown.tsx';

const STATES: Record<ItemOf<'step'>['state'], [LucideIcon, tone: string]> = {
  running: [LoaderCircle, 'turning'],
  waits: [Clock, 'caution'],
  waitsInHost: [Clock, 'caution'],
  done: [Check, 'good'],
  ended: [Minus, 'quiet'],
  partial: [CircleAlert, 'caution'],
  unanswered: [Clock, 'caution'],
  stopped: [Ban, 'quiet'],
  refused: [Ban, 'quiet'],
  failed: [CircleAlert, 'bad'],
  unknown: [CircleHelp, 'caution'],
};

type BubbleProps = Pick<ItemOf<'prompt'>, 'text' | 'selection' | 'lacksPage'> & {
  page?: { title: string; url: string };
  children?: ComponentChildren;
};

export function Bubble({ text, page, lacksPage, selection, children }: BubbleProps): JSX.Element {
  return (
    <div class="prompt">
      <div class="bubble">
        <span class="unseen">{t('youSaid')}</span>
        {selection && <blockquote dir="auto">{selection.text}</blockquote>}
        <p dir="auto">{text}</p>
      </div>
      {page && (
        <small class="sent-page">
          <Globe /> <bdi>{page.title || page.url}</bdi>
        </small>
      )}
      {lacksPage && <small>{t('pageNotShared')}</small>}
      {children}
    </div>
  );
}

function SavedFile({ path }: { path: string }): JSX.Element {
  const { host, chat } = useChat();
  const name = revealInvisible(path.split(/[\\/]/).at(-1) ?? '');
  const open = (isFolder: boolean): void =>
    void ask(host, 'openFile', { chat, path, isFolder }).then((reply) =>
      reply.result?.isMissing ? reportProblem({ word: 'fileMissing' }) : report(reply),
    );
  return (
    <div class="file row">
      <button class="link" title={path} onClick={() => open(false)}>
        <FileDown /> {name}
      </button>
      <IconButton icon={FolderOpen} label={t('openFolder', name)} onClick={() => open(true)} />
    </div>
  );
}

function Step({ site, parts, state, detail, files = [] }: ItemOf<'step'>): JSX.Element {
  const [Icon, tone] = STATES[state];
  const isPlain = state === 'done' || state === 'running' || state === 'ended';
  return (
    <div class="step" data-state={state}>
      <Icon class={tone} />
      <div>
        {parts.map(({ label, subject }, index) => (
          <p key={index} class="part">
            {pick(label)} <bdi>{subject || (parts.length === 1 && site && `· ${site}`)}</bdi>
          </p>
        ))}
        {isPlain ? (
          <span class="unseen">{t(`state_${state}`)}</span>
        ) : (
          <Detail summary={t(`state_${state}`)} text={detail} />
        )}
        {files.map((path) => (
          <SavedFile key={path} path={path} />
        ))}
      </div>
    </div>
  );
}

export function Item({
  item,
  onReuse,
}: {
  item: ChatItem;
  onReuse: (prompt: ItemOf<'prompt'>) => void;
}): JSX.Element | null {
  switch (item.kind) {
    case 'prompt':
      return (
        <Bubble {...item}>
          {item.state === 'queued' && <small>{t('promptQueued')}</small>}
          {item.state === 'dropped' && (
            <small>
              {t('promptDropped')}{' '}
              <button class="link" onClick={() => onReuse(item)}>
                {t('reuse')}
              </button>
            </small>
          )}
        </Bubble>
      );
    case 'answer':
      return (
        <div class="answer" dir="auto" aria-busy={item.isPartial}>
          <Markdown text={item.text} isPartial={item.isPartial} />
        </div>
      );
    case 'step':
      return <Step {...item} />;
    case 'question':
      return item.answers ? (
        <dl class="asked">
          {item.questions.map((question, index) => (
            <div key={index}>
              <dt dir="auto">{question}</dt>
              <dd dir="auto">{item.answers?.[index] || <i>{t('passedOver')}</i>}</dd>
            </div>
          ))}
        </dl>
      ) : null;
    case 'end':
      return (
        <div class={`end ${item.reason === 'stopped' ? 'quiet' : 'warning'}`}>
          <Detail summary={t(`end_${item.reason}`)} text={item.detail} />
        </div>
      );
  }
}
