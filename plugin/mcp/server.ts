import { randomUUID } from 'node:crypto';
import { type CallToolResult, Server, type Tool as McpTool } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { PACKAGE } from '../../bridge/package-info.ts';
import type { Identity } from '../engine/browser-channel.ts';
import type { Engine } from '../engine/engine.ts';
import { guidanceFor } from '../tools/guidance.ts';
import { type Tool, toolsFor, wordForSession } from '../tools/tools.ts';

function listed({ name, description, parameters, readOnly }: Tool): McpTool {
  const inputSchema = parameters as McpTool['inputSchema'];
  return {
    name,
    description,
    inputSchema,
    ...(readOnly && { annotations: { readOnlyHint: true } }),
  };
}

function textResult(text: string, ok: boolean): CallToolResult {
  return { content: [{ type: 'text', text }], ...(!ok && { isError: true }) };
}

/** Serves the tools over stdio as one session, until the client leaves or `stop` aborts. */
export async function serveMcp(
  engine: Engine,
  stop: AbortSignal,
  sessionName?: string,
): Promise<void> {
  const { config, prompts } = engine.settings;
  const tools = toolsFor(config, prompts);
  const server = new Server(
    { name: PACKAGE.name, version: PACKAGE.version },
    { capabilities: { tools: {} }, instructions: guidanceFor(config, prompts) },
  );
  const id = randomUUID();
  const identity = (): Identity => {
    const client = server.getClientVersion()?.name.slice(0, 24) ?? '';
    return {
      name: `mcp:${sessionName ?? id}`,
      label: ['MCP', client, id.slice(0, 4)].filter(Boolean).join(' '),
    };
  };

  server.setRequestHandler('tools/list', () => ({ tools: tools.map(listed) }));
  server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
    const tool = tools.find(({ name }) => name === params.name);
    if (!tool) {
      const names = tools.map(({ name }) => name).join(', ');
      const problem = `There is no tool ${JSON.stringify(params.name.slice(0, 80))}.`;
      return textResult(`UNKNOWN_ACTION: ${problem}\nNext: Call one of ${names}.`, false);
    }
    const images: CallToolResult['content'] = [];
    const session = engine.session(identity());
    const envelope = await tool.run(params.arguments, {
      session,
      signal: mcpReq.signal,
      onProgress(progress, total) {
        const progressToken = params._meta?.progressToken;
        if (progressToken === undefined) return;
        mcpReq
          .notify({ method: 'notifications/progress', params: { progressToken, progress, total } })
          .catch(() => undefined);
      },
      showImages(shown) {
        for (const { data, mediaType } of shown) {
          images.push({ type: 'image', data, mimeType: mediaType });
        }
        return Promise.resolve(shown.map(() => ({})));
      },
    });
    const result = textResult(
      wordForSession(envelope, session, mcpReq.signal.aborted),
      envelope.ok,
    );
    return { ...result, content: [...result.content, ...images] };
  });

  await server.connect(new StdioServerTransport());
  await new Promise<void>((resolve) => {
    server.onclose = resolve;
    process.stdin.once('end', resolve);
    stop.addEventListener('abort', () => resolve());
  });
  await server.close();
}
