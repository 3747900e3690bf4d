// What the peers' drivers share.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { PACKAGE_ROOT } from '../../../bridge/package-info.ts';
import { tempFolder } from '../../support/scope.ts';

export const PEERS = join(PACKAGE_ROOT, '.cache', 'peers', 'node_modules');
export const NO_CALLS_HOME = {
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
  CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY: '1',
  AGENT_BROWSER_NO_VERSION_CHECK: '1',
};

/** Finds a control's ref on the line that names it. A dropdown may have only its text to go by. */
export const refFinder = (pattern) => (view, role, name) => {
  const lines = view.split('\n');
  const hasText = (line) => line.endsWith(`: ${name}`) || line.endsWith(`value="${name}"`);
  const line =
    lines.find((each) => each.includes(`${role} "${name}"`)) ??
    (role === 'combobox' ? lines.find(hasText) : undefined);
  return pattern.exec(line ?? '')?.[1];
};

/** Starts an MCP server, and returns a function that calls its tools. */
export async function connect(scope, script, args) {
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [join(PEERS, script), ...args],
      cwd: await tempFolder(scope),
      env: { ...process.env, ...NO_CALLS_HOME },
      stderr: 'ignore',
    }),
  );
  scope.defer(() => client.close());
  return async (name, toolArgs = {}) => {
    const result = await client.callTool({ name, arguments: toolArgs }, { timeout: 300_000 });
    const text = result.content.map((block) => block.text).join('\n');
    if (result.isError) throw new Error(text);
    return text;
  };
}
