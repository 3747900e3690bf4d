// What is the same in every DSH so far. Only types are imported, so the host's own copies are used.
import type { Context } from '@deepseek-ai/cordis';
import type {} from '@deepseek-ai/dsh-attachment';
import type {} from '@deepseek-ai/dsh-host-webserver';
import type { ImageBlock, Message } from '@deepseek-ai/dsh-llm';
import type {} from '@deepseek-ai/dsh-system-prompt';
import type { ToolDefinition, ToolRunContext } from '@deepseek-ai/dsh-tools';
import type {} from '@deepseek-ai/dsh-user-approval';
import type { AskHost, ShowImages } from '../../actions/shared/action.ts';
import { noteOfResult, titleOfCall } from '../../tools/call-titles.ts';
import { asJson, type Envelope } from '../../tools/envelope.ts';
import type { Invocation } from '../../tools/runner.ts';
import { type Tool, wordStopped, wordToolResult } from '../../tools/tools.ts';
import { highestRefOf, type HostSession } from './history.ts';
import { NOTE_KEY, noteIn, noticeOf, resultBlocksOf } from './messages.ts';

/** Among the host's own sections on tools. */
const PROMPT_ORDER = 150;

export type HostContext = Context;

/** One call, in no terms of DSH's. */
export interface HostCall {
  /** Absent when a program calls a tool with no agent. */
  agentId: string | undefined;
  workspace: string | undefined;
  signal: AbortSignal;
  /** The tool results that the model has before it. None for a call from Code Mode. */
  resultsInView: Set<string>;
  /** The highest ref in the conversation so far. */
  highestRef(): number;
  askHost: AskHost;
  showImages: ShowImages;
}

function resultTextsOf(message: Message): string[] {
  return resultBlocksOf(message).flatMap((block) => (block.type === 'text' ? [block.text] : []));
}

/** Where the history cannot be read, no baseline counts as whole, and each view is a full one. */
function resultsInView({ agent, parent }: ToolRunContext): Set<string> {
  const messages = parent ? [] : (agent?.session.deriveMessages?.() ?? []);
  return new Set(messages.flatMap(resultTextsOf));
}

function askerFor(ctx: Context, { agent, name, callId, signal }: ToolRunContext): AskHost {
  return async (reason, withdrawn) => {
    const approval = ctx.get('approval');
    if (!approval || !agent) return 'unavailable';
    // Under this policy DSH answers "rejected" without asking anyone.
    const policy = approval.overrideOf(agent.session) ?? approval.config.policy;
    if (policy === 'never') return 'unavailable';
    const either = withdrawn ? AbortSignal.any([signal, withdrawn]) : signal;
    return approval.request({ agent, toolName: name, callId, reason, signal: either });
  };
}

/** One image block fails the whole turn of a text-only model, so any doubt means no image. */
function imageShowerFor(ctx: Context, { agent, parent, signal }: ToolRunContext): ShowImages {
  return async (images) => {
    const [llm, attachments] = [ctx.get('llm'), ctx.get('attachments')];
    const config = agent?.session.requestHeader()?.config;
    if (parent || !llm || !attachments || !config) return undefined;
    try {
      const model = await llm.resolveModelInfo(config.provider, config.model, signal);
      if (!model.inputModalities?.includes('image')) return undefined;
      const saved = await attachments.saveImages(
        images.map(({ data, mediaType }) => ({ data: Buffer.from(data, 'base64'), mediaType })),
      );
      return saved.map((attachment) => ({ attachment }));
    } catch {
      return undefined;
    }
  };
}

function imageBlocksOf(envelope: Envelope): ImageBlock[] {
  const { images = [] } = (envelope.ok ? envelope.result : {}) as {
    images?: { attachment?: unknown }[];
  };
  return images.flatMap(({ attachment }) =>
    attachment ? [{ type: 'image', attachment } as ImageBlock] : [],
  );
}

export function registerTool(
  ctx: Context,
  tool: Tool,
  timeoutMs: number,
  invocationOf: (call: HostCall) => Invocation,
): void {
  // DSH puts "tool call aborted" in the place of whatever a stopped call returns.
  const stopped = new WeakMap<object, string>();
  ctx.tools.register({
    name: tool.name,
    description: tool.description,
    parameters: tool.parameters,
    timeoutMs,
    output: {
      schema: {},
      render: (_args, value) => [
        { type: 'text', text: wordToolResult(value as unknown as Envelope) },
        ...imageBlocksOf(value as unknown as Envelope),
      ],
      presentationMeta: (_args, value) =>
        asJson({ [NOTE_KEY]: noteOfResult(value as unknown as Envelope) }),
    },
    presentCall: (args) => ({
      card: 'generic',
      kind: tool.readOnly ? 'read' : 'fetch',
      title: titleOfCall(tool.verb, args),
    }),
    presentResult: (_args, { meta, content: [first] }) => ({
      card: 'generic',
      title: noteIn(meta)?.title ?? (first?.type === 'text' ? first.text.split('\n')[0] : ''),
    }),
    finalizeContent(exec, { isError }) {
      const text = stopped.get(exec);
      return isError && text ? [{ type: 'text', text }] : undefined;
    },
    async execute(args, exec) {
      const envelope = await tool.run(
        args,
        invocationOf({
          agentId: exec.agent?.id,
          workspace: exec.agent?.session.header.cwd,
          signal: exec.signal,
          resultsInView: resultsInView(exec),
          highestRef: () => highestRefOf(exec.agent?.session as HostSession | undefined),
          askHost: askerFor(ctx, exec),
          showImages: imageShowerFor(ctx, exec),
        }),
      );
      const text = exec.signal.aborted && wordStopped(envelope);
      if (text) stopped.set(exec, text);
      return envelope;
    },
  } satisfies ToolDefinition);
}

export function isToolNameTaken(ctx: Context, name: string): boolean {
  return ctx.tools.get(name) !== undefined;
}

export function addGuidance(ctx: Context, text: string): void {
  ctx.inject(['systemPrompt'], (scope) => {
    scope.systemPrompt.section({ name: 'chrome-agent', order: PROMPT_ORDER, text });
  });
}

/**
 * Runs once the other plugins have loaded, or an agent needs its tools. Whoever registers a name
 * second throws and stops the host, so ours must come last, when a clash can be seen and avoided.
 */
export function afterOtherPlugins(ctx: Context, task: () => void): void {
  let isDue = true;
  const run = (): void => {
    if (!isDue) return;
    isDue = false;
    task();
  };
  ctx.effect(() => () => (isDue = false));
  ctx.on('agent/created', run);
  const loader = ctx.get('loader') as { await(): Promise<unknown> } | undefined;
  if (loader) loader.await().then(run, run);
  else run();
}

/** False when another plugin has the name. */
export function provideService(ctx: Context, name: string, service: object): boolean {
  if (ctx.get(name) !== undefined) return false;
  ctx.provide(name, service);
  return true;
}

export function onAgentEnd(ctx: Context, listener: (agentId: string) => void): void {
  ctx.on('agent/disposed', ({ agent }) => listener(agent.id));
}

/** `reminderFor` returns what the agent still has to do, or undefined to let its turn end. */
export function onTurnEnd(
  ctx: Context,
  listener: {
    reminderFor(agentId: string): string | undefined;
    onEnded(agentId: string, wasStopped: boolean): void;
  },
): void {
  ctx.on('agent/turn-stopping', ({ agent }) => {
    const text = listener.reminderFor(agent.id);
    if (text) agent.steer(noticeOf(text));
  });
  ctx.on('session/event', (session, event) => {
    if (event.type === 'turn/end') {
      listener.onEnded(session.id, event.data.reason.kind === 'aborted');
    }
  });
}

/** Calls back with the origins of DSH's web UI, in a profile that has one. */
export function onWebOrigins(
  ctx: Context,
  originsOf: (port: number, isOnEveryAddress: boolean) => void,
): void {
  ctx.inject(['webServer'], ({ webServer }) =>
    originsOf(webServer.port, webServer.host === '0.0.0.0'),
  );
}

export function watchToolCalls(
  ctx: Context,
  watcher: { onCall(tool: string, args: string): void; onResult(text: string): void },
): void {
  ctx.on('session/event', (_session, event) => {
    if (event.type === 'tool/call') watcher.onCall(event.data.name, event.data.arguments);
    if (event.type === 'tool/result') {
      watcher.onResult(resultTextsOf(event.data.message).join('\n'));
    }
  });
}

/** Our row of the host's patch files, as they leave it. */
export function ownRow(ctx: Context): object {
  return (ctx.fiber as { entry?: { options: object } }).entry?.options ?? {};
}
