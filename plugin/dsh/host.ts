// All that depends on a DSH version. Only types are imported, so the host's own copies are used.
import type { Context } from '@deepseek-ai/cordis';
import type {} from '@deepseek-ai/dsh-attachment';
import type {} from '@deepseek-ai/dsh-host-webserver';
import type { ImageBlock, Message } from '@deepseek-ai/dsh-llm';
import type {} from '@deepseek-ai/dsh-system-prompt';
import type { ToolDefinition, ToolRunContext } from '@deepseek-ai/dsh-tools';
import type {} from '@deepseek-ai/dsh-user-approval';
import type { ShowImages } from '../actions/action.ts';
import type { ScreenshotResult } from '../actions/screenshot.ts';
import type { Envelope } from '../runner/envelope.ts';
import type { AskHost } from '../runner/host-approval.ts';
import type { Invocation } from '../runner/runner.ts';
import { type Tool, wordToolResult } from '../tools/tools.ts';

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
  askHost: AskHost;
  showImages: ShowImages;
}

function resultTextsOf({ content }: Message): string[] {
  return content
    .flatMap((block) => (block.type === 'tool-result' ? block.content : []))
    .flatMap((block) => (block.type === 'text' ? [block.text] : []));
}

function resultsInView({ agent, parent }: ToolRunContext): Set<string> {
  const messages = parent || !agent ? [] : agent.session.deriveMessages();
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
  const { images = [] } = (envelope.ok ? envelope.result : {}) as Partial<ScreenshotResult>;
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
    },
    execute: (args, exec) =>
      tool.run(
        args,
        invocationOf({
          agentId: exec.agent?.id,
          workspace: exec.agent?.session.header.cwd,
          signal: exec.signal,
          resultsInView: resultsInView(exec),
          askHost: askerFor(ctx, exec),
          showImages: imageShowerFor(ctx, exec),
        }),
      ),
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

export function onAgentEnd(ctx: Context, listener: (agentId: string) => void): void {
  ctx.on('agent/disposed', ({ agent }) => listener(agent.id));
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
