// Our tools, as DSH takes them. Only types are imported, so the host's own copies are used.
import type { Context } from '@deepseek-ai/cordis';
import type {} from '@deepseek-ai/dsh-attachment';
import type { ImageBlock } from '@deepseek-ai/dsh-llm';
import type { Session } from '@deepseek-ai/dsh-session';
import type {} from '@deepseek-ai/dsh-session-title';
import type { ToolDefinition, ToolRunContext } from '@deepseek-ai/dsh-tools';
import type {} from '@deepseek-ai/dsh-user-approval';
import type { AskHost, ShowImages } from '../../actions/shared/action.ts';
import { summariseCall, wordSummary } from '../../tools/call-summary.ts';
import { LABELS } from '../../tools/catalogue.ts';
import { asJson, type Envelope } from '../../tools/envelope.ts';
import { noteOfResult } from '../../tools/result-note.ts';
import { type Tool, wordStopped, wordToolResult } from '../../tools/tools.ts';
import type { Conversation } from '../chat/host.ts';
import { type CallRow, NOTE_KEY } from '../web-contract.ts';
import { highestRefOf, type HostSession } from './history.ts';
import { viewTextsOf } from './messages.ts';

/** One call, in no terms of DSH's. */
export interface HostCall extends Conversation {
  /** Absent when a program calls a tool with no agent. */
  agentId: string | undefined;
  callId: string;
  workspace: string | undefined;
  cwd: string | undefined;
  signal: AbortSignal;
  askHost: AskHost;
  showImages: ShowImages;
}

type RunTool = (args: unknown, call: HostCall) => Promise<{ envelope: Envelope; row: CallRow }>;
type Value = Envelope & { row?: CallRow };

/** From 0.2.1. A session's `header.cwd` is then only the project that it began in. */
interface WorkingDirectory {
  get(session: object): string;
}

/** Where the history cannot be read, no baseline counts as whole, and each view is a full one. */
export function conversationOf(
  ctx: Context,
  session: Session | undefined,
  isProgram = false,
): Conversation {
  // A program in Code Mode has no result before it.
  const messages = isProgram ? [] : session?.deriveMessages?.();
  return {
    resultsInView: new Set(messages?.flatMap(viewTextsOf)),
    highestRef: () => highestRefOf(session as HostSession | undefined),
    title: () => session && ctx.get('sessionTitle')?.get(session)?.title,
  };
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

function callOf(ctx: Context, exec: ToolRunContext): HostCall {
  const { agent, callId, signal } = exec;
  const session = agent?.session;
  return {
    agentId: agent?.id,
    callId,
    workspace: session?.header.cwd,
    cwd: session && (ctx.get('workingDirectory') as WorkingDirectory | undefined)?.get(session),
    signal,
    ...conversationOf(ctx, session, Boolean(exec.parent)),
    askHost: askerFor(ctx, exec),
    showImages: imageShowerFor(ctx, exec),
  };
}

export function registerTool(ctx: Context, tool: Tool, timeoutMs: number, run: RunTool): void {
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
        { type: 'text', text: wordToolResult(value as unknown as Value) },
        ...imageBlocksOf(value as unknown as Value),
      ],
      presentationMeta(_args, given) {
        const value = given as unknown as Value;
        return asJson({
          [NOTE_KEY]: { ...noteOfResult(value), row: value.row },
        }) as unknown as typeof given;
      },
    },
    presentCall: (args) => ({
      card: 'generic',
      kind: tool.readOnly ? 'read' : 'fetch',
      title: wordSummary(summariseCall(tool.action, args), (name) => LABELS[name]?.en),
    }),
    finalizeContent(exec, { isError }) {
      const text = stopped.get(exec);
      return isError && text ? [{ type: 'text', text }] : undefined;
    },
    async execute(args, exec) {
      const { envelope, row } = await run(args, callOf(ctx, exec));
      const text = exec.signal.aborted && wordStopped(envelope);
      if (text) stopped.set(exec, text);
      // A program in Code Mode gets the value itself, and has no use for the row.
      return exec.parent ? envelope : { ...envelope, row: asJson(row) };
    },
  } satisfies ToolDefinition);
}

export function isToolNameTaken(ctx: Context, name: string): boolean {
  try {
    return ctx.tools.get(name) !== undefined;
  } catch {
    // From 0.2.3 it throws while no tool is registered at the root.
    return false;
  }
}
