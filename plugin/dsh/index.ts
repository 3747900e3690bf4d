// The Cordis entry. A default export would hide `inject` from the loader.
import { hostname, networkInterfaces } from 'node:os';
import { UNTRUSTED_TAG } from '../../bridge/protocol/results.ts';
import { readSettings, type Settings, strayKeyFaults } from '../engine/config.ts';
import { Engine } from '../engine/engine.ts';
import type { Invocation } from '../runner/runner.ts';
import { guidanceFor, type Surface, toolsFor } from '../tools/tools.ts';
import * as host from './host.ts';

export const name = 'chrome-agent';
export const inject = ['tools'];

const FALLBACK_PREFIXES = ['chrome', 'chrome_agent'];
/** Our own deadline comes first, since it can say what had happened by then. */
const HOST_TIMEOUT_MARGIN_MS = 30_000;

const sessionName = (agentId: string): string => `dsh:${agentId}`;

function invocationOf(engine: Engine, call: host.HostCall): Invocation {
  const {
    agentId = `process-${process.pid}`,
    signal,
    resultsInView,
    askHost,
    showImages,
    workspace,
  } = call;
  const identity = { name: sessionName(agentId), label: `DSH ${agentId.slice(-4)}` };
  const isNew = !engine.has(identity.name);
  const session = engine.session(identity);
  // A resumed conversation holds refs from a browser that may be gone.
  for (const text of isNew ? resultsInView : []) {
    if (text.includes(UNTRUSTED_TAG)) session.noteRefsIn(text);
  }
  return {
    session,
    signal,
    askHost,
    showImages,
    workspace,
    isWhole: (text) => resultsInView.has(text),
  };
}

function freeSurface(ctx: host.HostContext, { config, warnings }: Settings): Surface | undefined {
  const surface = [config.toolPrefix, ...FALLBACK_PREFIXES]
    .map((toolPrefix) => ({ toolSurface: config.toolSurface, toolPrefix }))
    .find((each) => !toolsFor(each).some((tool) => host.isToolNameTaken(ctx, tool.name)));
  if (surface?.toolPrefix !== config.toolPrefix) {
    const outcome = surface ? `ours are named ${surface.toolPrefix}_*` : 'set another toolPrefix';
    warnings.push(`Another plugin has tools named ${config.toolPrefix}_*, so ${outcome}.`);
  }
  return surface;
}

function registerTools(ctx: host.HostContext, engine: Engine): void {
  const { config, warnings, faults } = engine.settings;
  const surface = freeSurface(ctx, engine.settings);
  for (const problem of [...faults, ...warnings]) console.warn(`dsh-chrome-agent: ${problem}`);
  if (!surface) return;
  const timeoutMs = config.toolTimeoutMs + config.maxWaitSeconds * 1000 + HOST_TIMEOUT_MARGIN_MS;
  for (const tool of toolsFor(surface)) {
    host.registerTool(ctx, tool, timeoutMs, (call) => invocationOf(engine, call));
  }
  host.addGuidance(ctx, guidanceFor(surface));
}

function namesOfThisMachine(): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  const numeric = addresses.filter(({ family }) => family === 'IPv4').map(({ address }) => address);
  return [hostname(), `${hostname().replace(/\.local$/, '')}.local`, ...numeric.slice(0, 40)];
}

export function apply(ctx: host.HostContext, config: unknown): void {
  let hostOrigins: string[] = [];
  const settings = readSettings(config);
  settings.faults.push(...strayKeyFaults(host.ownRow(ctx)));
  const engine = new Engine(settings, () => hostOrigins);
  ctx.effect(() => () => engine.close());

  host.onWebOrigins(ctx, (port, isOnEveryAddress) => {
    const hosts = ['127.0.0.1', ...(isOnEveryAddress ? namesOfThisMachine() : [])];
    hostOrigins = hosts.flatMap((each) => URL.parse(`http://${each}:${port}`)?.origin ?? []);
    engine.announceHostOrigins();
  });
  host.onAgentEnd(ctx, (agentId) => {
    engine.end(sessionName(agentId)).catch(() => undefined);
  });
  host.afterOtherPlugins(ctx, () => registerTools(ctx, engine));
}
