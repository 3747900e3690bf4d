import browser from 'webextension-polyfill';
import { PANEL_PAGE, type PanelCommand, type PanelState } from '../messages/panel.ts';
import { drawAttention } from './access/attention.ts';
import { cards } from './access/cards.ts';
import { decide } from './access/decisions.ts';
import { policy } from './access/policy.ts';
import { connection } from './connection/connection.ts';
import { sessions } from './sessions/sessions.ts';

const ports = new Set<browser.Runtime.Port>();
let published = '';

function panelState(): PanelState {
  return {
    connection: connection.state,
    cards: cards.all,
    rules: policy.rules,
    mode: policy.mode,
    launched: policy.launch !== undefined,
    damaged: policy.damaged,
    sessions: sessions
      .live()
      .map(({ record, tabs }) => ({
        name: record.name,
        label: record.label,
        stopped: record.stopped,
        tabs: tabs.length,
        grants: record.grants.map(({ origin, level, tab }) => ({
          origin,
          level,
          once: tab !== undefined,
        })),
      }))
      .filter(({ tabs, grants, stopped }) => tabs > 0 || grants.length > 0 || stopped),
  };
}

/** Tells each open panel, and the badge, of any change. */
export function publishState(): void {
  const state = panelState();
  const text = JSON.stringify([state, ports.size]);
  if (text === published) return;
  published = text;
  for (const port of ports) port.postMessage(state);
  void drawAttention(ports.size > 0);
}

/** A content script can open a port too, and lives in a page's process. It decides nothing. */
export function onPanelConnect(port: browser.Runtime.Port, ready: Promise<void>): void {
  if (port.sender?.url !== browser.runtime.getURL(PANEL_PAGE)) return port.disconnect();
  ports.add(port);
  port.onMessage.addListener((command) => void ready.then(() => decide(command as PanelCommand)));
  port.onDisconnect.addListener(() => {
    ports.delete(port);
    void ready.then(publishState);
  });
  published = '';
  void ready.then(publishState);
}
