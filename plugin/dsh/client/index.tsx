// Our part of DSH's web page: the settings card, and a card for each call.
import { NAMESPACE } from '../web-contract.ts';
import { CallCard } from './call-card.tsx';
import type { ClientContext, Worded } from './host.ts';
import { SettingsCard } from './settings-card.tsx';
import { fetchStatus } from './status.ts';
import style from './style.css?inline';
import { WORDS } from './words.ts';

const SETTINGS_SLOT = 'settings.plugin.item';
const CALL_SLOT = 'tool.call.toolview';

function addCards(ctx: ClientContext): void {
  const { slots, locale } = ctx;
  ctx.effect(() => locale.register(NAMESPACE, WORDS));
  ctx.effect(() => {
    const sheet = document.head.appendChild(document.createElement('style'));
    sheet.textContent = style;
    return () => sheet.remove();
  });
  ctx.inject(['settingsScope'], (inner) => {
    const scope = inner.settingsScope.bind({ namespace: NAMESPACE });
    inner.slots.inject(SETTINGS_SLOT, () =>
      inner.slots.register(
        { name: SETTINGS_SLOT, key: NAMESPACE, locale: NAMESPACE },
        ({ t }: Worded) => <SettingsCard t={t} scope={scope} />,
      ),
    );
  });
  // Only the plugin knows which names are ours: another may have taken the usual ones.
  void fetchStatus().then((status) => {
    for (const key of status?.tools ?? []) {
      slots.inject(CALL_SLOT, () =>
        slots.register({ name: CALL_SLOT, key, locale: NAMESPACE }, CallCard),
      );
    }
  });
}

/** It requires nothing, so that a host without these services still loads its page. */
export function apply(ctx: ClientContext): void {
  ctx.inject(['slots', 'locale'], addCards);
}
