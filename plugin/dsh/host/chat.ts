// Gives the panel's chat whichever host this DSH is.
import { basename } from 'node:path';
import type { Context } from '@deepseek-ai/cordis';
import { markOf } from '../chat/ids.ts';
import type { PanelChats } from '../chat/panel-chats.ts';
import { laterChatHost } from './chat-later.ts';
import { rc8ChatHost } from './chat-rc8.ts';
import { afterOtherPlugins } from './core.ts';
import type { OptionalServices } from './services.ts';

const ADAPTERS = { apiProxy: rc8ChatHost, sessionController: laterChatHost };

export function hostPanelChats(
  ctx: Context,
  services: OptionalServices,
  panel: PanelChats,
  { isRestricted, pageUrl }: { isRestricted: boolean; pageUrl: () => string | undefined },
): void {
  const profile = ctx.baseUrl ?? '';
  const name = basename(URL.parse(profile)?.pathname ?? '').slice(0, 80);
  const announce = (): void => panel.announce({ id: markOf(profile), name, url: pageUrl() });
  for (const [gateway, adapter] of isRestricted ? Object.entries(ADAPTERS) : []) {
    services.using([gateway, 'agentPresets'], "The side panel's chat", (scope) => {
      panel.setHost(adapter(scope, panel.open));
      scope.effect(() => () => panel.setHost(undefined));
      afterOtherPlugins(scope, announce);
    });
  }
  // A DSH with a page and no known gateway says so. One that runs a single task offers no chat.
  ctx.inject(['webServer'], (scope) => afterOtherPlugins(scope, announce));
}
