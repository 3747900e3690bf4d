// The Cordis entry. A default export would hide `inject` from the loader.
import { hostname, networkInterfaces } from 'node:os';
import { TurnCheck } from '../actions/evidence/turn-check.ts';
import { readSettings, type Settings, strayKeyFaults } from '../config/config.ts';
import type { Surface } from '../config/keys.ts';
import { Engine } from '../engine/engine.ts';
import { asJson } from '../tools/envelope.ts';
import { guidanceFor, skillFor } from '../tools/guidance.ts';
import type { Invocation } from '../tools/runner.ts';
import { strayPrompts, toolsFor } from '../tools/tools.ts';
import { BROWSER_COMMAND_HINT, runBrowserCommand } from './browser-command.ts';
import { cardFollower } from './card-settings.ts';
import * as host from './host/core.ts';
import { boundContext } from './host/history.ts';
import { OptionalServices } from './host/services.ts';
import { browserService } from './service/browser-service.ts';
import { CARD_KEYS, type WebStatus } from './web-contract.ts';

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
  const isNew = !engine.find(identity.name);
  const session = engine.session(identity);
  session.evidence.ledger.hasTurns = call.agentId !== undefined;
  // A resumed conversation holds refs from a browser that may be gone.
  if (isNew) session.noteRef(call.highestRef());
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

/** Returns their names. */
function registerTools(ctx: host.HostContext, engine: Engine): string[] {
  const { config, prompts, warnings, faults } = engine.settings;
  const surface = freeSurface(ctx, engine.settings);
  const tools = surface ? toolsFor(surface, prompts) : [];
  warnings.push(...strayPrompts(tools, prompts));
  for (const problem of [...faults, ...warnings]) console.warn(`dsh-chrome-agent: ${problem}`);
  const timeoutMs = config.toolTimeoutMs + config.maxWaitSeconds * 1000 + HOST_TIMEOUT_MARGIN_MS;
  for (const tool of tools) {
    host.registerTool(ctx, tool, timeoutMs, (call) => invocationOf(engine, call));
  }
  if (surface) host.addGuidance(ctx, guidanceFor(surface, prompts));
  return tools.map((tool) => tool.name);
}

function checkTurns(ctx: host.HostContext, engine: Engine): void {
  const checks = new Map<string, TurnCheck>();
  host.onTurnEnd(ctx, {
    reminderFor(agentId) {
      const session = engine.find(sessionName(agentId));
      // Sending it back would only make it knock again.
      if (!session || session.walls.isStuck || session.wasRefused) return undefined;
      const check = checks.get(agentId) ?? new TurnCheck();
      checks.set(agentId, check);
      return check.reminderFor(session.evidence.ledger);
    },
    onEnded(agentId, wasStopped) {
      checks.delete(agentId);
      const session = engine.find(sessionName(agentId));
      session?.endTurn();
      if (wasStopped) void session?.halt();
    },
  });
}

function stateOf({ settings, ownChrome }: Engine): WebStatus['state'] {
  if (settings.faults.length > 0 || ownChrome?.fault) return 'broken';
  if (!ownChrome) return 'launched';
  return ownChrome.browsers.length > 0 ? 'connected' : 'waiting';
}

function addExtras(ctx: host.HostContext, engine: Engine, toolNames: () => string[]): void {
  const { settings } = engine;
  const services = new OptionalServices(ctx, settings.warnings);
  const skill = skillFor(settings);
  if (skill) services.addSkill(skill);
  services.addCommand(
    'browser',
    "The browser's status and set-up",
    BROWSER_COMMAND_HINT,
    (input, signal) => runBrowserCommand(engine, input, signal),
  );
  services.claimBrowserSlot();
  services.serveStatus(() => ({ state: stateOf(engine), tools: toolNames() }));
  const base = Object.fromEntries(CARD_KEYS.map((key) => [key, settings.config[key]]));
  const follow = cardFollower(settings);
  services.addSettingsCard(asJson(base), (values) => {
    follow(values);
    engine.announceMode();
  });
}

function namesOfThisMachine(): string[] {
  const addresses = Object.values(networkInterfaces()).flatMap((each) => each ?? []);
  const numeric = addresses.filter(({ family }) => family === 'IPv4').map(({ address }) => address);
  return [hostname(), `${hostname().replace(/\.local$/, '')}.local`, ...numeric.slice(0, 40)];
}

export function apply(ctx: host.HostContext, config: unknown): void {
  let hostOrigins: string[] = [];
  const settings = { ...readSettings(config), source: ctx.baseUrl };
  settings.faults.push(...strayKeyFaults(host.ownRow(ctx)));
  const engine = new Engine(settings, 'dsh', () => hostOrigins);
  ctx.effect(() => () => engine.close());

  host.onWebOrigins(ctx, (port, isOnEveryAddress) => {
    const hosts = ['127.0.0.1', ...(isOnEveryAddress ? namesOfThisMachine() : [])];
    hostOrigins = hosts.flatMap((each) => URL.parse(`http://${each}:${port}`)?.origin ?? []);
    engine.announceHostOrigins();
  });
  host.onAgentEnd(ctx, (agentId) => {
    engine.end(sessionName(agentId)).catch(() => undefined);
  });
  let toolNames: string[] = [];
  host.afterOtherPlugins(ctx, () => {
    if (
      settings.config.browserService &&
      !host.provideService(ctx, 'browser', browserService(engine))
    ) {
      settings.warnings.push('Another plugin provides the browser service, so ours is off.');
    }
    toolNames = registerTools(ctx, engine);
  });
  checkTurns(ctx, engine);
  boundContext(ctx, settings);
  addExtras(ctx, engine, () => toolNames);
}
