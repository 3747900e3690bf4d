// What the model is told of the person's tab, just before their words.
import type { ChatArgs } from '../../../bridge/protocol/chat.ts';
import { BrowserError } from '../../../bridge/protocol/errors.ts';
import type { OperationArgs } from '../../../bridge/protocol/operations.ts';
import type { Observation } from '../../../bridge/protocol/results.ts';
import { untrustedText, wordObservation } from '../../actions/shared/observation-text.ts';
import type { AgentSession } from '../../engine/agent-session.ts';
import { limitsOf } from '../../engine/browser-channel.ts';
import type { Attached, Conversation, Prompt } from './host.ts';

/** A page that takes longer is left for the model to look at, so that the person is not kept waiting. */
const VIEW_TIMEOUT_MS = 8000;
/** About 4,000 tokens of English. The model can read on from a cursor. */
const CONTENT_CHARS = 16_000;

const NOT_SHARED =
  'The tab that the user is on could not be shared. If you need it, call target.request_tab.';
const SENSITIVE =
  'The user is on a site that they marked as sensitive, so their tab is not shared. If you need it, call target.request_tab.';

/** For each tab, the whole-page text that the model was last given. */
const given = new WeakMap<AgentSession, Map<string, { lines: string; text: string }>>();

async function firstViews(
  session: AgentSession,
  tab: string,
  { resultsInView }: Conversation,
): Promise<string[]> {
  const read = async (args: OperationArgs<'page.read'>): Promise<Observation> => {
    const heldStates = session.held.usable((text) => resultsInView.has(text));
    const { observation } = await session.call(
      'page.read',
      { ...args, tab },
      { ...limitsOf(VIEW_TIMEOUT_MS), heldStates },
    );
    session.noteRef(observation.highestRef ?? 0);
    session.shown.note({ observation });
    session.held.note(observation, wordObservation(observation));
    return observation;
  };
  const screen = await read({});
  const texts = [wordObservation(screen)];
  if (screen.dialog || (screen.mode !== 'nochange' && (screen.screen?.count ?? 1) <= 1)) {
    return texts;
  }

  // A summary needs more than the first screen.
  const content = await read({ sections: ['content'], maxChars: CONTENT_CHARS }).catch(
    () => undefined,
  );
  if (!content) return texts;
  const byTab = given.get(session) ?? new Map<string, { lines: string; text: string }>();
  const [last, lines] = [byTab.get(tab), content.lines.join('\n')];
  const isKnown = last
    ? last.lines === lines && resultsInView.has(last.text)
    : screen.mode === 'nochange';
  if (isKnown) return texts;
  const text = wordObservation(content);
  given.set(session, byTab.set(tab, { lines, text }));
  return [...texts, text];
}

async function pageContext(
  session: AgentSession,
  message: string,
  conversation: Conversation,
  isRunning: boolean,
): Promise<{ texts: string[]; attached: Attached }> {
  const { page, isSensitive } = await session
    .call('tab.accept', { message, isMidTurn: isRunning }, limitsOf(VIEW_TIMEOUT_MS))
    .catch(() => ({ page: undefined, isSensitive: false }));
  if (!page) {
    return { texts: [isSensitive ? SENSITIVE : NOT_SHARED], attached: { lacksPage: true } };
  }
  const { tab, title, url } = page;
  const intro = `The user is on ${tab}, and has shared it with their next message.`;
  // A view would wait for the running call, and come between two of the model's own.
  const views = isRunning
    ? ['See it with target.select.']
    : await firstViews(session, tab, conversation).catch((error: unknown) => [
        `It could not be read (${BrowserError.from(error).code}). Try target.select.`,
      ]);
  return { texts: [intro, ...views], attached: { page: { title, url } } };
}

export async function contextFor(
  { id, hasTab, selection }: ChatArgs<'send'>,
  sessionOf: () => AgentSession,
  conversation: Conversation,
  isRunning: boolean,
): Promise<Prompt['context']> {
  const page = hasTab ? await pageContext(sessionOf(), id, conversation, isRunning) : undefined;
  if (!selection) return page;
  const quoted = [
    'The user has selected this text, and asks about it:',
    ...untrustedText(selection.url, selection.text),
  ];
  return {
    texts: [...(page?.texts ?? []), quoted.join('\n')],
    attached: { ...page?.attached, selection },
  };
}
