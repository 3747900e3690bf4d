import browser from 'webextension-polyfill';
import { messageOf } from '../../bridge/protocol/errors.ts';
import { sleep } from '../../bridge/protocol/waiting.ts';
import type { PanelCommand, PanelReply, PanelState } from '../messages/panel.ts';

const RECONNECT_MS = 200;
const TRIES = 5;

let onProblem: (problem: string | undefined) => void = () => undefined;

/** The port closes when Chrome stops the worker, and opening it again starts the worker. */
export function watchState(onState: (state: PanelState) => void): void {
  const port = browser.runtime.connect();
  port.onMessage.addListener((state) => onState(state as PanelState));
  port.onDisconnect.addListener(() => setTimeout(() => watchState(onState), RECONNECT_MS));
}

/** Told how each command ended: why it failed, or undefined. */
export function watchProblems(listener: typeof onProblem): void {
  onProblem = listener;
}

/** A message starts the worker if it has stopped. Each command may be sent twice, since it names a state. */
async function deliver(command: PanelCommand): Promise<string | undefined> {
  for (let tries = 1; ; tries += 1) {
    try {
      const reply: PanelReply = await browser.runtime.sendMessage(command);
      return reply.problem;
    } catch (error) {
      if (tries === TRIES) return messageOf(error);
      await sleep(RECONNECT_MS);
    }
  }
}

export function send(command: PanelCommand): void {
  void deliver(command).then(onProblem);
}
