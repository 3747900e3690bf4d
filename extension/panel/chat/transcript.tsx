import { LoaderCircle, ReceiptText } from 'lucide-preact';
import type { JSX } from 'preact';
import { useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { ChatItem, ItemOf } from '../../../bridge/protocol/chat.ts';
import { STEPS } from '../../../bridge/protocol/steps.ts';
import type { TaskSummary } from '../../messages/tasks.ts';
import { Detail } from '../parts/detail.tsx';
import { wordCounts } from '../parts/task-counts.ts';
import { t } from '../parts/words.ts';
import { useTopic } from '../parts/worker-port.ts';
import { type Conversation, useChat } from './conversation.ts';
import { Bubble, Item } from './items.tsx';
import type { Outbox, Outgoing } from './outbox.ts';
import { Question } from './question.tsx';
import { placeReceipts } from './receipt-places.ts';
import { SaveRecipe } from './save-recipe.tsx';

/** A long chat opens with its last items, and gets more as it is scrolled back. */
const FIRST_ITEMS = 30;
const MORE_ITEMS = 10;

/** A chat that has only opened and read pages has done nothing that a recipe could repeat. */
const INPUT_LABELS = new Set<string>(
  Object.values(STEPS).flatMap(({ level, label }) => (level === 'act' ? label.en : [])),
);

export type Reuse = (message: Pick<ItemOf<'prompt'>, 'text' | 'selection'>) => void;

function KeptItem({ item, onReuse }: { item: ChatItem; onReuse: Reuse }): JSX.Element {
  return useMemo(() => <Item item={item} onReuse={onReuse} />, [item]);
}

function Earlier({ start, onMore }: { start: number; onMore: () => void }): JSX.Element {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    const root = button.current?.closest('.transcript');
    const observer = new IntersectionObserver(([seen]) => seen?.isIntersecting && onMore(), {
      root,
      rootMargin: '200%',
    });
    if (button.current) observer.observe(button.current);
    return () => observer.disconnect();
  }, [start]);
  return (
    <button ref={button} class="link" onClick={onMore}>
      {t('showEarlier')}
    </button>
  );
}

function Unconfirmed({
  message,
  outbox,
  onReuse,
}: {
  message: Outgoing;
  outbox: Outbox;
  onReuse: Reuse;
}): JSX.Element {
  const { host, greeting } = useChat();
  const edit = (): void => {
    outbox.remove(message.id);
    onReuse(message);
  };
  return (
    <Bubble {...message}>
      {message.until > 0 && message.host === host ? (
        <small>{t(greeting ? 'sending' : 'waitingForHost')}</small>
      ) : (
        <div class="warning">
          <Detail summary={t('notSent')} text={outbox.problems.get(message.id)} />
          <button class="link" onClick={() => outbox.send({ ...message, host })}>
            {t('tryAgain')}
          </button>
          <button class="link" onClick={edit}>
            {t('reuse')}
          </button>
        </div>
      )}
    </Bubble>
  );
}

function ReceiptLink({ task, onOpen }: { task: TaskSummary; onOpen: () => void }): JSX.Element {
  return (
    <button class="link receipt-link" onClick={onOpen}>
      <ReceiptText />{' '}
      <span>
        {t('lastReceipt', wordCounts(task))}
        {task.hasTrouble && <span class="warning"> · {t('hasTrouble')}</span>}
      </span>
    </button>
  );
}

interface TranscriptProps {
  conversation: Conversation;
  outbox: Outbox;
  unconfirmed: Outgoing[];
  isRunning: boolean;
  onReuse: Reuse;
  onReceipt: (id: string) => void;
  onDraft: (id: string) => void;
}

export function Transcript({
  conversation,
  outbox,
  unconfirmed,
  isRunning,
  onReuse,
  onReceipt,
  onDraft,
}: TranscriptProps): JSX.Element {
  const items = [...conversation.items.values()];
  const { asking } = conversation.state;
  const { chat } = useChat();
  const tasks = useTopic('tasks')?.filter((task) => task.chat === chat) ?? [];
  const receipts = placeReceipts(items, tasks, isRunning);
  const [start, setStart] = useState(Math.max(0, items.length - FIRST_ITEMS));
  const scroller = useRef<HTMLDivElement>(null);
  const lastSent = unconfirmed.at(-1)?.id;
  useLayoutEffect(() => void (lastSent && scroller.current?.scrollTo({ top: 0 })), [lastSent]);
  const hasActed = items.some(
    (item) => item.kind === 'step' && item.parts.some(({ label }) => INPUT_LABELS.has(label.en)),
  );
  const last = items.findLast((item) => item.kind !== 'prompt' || item.state !== 'queued');
  const showsProgress =
    last?.kind === 'answer'
      ? last.isPartial
      : last?.kind === 'step' && /^(running|waits)/.test(last.state);
  return (
    <div ref={scroller} class="transcript" role="region" aria-label={t('messages')} tabIndex={0}>
      <div>
        {start > 0 && (
          <Earlier start={start} onMore={() => setStart(Math.max(0, start - MORE_ITEMS))} />
        )}
        <div role="log" aria-label={t('chat')}>
          {items
            .slice(start)
            .flatMap((item) => [
              <KeptItem key={item.id} item={item} onReuse={onReuse} />,
              ...(receipts.get(item.id) ?? []).map((task) => (
                <ReceiptLink key={task.id} task={task} onOpen={() => onReceipt(task.id)} />
              )),
            ])}
          {unconfirmed.map((message) => (
            <Unconfirmed key={message.id} message={message} outbox={outbox} onReuse={onReuse} />
          ))}
          {isRunning && asking && <Question key={asking.id} {...asking} />}
        </div>
        {!isRunning && hasActed && (
          <SaveRecipe name={conversation.state.title ?? ''} onDraft={onDraft} />
        )}
        {isRunning && !asking && !showsProgress && (
          <p class="step quiet">
            <LoaderCircle class="turning" /> {t('thinking')}
          </p>
        )}
      </div>
    </div>
  );
}
