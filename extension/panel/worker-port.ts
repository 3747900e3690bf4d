import browser from 'webextension-polyfill';
import type { PanelCommand, PanelState } from '../messages/panel.ts';

const RECONNECT_MS = 200;

let port: browser.Runtime.Port | undefined;

/** The port closes when Chrome stops the worker, and opening it again starts the worker. */
export function watchState(onState: (state: PanelState) => void): void {
  port = browser.runtime.connect();
  port.onMessage.addListener((state) => onState(state as PanelState));
  port.onDisconnect.addListener(() => {
    port = undefined;
    setTimeout(() => watchState(onState), RECONNECT_MS);
  });
}

export function send(command: PanelCommand): void {
  port?.postMessage(command);
}
