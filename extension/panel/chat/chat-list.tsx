import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { t, wordTime } from '../parts/words.ts';
import { ask, type Reply } from './ask.ts';
import { useChat } from './conversation.ts';
import { type HostChoice, OtherHosts } from './hosts.tsx';
import { Detail } from './items.tsx';

export function ChatList({
  choice,
  onOpen,
}: {
  choice: HostChoice;
  onOpen: (chat: string) => void;
}): JSX.Element {
  const { host, chat: shown, greeting } = useChat();
  const [reply, setReply] = useState<Reply<'list'>>();
  useEffect(() => void ask(host, 'list', {}).then(setReply), [host, greeting]);
  const chats = reply?.result?.chats;
  return (
    <div class="view chat-list">
      {reply && !chats && <Detail summary={t('listFailed')} text={reply.problem} />}
      {chats?.length === 0 && <p class="quiet">{t('noChats')}</p>}
      <ul>
        {chats?.map(({ id, title, updatedAt, isRunning }) => (
          <li key={id}>
            <button class="plain" aria-current={id === shown} onClick={() => onOpen(id)}>
              <bdi>{title || t('untitledChat')}</bdi>
              <small class={isRunning ? 'good' : undefined}>
                {isRunning ? t('control_running') : wordTime(updatedAt)}
              </small>
            </button>
          </li>
        ))}
      </ul>
      {choice.linked && <OtherHosts {...choice} />}
    </div>
  );
}
