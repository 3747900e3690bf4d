// The part of a chat's host that is the same in every known version.
import { randomUUID } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from '@deepseek-ai/cordis';
import type { Agent } from '@deepseek-ai/dsh-agent';
import type {} from '@deepseek-ai/dsh-agent-default-model';
import type { CredentialRef } from '@deepseek-ai/dsh-credentials';
import type { UserMessage } from '@deepseek-ai/dsh-llm';
import type { SessionId } from '@deepseek-ai/dsh-session';
import type { WorkspaceId } from '@deepseek-ai/dsh-workspace';
import { stateDirectory } from '../../../bridge/state-directory.ts';
import type { ChatHost, HostListener, Prompt } from '../chat/host.ts';
import { panelChatOf } from '../chat/ids.ts';
import { entriesOf } from './chat-log.ts';
import { PRESET_ID, providePreset } from './chat-tools.ts';
import { CONTEXT_KIND } from './messages.ts';
import { conversationOf } from './tools.ts';

export interface NewSession {
  sessionId: SessionId;
  agentPreset: string;
  workspaceId?: WorkspaceId;
  cwd?: string;
}

export interface PromptRequest {
  sessionId: SessionId;
  mode: 'queue' | 'steer';
  content: { type: 'text'; text: string }[];
  clientTimeZone?: string;
}

export interface ListedSession {
  sessionId: string;
  updatedAt: number;
  running: boolean;
  blank: boolean;
  projections?: { values: { title?: unknown } };
}

/** What differs between hosts. */
export interface Gateway extends Pick<ChatHost, 'history' | 'openPath'> {
  list(): Promise<readonly ListedSession[]>;
  /** It wakes a session that there is already. */
  create(session: NewSession): Promise<void>;
  prompt(id: string, request: PromptRequest): Promise<void>;
}

/** An empty folder, under whose name DSH's page lists the chats. */
async function placeOfChats(ctx: Context): Promise<Pick<NewSession, 'workspaceId' | 'cwd'>> {
  const cwd = join(stateDirectory(), 'chats');
  await mkdir(cwd, { recursive: true, mode: 0o700 });
  const workspaces = ctx.get('workspaceRegistry');
  if (!workspaces) return { cwd };
  const workspace =
    (await workspaces.resolveByPath(cwd)) ?? (await workspaces.create(cwd, 'Chrome'));
  return { workspaceId: workspace.id };
}

function contextMessage(
  prompt: string,
  { texts, attached }: NonNullable<Prompt['context']>,
): UserMessage {
  const summary = attached.page?.title || "The user's tab";
  const source = { kind: CONTEXT_KIND, form: 'notice', summary, attached: { ...attached, prompt } };
  // A provider joins the blocks with nothing between them.
  const content = texts.map((text) => ({ type: 'text', text: `${text}\n` }));
  return { id: randomUUID(), role: 'user', source, content } as unknown as UserMessage;
}

async function hasKey(ctx: Context): Promise<boolean> {
  const { provider } = ctx.get('agentDefaultModel')?.currentSelection() ?? {};
  const { settingsNs, settingsPath = [] } =
    ctx
      .get('llm')
      ?.listConfigurableProviders()
      .find((each) => each.provider === provider) ?? {};
  const section = ctx
    .get('settings')
    ?.describe()
    .find(({ ns }) => ns === settingsNs)?.value;
  const fieldOf = (value: unknown, key: string): unknown =>
    (value as Record<string, unknown> | undefined)?.[key];
  const name = [...settingsPath, 'apiKeyEnv'].reduce(fieldOf, section);
  const key =
    typeof name === 'string' && (await ctx.get('credentials')?.describe(name as CredentialRef));
  return !key || key.configured;
}

export function chatHostOver(ctx: Context, gateway: Gateway, listener: HostListener): ChatHost {
  const ensurePreset = providePreset(ctx);
  const agentOf = (session: string): Agent | undefined =>
    ctx.get('agents')?.get(session as SessionId);
  const isRunning = (session: string): boolean => agentOf(session)?.status === 'running';
  // DSH keeps the prompts that a failed turn or a crash has left, and would run them before the next one.
  const dropLeftPrompts = (session: string): void => {
    if (!isRunning(session)) agentOf(session)?.cancel({ kind: 'user' });
  };
  ctx.on('session/event', ({ id }, event) => {
    if (!panelChatOf(id)) return;
    for (const entry of entriesOf(event)) listener.onEntry(id, entry);
    if (event.type === 'turn/end' && event.data.reason.kind === 'error') {
      void agentOf(id)
        ?.whenIdle()
        .then(() => dropLeftPrompts(id));
    }
  });
  return {
    isRunning,
    history: gateway.history,
    openPath: gateway.openPath,
    hasKey: () => hasKey(ctx).catch(() => true),

    async list() {
      const archived = new Set<string>(ctx.get('workspaceRegistry')?.archivedSessionIds);
      return (await gateway.list())
        .filter(({ sessionId, blank }) => !blank && !archived.has(sessionId))
        .map(
          ({
            sessionId: id,
            updatedAt,
            running,
            projections: { values: { title } = {} } = {},
          }) => ({
            id,
            updatedAt,
            isRunning: running,
            title: typeof title === 'string' ? title : undefined,
          }),
        );
    },

    async open(session) {
      if (!agentOf(session)) {
        await ensurePreset();
        await gateway.create({
          sessionId: session as SessionId,
          agentPreset: PRESET_ID,
          ...(await placeOfChats(ctx)),
        });
        dropLeftPrompts(session);
      }
      return conversationOf(ctx, agentOf(session)?.session);
    },

    async prompt(session, { id, text, timeZone, context }) {
      const agent = agentOf(session);
      if (!agent) throw new Error('DSH has closed this chat.');
      const before = context && contextMessage(id, context);
      if (before) agent.inject(before);
      try {
        await gateway.prompt(id, {
          sessionId: agent.id,
          mode: isRunning(session) ? 'steer' : 'queue',
          content: [{ type: 'text', text }],
          // DSH refuses a zone that Chrome may report, such as "Etc/Unknown" or "+08:00".
          ...(timeZone &&
            Intl.supportedValuesOf('timeZone').includes(timeZone) && { clientTimeZone: timeZone }),
        });
      } catch (error) {
        if (before) agent.inbox.remove(before.id);
        throw error;
      }
      await ctx.get('sessions')?.flush(agent.session);
    },

    // The gateway's own cancel keeps a waiting prompt, which would then run before the next one.
    stop: (session) => agentOf(session)?.cancel({ kind: 'user' }),
  };
}
