import { History, ShieldQuestion, SquarePen } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import type { SessionSummary } from '../../messages/panel.ts';
import { Detail } from '../parts/detail.tsx';
import { IconButton } from '../parts/icon-button.tsx';
import { t } from '../parts/words.ts';
import { onChatEvent, send, useChanges } from '../parts/worker-port.ts';
import { command } from './ask.ts';
import { ChatList } from './chat-list.tsx';
import { Composer } from './composer.tsx';
import { ChatContext, Conversation } from './conversation.ts';
import { useDraft, usePageQuote } from './draft.ts';
import { type HostChoice, HostNotice } from './hosts.tsx';
import { Outbox } from './outbox.ts';
import { PageChip, usePageOffer } from './page-chip.tsx';
import { type Reuse, Transcript } from './transcript.tsx';

const SUGGESTIONS = ['suggestSummary', 'suggestTable', 'suggestForm', 'suggestCompare'] as const;

function Suggestions({ onPick }: { onPick: Reuse }): JSX.Element {
  return (
    <div class="view suggestions">
      <h3>{t('emptyChat')}</h3>
      <p class="quiet">{t('explainEmptyChat')}</p>
      {SUGGESTIONS.map((word) => (
        <button key={word} onClick={() => onPick({ text: t(word) })}>
          {t(word)}
        </button>
      ))}
    </div>
  );
}

/** A pause by a click in the page shows among the cards, and a new message ends a Stop. */
function Hold({ name: session, control, isInterrupted }: SessionSummary): JSX.Element | null {
  if (isInterrupted || control === 'running' || control === 'stopped') return null;
  return (
    <div class="row hold">
      <span class="grow caution">{t(`control_${control}`)}</span>
      <button onClick={() => send({ type: 'setControl', session, control: 'running' })}>
        {t('resume')}
      </button>
    </div>
  );
}

function useConversation(host: string, chat: string, greeting: string | undefined): Conversation {
  const conversation = useMemo(() => new Conversation(host, chat), [host, chat]);
  useChanges(conversation.changes);
  useLayoutEffect(() => onChatEvent((...event) => conversation.receive(...event)), [conversation]);
  useLayoutEffect(() => void (greeting && conversation.load()), [conversation, greeting]);
  return conversation;
}

/** A message that another view has written, for the person to send in a new chat. */
export type ChatRequest = Parameters<Reuse>[0];

interface ChatProps {
  choice: HostChoice;
  sessions: SessionSummary[];
  hasCards: boolean;
  isShown: boolean;
  onShow: () => void;
  onReceipt: (id: string) => void;
  onDraft: (id: string) => void;
  request: ChatRequest | undefined;
}

export function Chat({
  choice,
  sessions,
  hasCards,
  isShown,
  onShow,
  onReceipt,
  onDraft,
  request,
}: ChatProps): JSX.Element {
  const { draft, latest, edit } = useDraft();
  const [{ chat }, host, greeting] = [draft, choice.id ?? '', choice.linked?.greeting];
  const context = useMemo(() => ({ host, chat, greeting }), [host, chat, greeting]);
  const conversation = useConversation(host, chat, greeting);
  const outbox = useMemo(() => new Outbox(), []);
  useChanges(outbox.changes);
  const [isListing, setListing] = useState(false);
  const field = useRef<HTMLTextAreaElement>(null);
  const [focusings, setFocusings] = useState(0);
  const focusField = (): void => setFocusings((count) => count + 1);
  useLayoutEffect(() => void (isShown && field.current?.focus()), [focusings]);
  useLayoutEffect(() => void (document.activeElement === document.body && focusField()), [host]);

  const own = sessions.filter((session) => session.chat === chat);
  const outgoing = outbox.all.filter((message) => message.chat === chat);
  const unconfirmed = outgoing.filter(({ id }) => !conversation.items.has(id));
  const isRunning = conversation.state.isRunning && greeting !== undefined;
  // While the agent works, the person may have gone on to a page that has nothing to do with it.
  // That holds for a message that they began then, or a turn's end could add the page just before their Enter.
  const isMidTask = useRef(false);
  isMidTask.current = isRunning || (isMidTask.current && draft.text !== '');
  const offer = usePageOffer(
    sessions,
    chat,
    !draft.withoutPage && !isMidTask.current,
    outgoing.length > 0,
  );
  const setPage = (isOn: boolean): void => {
    for (const message of outgoing) {
      if (!isOn && message.page?.tabId === offer.tab?.id) outbox.leavePageOut(message);
    }
    edit({ withoutPage: !isOn });
    offer.setOn(isOn);
  };
  const isEmpty = conversation.items.size + unconfirmed.length === 0;
  // One that was given up on may have arrived after all.
  const arrived = outgoing.find(({ id, until }) => until === 0 && conversation.items.has(id));
  useEffect(() => arrived && outbox.remove(arrived.id), [arrived?.id]);

  const reuse: Reuse = ({ text, selection = latest().selection }) => {
    edit({ text: [latest().text, text].filter(Boolean).join('\n'), selection });
    focusField();
  };
  usePageQuote(({ text, url }) => {
    if (text) edit({ selection: { text, url } });
    else setPage(true);
    setListing(false);
    onShow();
    focusField();
  });
  const open = (next: string): void => {
    edit({ chat: next, withoutPage: false });
    setListing(false);
    focusField();
  };
  useEffect(() => {
    if (!request) return;
    open(crypto.randomUUID());
    edit({ withoutPage: true });
    reuse(request);
    onShow();
  }, [request]);
  const submit = (): void => {
    const { text, selection } = latest();
    const { tab, obstacle, isOn } = offer;
    if (!text.trim()) return;
    const page =
      tab && !obstacle && isOn ? { tabId: tab.id, url: tab.url, title: tab.title } : undefined;
    outbox.send({
      id: crypto.randomUUID(),
      at: Date.now(),
      host,
      chat,
      text: text.trim(),
      selection,
      page,
    });
    edit({ text: '', selection: undefined });
    setListing(false);
  };
  const stop = (): void => {
    for (const message of outgoing) outbox.hold(message);
    if (greeting) command(host, 'stop', { chat });
  };

  const body = (): JSX.Element => {
    if (isListing) return <ChatList choice={choice} unsent={outbox.all} onOpen={open} />;
    if (conversation.problem !== undefined && isEmpty) {
      return (
        <div class="view warning">
          <Detail summary={t('historyFailed')} text={conversation.problem} />
        </div>
      );
    }
    if (isEmpty) {
      return conversation.isLoaded ? <Suggestions onPick={reuse} /> : <div class="view" />;
    }
    return (
      <Transcript
        key={`${chat} ${conversation.isLoaded}`}
        {...{ conversation, outbox, unconfirmed, isRunning, onReceipt, onDraft }}
        onReuse={reuse}
      />
    );
  };
  if (choice.id === undefined) return <HostNotice {...choice} />;
  return (
    <ChatContext.Provider value={context}>
      <div class="chat-head row">
        <h2 class="grow">
          {isListing
            ? t('earlierChats')
            : conversation.state.title || t(isEmpty ? 'newChat' : 'untitledChat')}
        </h2>
        <IconButton
          icon={History}
          label={t('earlierChats')}
          aria-expanded={isListing}
          onClick={() => setListing(!isListing)}
        />
        <IconButton
          icon={SquarePen}
          label={t('newChat')}
          onClick={() => open(crypto.randomUUID())}
        />
      </div>
      <HostNotice {...choice} />
      {body()}
      {own.map((session) => (
        <Hold key={session.name} {...session} />
      ))}
      {hasCards && (
        <button class="link to-cards" onClick={() => document.getElementById('waiting')?.focus()}>
          <ShieldQuestion /> {t('toCards')}
        </button>
      )}
      <Composer
        {...draft}
        field={field}
        selection={draft.selection}
        isRunning={isRunning || unconfirmed.some((each) => each.until > 0 && each.host === host)}
        onEdit={edit}
        onSend={submit}
        onStop={stop}
      >
        <PageChip {...offer} setOn={setPage} />
      </Composer>
    </ChatContext.Provider>
  );
}
