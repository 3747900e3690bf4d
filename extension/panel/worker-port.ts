import { type BirpcReturn, createBirpc } from 'birpc';
import { useLayoutEffect, useState } from 'preact/hooks';
import browser from 'webextension-polyfill';
import { messageOf } from '../../bridge/protocol/errors.ts';
import { sleep } from '../../bridge/protocol/waiting.ts';
import type {
  PanelCommand,
  PanelFunctions,
  Topic,
  Topics,
  WorkerFunctions,
} from '../messages/panel.ts';

const RECONNECT_MS = 200;
const TRIES = 5;

const listeners = new Map<Topic, (value: never) => void>();
let onProblem: (problem: string | undefined) => void = () => undefined;
let current: BirpcReturn<WorkerFunctions, PanelFunctions> | undefined;

/** The port closes when Chrome stops the worker, and opening it again starts the worker. */
function worker(): BirpcReturn<WorkerFunctions, PanelFunctions> {
  if (current) return current;
  const port = browser.runtime.connect();
  const remote = createBirpc<WorkerFunctions, PanelFunctions>(
    { publish: (topic, value) => listeners.get(topic)?.(value as never) },
    {
      post: (data) => port.postMessage(data),
      on: (listener) => port.onMessage.addListener(listener),
      eventNames: ['subscribe', 'unsubscribe'],
    },
  );
  port.onDisconnect.addListener(() => {
    current = undefined;
    remote.$close(new Error("The extension's worker has stopped."));
    setTimeout(worker, RECONNECT_MS);
  });
  for (const topic of listeners.keys()) void remote.subscribe(topic);
  return (current = remote);
}

/** The topic's value, which is undefined until it first arrives. One component at a time can use a topic. */
export function useTopic<T extends Topic>(topic: T): Topics[T] | undefined {
  const [value, setValue] = useState<Topics[T]>();
  useLayoutEffect(() => {
    void worker().subscribe(topic);
    listeners.set(topic, setValue);
    return () => {
      listeners.delete(topic);
      void current?.unsubscribe(topic);
    };
  }, [topic]);
  return value;
}

/** Told how each command ended: why it failed, or undefined. */
export function watchProblems(listener: typeof onProblem): void {
  onProblem = listener;
}

/** A command may be sent twice, since each names a state. */
async function deliver(command: PanelCommand): Promise<string | undefined> {
  for (let tries = 1; ; tries += 1) {
    try {
      return (await worker().decide(command)).problem;
    } catch (error) {
      if (tries === TRIES) return messageOf(error);
      await sleep(RECONNECT_MS);
    }
  }
}

export function send(command: PanelCommand): void {
  void deliver(command).then(onProblem);
}
