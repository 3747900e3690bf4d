// Each tool behind one interface, in its leanest mode that still shows the page's text.
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { PACKAGE_ROOT } from '../../bridge/package-info.ts';
import { refIn } from '../support/agent.ts';
import { OwnChrome } from '../support/chrome.ts';
import { chromeWithAgent } from '../support/own-chrome-setup.ts';
import { mustRun } from '../support/processes.ts';
import { tempFolder } from '../support/scope.ts';

const PEERS = join(PACKAGE_ROOT, '.cache', 'peers', 'node_modules');
const NO_CALLS_HOME = {
  CHROME_DEVTOOLS_MCP_NO_UPDATE_CHECKS: '1',
  CHROME_DEVTOOLS_MCP_NO_USAGE_STATISTICS: '1',
  CHROME_DEVTOOLS_MCP_NO_CONFIG_DISCOVERY: '1',
  AGENT_BROWSER_NO_VERSION_CHECK: '1',
};

/** Finds a control's ref on the line of a peer's view that names it. */
const refFinder = (pattern) => (view, role, name) => {
  const line = view.split('\n').find((each) => each.includes(`${role} "${name}"`));
  if (!line) throw new Error(`No ${role} "${name}" is in this view:\n${view.slice(0, 2000)}`);
  return pattern.exec(line)[1];
};

async function connect(scope, script, args) {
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

/** As shipped: the person's Chrome, `standard` mode, and a background tab. */
export async function ours(scope, sites, url) {
  const { agent, chrome } = await chromeWithAgent(scope, sites);
  await chrome.shutPanel();
  await chrome.disconnect();
  await agent.open(url);
  const stepFor = ({ ref, role, value }) =>
    role === 'checkbox'
      ? { type: 'check', ref }
      : { type: role === 'combobox' ? 'select' : 'fill', ref, value };
  const checked = async (pending) => {
    const text = await pending;
    if (/^[A-Z_]+: /.test(text)) throw new Error(text);
    return text;
  };
  return {
    name: 'dsh-chrome-agent',
    chrome,
    agent,
    refIn,
    view: () => checked(agent.observe()),
    click: (ref) => checked(agent.act({ type: 'click', ref })),
    fill: (fields) => checked(agent.act(...fields.map(stepFor))),
  };
}

export async function playwrightMcp(scope, url) {
  const chrome = await OwnChrome.start(scope, undefined, { url });
  const lean = ['--snapshot-mode', 'none', '--codegen', 'none', '--timeout-settle', '0'];
  const endpoint = ['--cdp-endpoint', `http://127.0.0.1:${chrome.port}`];
  const call = await connect(scope, '@playwright/mcp/cli.js', [...endpoint, ...lean]);
  const view = () => call('browser_snapshot');
  const fieldFor = ({ ref, role, name, value }) => ({ target: ref, type: role, name, value });
  return {
    name: 'Playwright MCP',
    chrome,
    refIn: refFinder(/ref=(\w+)/),
    view,
    click: async (target) => (await call('browser_click', { target })) + (await view()),
    fill: async (fields) =>
      (await call('browser_fill_form', { fields: fields.map(fieldFor) })) + (await view()),
  };
}

export async function devtoolsMcp(scope, url) {
  const chrome = await OwnChrome.start(scope, undefined, { url });
  const call = await connect(
    scope,
    'chrome-devtools-mcp/out/Default/gen/src/bin/chrome-devtools-mcp.js',
    [
      `--browserUrl=http://127.0.0.1:${chrome.port}`,
      '--no-usage-statistics',
      '--no-performance-crux',
    ],
  );
  const pageId = Number(/^(\d+): /m.exec(await call('list_pages'))[1]);
  const observed = { pageId, includeSnapshot: true };
  return {
    name: 'Chrome DevTools MCP',
    chrome,
    refIn: refFinder(/uid=(\w+)/),
    view: () => call('take_snapshot', { pageId }),
    click: (uid) => call('click', { ...observed, uid }),
    fill: (fields) =>
      call('fill_form', {
        ...observed,
        elements: fields.map(({ ref, value }) => ({ uid: ref, value })),
      }),
  };
}

export async function agentBrowser(scope, url) {
  const chrome = await OwnChrome.start(scope, undefined, { url });
  const suffix = process.platform === 'win32' ? '.exe' : '';
  const program = join(
    PEERS,
    'agent-browser',
    'bin',
    `agent-browser-${process.platform}-${process.arch}${suffix}`,
  );
  await chmod(program, 0o755);
  const options = { env: { ...NO_CALLS_HOME, HOME: await tempFolder(scope) } };
  const session = ['--session', 'bench', '--cdp', String(chrome.port)];
  const call = async (...args) => (await mustRun(program, [...session, ...args], options)).stdout;
  await call('get', 'url');
  scope.defer(() => call('close'));
  const observed = (...commands) => call('batch', ...commands, 'snapshot -c --delta');
  const commandFor = ({ ref, role, value }) =>
    role === 'checkbox'
      ? `check @${ref}`
      : `${role === 'combobox' ? 'select' : 'fill'} @${ref} "${value}"`;
  return {
    name: 'agent-browser',
    chrome,
    refIn: refFinder(/ref=(\w+)/),
    view: () => observed(),
    click: (ref) => observed(`click @${ref}`),
    fill: (fields) => observed(...fields.map(commandFor)),
  };
}
