// The Cordis entry. A default export would hide `inject` from the loader.
import { isDeepStrictEqual } from 'node:util';
import { MAX_CALL_MS, MAX_PERSON_MS } from '../../bridge/protocol/messages.ts';
import { TurnCheck } from '../actions/evidence/turn-check.ts';
import { readSettings, type Settings, strayKeyFaults } from '../config/config.ts';
import type { Surface } from '../config/keys.ts';
import { Engine } from '../engine/engine.ts';
import { LABELS } from '../tools/catalogue.ts';
import { guidanceFor, skillFor } from '../tools/guidance.ts';
import { strayPrompts, type Tool, toolsFor } from '../tools/tools.ts';
import { BROWSER_COMMAND, runBrowserCommand } from './browser-command.ts';
import { CardSettings, cardValuesIn } from './card-settings.ts';
import { PANEL_GUIDANCE } from './chat/guidance.ts';
import { PanelChats } from './chat/panel-chats.ts';
import { Chats } from './chats.ts';
import { restrictPanelChats } from './host/chat-tools.ts';
import { hostPanelChats } from './host/chat.ts';
import * as host from './host/core.ts';
import { boundContext } from './host/history.ts';
import { OptionalServices } from './host/services.ts';
import { liveConfigSchema, plainConfig } from './host/settings.ts';
import { isToolNameTaken, registerTool } from './host/tools.ts';
import { onWebAddresses, webAddressesOf } from './host/web.ts';
import { isOwnName, ownOrigins } from './own-origins.ts';
import { browserService } from './service/browser-service.ts';
import { CALLS_PATH, STATUS_PATH, type WebStatus } from './web-contract.ts';

export const name = 'chrome-agent';
export const inject = ['tools'];
export const Config = liveConfigSchema();

const FALLBACK_PREFIXES = ['chrome', 'chrome_agent'];
/** Our own deadline comes first, since it can say what had happened by then. */
const HOST_TIMEOUT_MARGIN_MS = 30_000;

interface Registered {
  tools: Tool[];
  guidance: string;
}

function freeSurface(ctx: host.HostContext, { config, warnings }: Settings): Surface | undefined {
  const surface = [config.toolPrefix, ...FALLBACK_PREFIXES]
    .map((toolPrefix) => ({ toolSurface: config.toolSurface, toolPrefix }))
    .find((each) => !toolsFor(each).some((tool) => isToolNameTaken(ctx, tool.name)));
  if (surface?.toolPrefix !== config.toolPrefix) {
    const outcome = surface ? `ours are named ${surface.toolPrefix}_*` : 'set another toolPrefix';
    warnings.push(`Another plugin has tools named ${config.toolPrefix}_*, so ${outcome}.`);
  }
  return surface;
}

function registerTools(ctx: host.HostContext, engine: Engine, chats: Chats): Registered {
  const { config, prompts, warnings, faults } = engine.settings;
  const surface = freeSurface(ctx, engine.settings);
  const tools = surface ? toolsFor(surface, prompts) : [];
  warnings.push(...strayPrompts(tools, prompts));
  for (const problem of [...faults, ...warnings]) console.warn(`dsh-chrome-agent: ${problem}`);
  const timeoutMs =
    Math.max(config.toolTimeoutMs + config.maxWaitSeconds * 1000, MAX_CALL_MS) +
    MAX_PERSON_MS +
    HOST_TIMEOUT_MARGIN_MS;
  for (const tool of tools) {
    registerTool(ctx, tool, timeoutMs, (args, call) => chats.run(tool, args, call));
  }
  const guidance = surface ? guidanceFor(surface, prompts) : '';
  if (guidance) host.addGuidance(ctx, guidance);
  return { tools, guidance };
}

function checkTurns(ctx: host.HostContext, chats: Chats): void {
  const checks = new Map<string, TurnCheck>();
  host.onTurnEnd(ctx, {
    reminderFor(agentId) {
      const session = chats.sessionOf(agentId);
      // Sending it back would only make it knock again.
      if (!session || session.walls.isStuck || session.wasRefused) return undefined;
      const check = checks.get(agentId) ?? new TurnCheck();
      checks.set(agentId, check);
      return check.reminderFor(session.evidence.ledger);
    },
    onEnded(agentId, wasStopped) {
      checks.delete(agentId);
      const session = chats.sessionOf(agentId);
      if (wasStopped) void session?.halt();
      session?.endTurn();
    },
  });
}

function stateOf({ settings, ownChrome }: Engine): WebStatus['state'] {
  if (settings.faults.length > 0 || ownChrome?.fault) return 'broken';
  if (!ownChrome) return 'launched';
  return ownChrome.browsers.length > 0 ? 'connected' : 'waiting';
}

function webStatus(engine: Engine, tools: Tool[]): WebStatus {
  return {
    state: stateOf(engine),
    tools: tools.map(({ name, action }) => ({ name, action })),
    labels: LABELS,
    values: cardValuesIn(engine.settings.config),
    browserMode: engine.browserMode,
  };
}

export function apply(ctx: host.HostContext, config: unknown): void {
  let hostOrigins: string[] = [];
  const settings = { ...readSettings(plainConfig(config)), source: ctx.baseUrl };
  settings.faults.push(...strayKeyFaults(host.ownRow(ctx)));
  const engine = new Engine(settings, 'dsh', () => hostOrigins);
  ctx.effect(() => () => engine.close());
  const chats = new Chats(engine);
  const services = new OptionalServices(ctx, settings.warnings);
  new CardSettings(settings, () => engine.announceMode()).follow(ctx, config, services);

  const protectOwnPage = (): void => {
    const addresses = webAddressesOf(ctx);
    if (!addresses || isDeepStrictEqual(ownOrigins(addresses), hostOrigins)) return;
    hostOrigins = ownOrigins(addresses);
    engine.announceHostOrigins();
  };
  onWebAddresses(ctx, protectOwnPage);
  host.onAgentEnd(ctx, (agentId) => void chats.end(agentId).catch(() => undefined));
  host.onTitle(ctx, (agentId, title) => chats.retitle(agentId, title));
  const registered: Registered = { tools: [], guidance: '' };
  host.afterOtherPlugins(ctx, () => {
    protectOwnPage();
    if (
      settings.config.browserService &&
      !host.provideService(ctx, 'browser', browserService(engine))
    ) {
      settings.warnings.push('Another plugin provides the browser service, so ours is off.');
    }
    Object.assign(registered, registerTools(ctx, engine, chats));
  });
  checkTurns(ctx, chats);
  const isRestricted = restrictPanelChats(ctx, {
    names: () => registered.tools.map((tool) => tool.name),
    systemPrompt: () => `${PANEL_GUIDANCE}\n\n${registered.guidance}`,
    warnings: settings.warnings,
  });
  if (engine.ownChrome) {
    const actionOf = (tool: string): string | undefined => {
      const ours = registered.tools.find((each) => each.name === tool);
      return ours ? ours.action : tool;
    };
    const panel = new PanelChats(engine.ownChrome, chats, actionOf);
    hostPanelChats(ctx, services, panel, { isRestricted, pageUrl: () => hostOrigins[0] });
  }
  boundContext(ctx, settings);

  const skill = skillFor(settings);
  if (skill) services.addSkill(skill);
  services.addCommand(BROWSER_COMMAND, (input, agentId, signal) =>
    runBrowserCommand(engine, chats.sessionOf(agentId), input, signal),
  );
  services.claimBrowserSlot();
  const serve = (path: string, valueFor: (query: URLSearchParams) => object): void =>
    services.serveJson(path, ({ hostname, searchParams }) =>
      isOwnName(hostname, hostOrigins) ? valueFor(searchParams) : undefined,
    );
  serve(STATUS_PATH, () => webStatus(engine, registered.tools));
  serve(CALLS_PATH, (query) => chats.rowsOf(query.get('chat') ?? ''));
}
