import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Detail } from '../parts/detail.tsx';
import { t, wordTime } from '../parts/words.ts';
import { ask, type Reply } from './ask.ts';
import { useChat } from './conversation.ts';
import { type HostChoice, OtherHosts } from './hosts.tsx';
import type { Outgoing } from './outbox.ts';

export function ChatList({
  choice,
  unsent,
  onOpen,
}: {
  choice: HostChoice;
  unsent: Outgoing[];
  onOpen: (chat: string) => void;
}): JSX.Element {
  const { host, chat: shown, greeting } = useChat();
  const [reply, setReply] = useState<Reply<'list'>>();
  useEffect(() => void ask(host, 'list', {}).then(setReply), [host, greeting]);
  const known = reply?.result?.chats;
  // A chat whose first message has not gone is not known to its host.
  const unknown = unsent
    .filter(({ chat }, index) => unsent.findIndex((each) => each.chat === chat) === index)
    .filter(({ chat }) => reply && !known?.some(({ id }) => id === chat))
    .map(({ chat: id, text: title, at: updatedAt }) => ({
      id,
      title,
      updatedAt,
      isRunning: false,
    }));
  const chats = [...unknown, ...(known ?? [])];
  return (
    <div class="view chat-list">
      {reply && !known && <Detail summary={t('listFailed')} text={reply.problem} />}
      {known && chats.length === 0 && <p class="quiet">{t('noChats')}</p>}
      <ul>
        {chats.map(({ id, title, updatedAt, isRunning }) => (
          <li key={id}>
            <button class="plain" aria-current={id === shown} onClick={() => onOpen(id)}>
              <bdi>{title || t('untitledChat')}</bdi>
              <small class={isRunning ? 'good' : undefined}>
                {isRunning ? t('control_running') : wordTime(updatedAt)}
              </small>
              {unsent.some(({ chat }) => chat === id) && (
                <small class="warning">{t('hasUnsent')}</small>
              )}
            </button>
          </li>
        ))}
      </ul>
      {choice.linked && <OtherHosts {...choice} />}
    </div>
  );
}
