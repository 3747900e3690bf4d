import type { JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import type { Topics } from '../../messages/panel.ts';
import { Cards } from '../cards/cards.tsx';
import { Chat, type ChatRequest } from '../chat/chat.tsx';
import { useChatHost } from '../chat/hosts.tsx';
import { TabsContext, useBrowserTabs } from '../parts/browser-tabs.ts';
import { t } from '../parts/words.ts';
import { type Problem, send, useTopic, watchProblems } from '../parts/worker-port.ts';
import { ChatOpener } from '../recipes/failure.tsx';
import { type Place, Recipes } from '../recipes/recipes.tsx';
import { Settings } from '../settings/settings.tsx';
import { Sites } from '../sites/sites.tsx';
import { Tasks } from '../tasks/tasks.tsx';
import { Navigation, type View } from './navigation.tsx';
import { Notices } from './notices.tsx';
import { Status } from './status.tsx';

const VIEWS: View[] = ['chat', 'tasks', 'recipes', 'sites', 'settings'];
/** A launched browser has no chat, and nobody to approve a recipe. */
const LAUNCHED_VIEWS: View[] = ['tasks', 'sites', 'settings'];

type PageProps = Pick<
  Topics,
  'status' | 'access' | 'cards' | 'sessions' | 'chatHosts' | 'recording'
>;

function Page({
  status,
  access,
  cards,
  sessions: { sessions, offeredTab },
  chatHosts,
  recording,
}: PageProps): JSX.Element {
  const tabs = useBrowserTabs(sessions, access);
  const choice = useChatHost(chatHosts);
  const [problem, setProblem] = useState<Problem>();
  useEffect(() => watchProblems(setProblem), []);
  const [chosen, setChosen] = useState<View | undefined>(recording ? 'recipes' : undefined);
  const [receipt, setReceipt] = useState<{ id: string }>();
  const views = access.launched ? LAUNCHED_VIEWS : VIEWS;
  // Whoever has never had a chat here uses another agent, and comes for the tasks.
  const shown = chosen ?? (choice.id !== undefined && !access.launched ? 'chat' : 'tasks');
  // A view keeps what was typed and opened in it. The chat also delivers its messages out of sight.
  const visited = useRef(new Set<View>(['chat'])).current.add(shown);
  const showReceipt = (id: string): void => {
    setReceipt({ id });
    setChosen('tasks');
  };
  const [place, setPlace] = useState<Place>();
  const showInRecipes = (wanted: Place): void => {
    setPlace(wanted);
    setChosen('recipes');
  };
  const wantedRun = useTopic('wantedRun');
  useEffect(() => {
    if (!wantedRun) return;
    showInRecipes({ run: wantedRun });
    send({ type: 'dropWantedRun' });
  }, [wantedRun]);
  const [chatRequest, setChatRequest] = useState<ChatRequest>();
  const isFirstRun = status.isNew && [cards, access.rules, sessions].flat().length === 0;

  const content: Record<View, () => JSX.Element> = {
    chat: () => (
      <Chat
        choice={choice}
        sessions={sessions}
        hasCards={cards.length > 0}
        isShown={shown === 'chat'}
        onShow={() => setChosen('chat')}
        onReceipt={showReceipt}
        onDraft={(draft) => showInRecipes({ draft })}
        request={chatRequest}
      />
    ),
    tasks: () => <Tasks {...{ sessions, offeredTab, isFirstRun }} wanted={receipt} />,
    recipes: () => (
      <ChatOpener.Provider value={setChatRequest}>
        <Recipes wanted={place} />
      </ChatOpener.Provider>
    ),
    sites: () => <Sites {...access} sessions={sessions} />,
    settings: () => <Settings {...status} {...access} />,
  };
  return (
    <main>
      <h1 class="unseen">{t('name')}</h1>
      <Navigation
        views={views}
        shown={shown}
        busy={{
          tasks: sessions.some(({ isAtWork, control }) => isAtWork || control !== 'running'),
          recipes: recording !== null,
        }}
        onShow={setChosen}
      />
      <TabsContext.Provider value={tabs}>
        <Cards cards={cards} sessions={sessions} />
        <Notices {...status} damaged={access.damaged} problem={problem} />
        {views.map((view) => (
          <div
            key={view}
            id={`view-${view}`}
            role="tabpanel"
            tabIndex={0}
            aria-labelledby={`tab-${view}`}
            hidden={view !== shown}
          >
            {visited.has(view) && content[view]()}
          </div>
        ))}
      </TabsContext.Provider>
      <Status {...status} mode={access.mode} isIdleExplained={shown === 'chat'} />
    </main>
  );
}

/** Nothing shows until all that decides the first view has arrived. */
export function Panel(): JSX.Element | null {
  const status = useTopic('status');
  const access = useTopic('access');
  const cards = useTopic('cards');
  const sessions = useTopic('sessions');
  const chatHosts = useTopic('chatHosts');
  const recording = useTopic('recording');
  if (!status || !access || !cards || !sessions || !chatHosts || recording === undefined) {
    return null;
  }
  return <Page {...{ status, access, cards, sessions, chatHosts, recording }} />;
}
