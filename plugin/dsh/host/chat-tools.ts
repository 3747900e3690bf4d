// Keeps a panel's chat to the browser's tools and the question tool. Each of the three means has a gap:
// a preset still gets every plugin's tools, a restriction misses an agent's own, and a guard hides nothing.
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Context } from '@deepseek-ai/cordis';
import type { Agent } from '@deepseek-ai/dsh-agent';
import { writeFile } from 'atomically';
import { stringify } from 'yaml';
import { messageOf } from '../../../bridge/protocol/errors.ts';
import { dshHome } from '../../../bridge/state-directory.ts';
import { panelChatOf } from '../chat/ids.ts';
import { QUESTION_TOOL } from '../chat/steps.ts';

export const PRESET_ID = 'chrome-panel';

const PRESET = {
  name: 'Chrome side panel',
  description: 'The browser tools and the question tool. No shell and no files.',
  order: 100,
};
const PRESET_PLUGINS = [
  { id: 'tool-ask-user', name: '@deepseek-ai/dsh-tool-ask-user' },
  {
    id: 'compaction',
    name: 'cordis:group',
    group: true,
    isolate: { compaction: true },
    config: [{ id: 'compaction-basic', name: '@deepseek-ai/dsh-compaction-basic' }],
  },
];

/** From 0.1.7. Before, a preset is a folder. */
interface PresetRegistry {
  register?(preset: object): Promise<() => unknown>;
}

/** Returns what has to run before a chat is made or woken. A registry forgets at each restart, so it is told at once. */
export function providePreset(scope: Context): () => Promise<unknown> {
  const registry = scope.get('agentPresets') as PresetRegistry;
  if (registry.register) {
    const registering = registry.register({ id: PRESET_ID, ...PRESET, plugins: PRESET_PLUGINS });
    const removal = registering.catch(() => undefined);
    scope.effect(() => async () => void (await removal)?.());
    return () => registering;
  }
  let writing: Promise<void> | undefined;
  const write = async (): Promise<void> => {
    const folder = join(dshHome(), '.agent-presets', PRESET_ID);
    await mkdir(folder, { recursive: true });
    await writeFile(join(folder, 'preset.yml'), stringify(PRESET));
    await writeFile(join(folder, 'agent.cordis.yml'), stringify(PRESET_PLUGINS));
  };
  // Only the first time, since DSH mounts a preset anew when its file changes.
  return () =>
    (writing ??= write().catch((error: unknown) => {
      writing = undefined;
      throw error;
    }));
}

/** A fork in DSH's page has a new id, and keeps the preset. */
function isPanels(ctx: Context, agent: Agent): boolean {
  const presets = ctx.get('agentPresets') as
    { composedPreset?(scope: Context): string | undefined } | undefined;
  return panelChatOf(agent.id) !== undefined || presets?.composedPreset?.(agent.ctx) === PRESET_ID;
}

export interface ChatTools {
  names: () => string[];
  systemPrompt: () => string;
  warnings: string[];
}

/** False in a host that cannot refuse a tool, which then gets no chat. */
export function restrictPanelChats(
  ctx: Context,
  { names, systemPrompt, warnings }: ChatTools,
): boolean {
  if (typeof ctx.tools.guard !== 'function') return false;
  const allowed = (): string[] => [...names(), QUESTION_TOOL];
  ctx.tools.guard(({ agent, name }) =>
    agent && !allowed().includes(name) && isPanels(ctx, agent)
      ? "A chat from Chrome's side panel has only the browser's tools."
      : undefined,
  );
  ctx.on('agent/created', ({ agent }) => {
    if (!isPanels(ctx, agent)) return;
    const tools = agent.ctx.get('tools');
    const measures = [
      () => tools?.restrict({ allow: allowed().filter((name) => tools.get(name, agent)) }),
      // Code Mode would put the tools behind a program.
      () => tools?.presentAs('native'),
      () =>
        agent.ctx
          .get('systemPrompt')
          ?.section({ name: PRESET_ID, order: 0, text: systemPrompt(), complete: true }),
    ];
    for (const measure of measures) {
      try {
        measure();
      } catch (error) {
        const warning = `The side panel's chat may be offered tools that it cannot use: ${messageOf(error)}`;
        if (!warnings.includes(warning)) warnings.push(warning);
      }
    }
  });
  return true;
}
